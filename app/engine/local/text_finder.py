"""Find a text among tokens. Spacing is ignored, as a prompt may have wrapped or indented it."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate

from app.engine.local.tokens import Tokens

TELLING_START = 12
"""A prompt that breaks off this many bytes into the text counts as holding it."""


class Finder:
    def __init__(self, text: str, spell: Callable[[Tokens], bytes]) -> None:
        self._needle = _unspaced(text.encode(errors="replace"))
        self._spell = cache(lambda run: _unspaced(spell(run)))

    def __call__(self, runs: Sequence[Tokens]) -> int | None:
        """Which of these consecutive runs the text starts in, if it is there."""
        spelled = list(map(self._spell, runs))
        haystack, opening = b"".join(spelled), self._needle[:TELLING_START]
        start = haystack.find(opening) if opening else -1
        while start >= 0:
            if self._needle.startswith(haystack[start : start + len(self._needle)]):
                return sum(end <= start for end in accumulate(map(len, spelled)))
            start = haystack.find(opening, start + 1)
        return None


def anything(runs: Sequence[Tokens]) -> int:
    """A finder that matches every prompt at its start."""
    return 0


def _unspaced(data: bytes) -> bytes:
    return b"".join(data.split())
