"""Where names occur in a text, letter for letter."""

import re
from collections.abc import Iterator, Mapping
from typing import Generic, TypeVar

from app.core.text import UNSPACED

Key = TypeVar("Key")

_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_BETWEEN = re.compile(r"\.?[^\S\n]*+\n?[^\S\n]*+|[-'’]")
_TITLE_LETTERS = 4
"""A full stop within a name can only end something as short as "Mrs." or "J."."""


class NameFinder(Generic[Key]):
    """Whole words only, and the longest name wins. A name's capitals must be there in the text."""

    def __init__(self, names: Mapping[str, Key]) -> None:
        self._starting: dict[str, list[tuple[list[str], Key]]] = {}
        for name in sorted(names, key=len, reverse=True):
            if words := _WORD.findall(name):
                self._starting.setdefault(words[0].lower(), []).append((words, names[name]))

    def find(self, text: str) -> Iterator[tuple[Key, int, int]]:
        """The key, the start and the end of each mention, in order."""
        words, taken = list(_WORD.finditer(text)), 0
        for at, word in enumerate(words):
            for name, key in self._starting.get(word[0].lower(), ()) if at >= taken else ():
                if _spells(words[at : at + len(name)], name):
                    taken = at + len(name)
                    yield key, word.start(), words[taken - 1].end()
                    break


def _spells(found: list[re.Match[str]], name: list[str]) -> bool:
    return (
        len(found) == len(name)
        and all(map(_is_same, (word[0] for word in found), name))
        and all(map(_adjoins, found, found[1:]))
    )


def _is_same(written: str, name: str) -> bool:
    return written.lower() == name.lower() and (written[0].isupper() or not name[0].isupper())


def _adjoins(one: re.Match[str], other: re.Match[str]) -> bool:
    gap = one.string[one.end() : other.start()]
    return bool(_BETWEEN.fullmatch(gap)) and ("." not in gap or len(one[0]) <= _TITLE_LETTERS)
