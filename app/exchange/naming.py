"""File names, and errors that say which file."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from app.core.errors import Invalid, TooMuch


def stem(name: str) -> str:
    return PurePosixPath(name).stem


def source_of(name: str) -> str:
    """A folder is the same source, zipped or not."""
    return name[:-4] if suffix(name) == ".zip" else name


def suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def place(name: str, at: int) -> str:
    """What the writer calls the paragraph at an index of a file."""
    return f"{name}:{at + 1}"


def legible(name: str) -> str:
    """A file's name as it can be stored and shown, the same from every system."""
    text = name.encode(errors="replace").decode().replace("\0", "")
    return unicodedata.normalize("NFC", text)


def file_name(text: str) -> str:
    """The first words of any text, as a name that is safe on every system and in a header."""
    words = " ".join(re.findall(r"[^\W_]+", text[:200].replace("'", "").replace("’", "")))
    return words[:40].strip() or "Untitled"


@contextmanager
def blaming(name: str) -> Iterator[None]:
    try:
        yield
    except (Invalid, TooMuch) as error:
        raise type(error)(f"{name}: {error}") from error
