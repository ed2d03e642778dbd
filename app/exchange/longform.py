"""The index in which Obsidian's Longform plugin lists a book's scenes."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from app.core.errors import Invalid
from app.exchange import front_matter
from app.exchange.bundle import Bundle
from app.exchange.naming import suffix

_LARGEST = 50_000
_KEYS = ("title", "sceneFolder")


@dataclass(frozen=True)
class Index:
    title: str
    scenes: list[str]
    """Their files, in order."""


def index_in(bundle: Bundle, names: list[str]) -> Index | None:
    """The one nearest the top, if there are several drafts."""
    again, known = bundle.anew(), set(names)
    for name in sorted(names, key=lambda name: name.count("/")):
        is_small = suffix(name) == ".md" and bundle.files[name].size <= _LARGEST
        if not is_small or not (book := _settings(again.read(name))):
            continue
        title, inside = (one if isinstance(one := book.get(key), str) else "" for key in _KEYS)
        folder = posixpath.join(posixpath.dirname(name), inside.strip("/"))
        listed = (posixpath.join(folder, f"{one}.md") for one in _flat(book.get("scenes"), set()))
        if scenes := [
            one for one in dict.fromkeys(map(posixpath.normpath, listed)) if one in known
        ]:
            return Index(title, scenes)
    return None


def _settings(data: bytes) -> dict[str, object]:
    if b"longform:" in data:
        source, _ = front_matter.divide(data.decode("utf-8-sig", "replace").replace("\r\n", "\n"))
        with suppress(Invalid):
            if isinstance(book := front_matter.load(source).get("longform"), dict):
                return book
    return {}


def _flat(scenes: object, seen: set[int]) -> Iterator[str]:
    """An indented scene is in a list inside the list. YAML can name one list many times."""
    if isinstance(scenes, str):
        yield scenes
    elif isinstance(scenes, list) and id(scenes) not in seen:
        seen.add(id(scenes))
        for one in scenes:
            yield from _flat(one, seen)
