"""Where mentat's own files and the user's are."""

import os
import shlex
from pathlib import Path

import platformdirs

from app.core.errors import Invalid

_PACKAGE = Path(__file__).resolve().parent.parent


def asset(folder: str) -> Path:
    """A folder that ships with mentat: inside the package in a wheel, beside it in a checkout."""
    packaged = _PACKAGE / folder
    return packaged if packaged.is_dir() else _PACKAGE.parent / folder


def default_data_folder() -> Path:
    return platformdirs.user_data_path("mentat", appauthor=False)


def program() -> str:
    """What the writer types to run mentat. `./run` says so, as it puts no `mentat` on the path."""
    return shlex.quote(os.environ.get("MENTAT_COMMAND") or "mentat")


def command_for(words: str, data: Path | None = None) -> str:
    """A command that the writer can paste, for this data folder."""
    option = "" if data in (None, default_data_folder()) else f" --data {shlex.quote(str(data))}"
    return f"`{program()} {words}{option}`"


def expanded(text: str) -> Path:
    """A path as the writer typed it, with `~` for a home folder."""
    if "\0" in text:
        raise Invalid("A path cannot hold a NUL character.")
    try:
        return Path(text).expanduser()
    except RuntimeError as error:
        raise Invalid(f"There is no home folder at {text.partition('/')[0]}.") from error


def models_folder() -> Path:
    chosen = os.environ.get("MENTAT_MODELS")
    return Path(chosen or platformdirs.user_cache_path("mentat", appauthor=False) / "models")


def private_folder(path: Path) -> Path:
    """Make a folder that only this user can enter."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.chmod(0o700)
    return path
