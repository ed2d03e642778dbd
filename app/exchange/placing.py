"""Finds a comment's words in other renderings of its text, whatever marks and spaces they have."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from app.core.folding import fold, places
from app.exchange.blocks import PortableComment

_CONTEXTS = ((12, 12), (12, 0), (0, 12), (3, 0), (0, 3), (0, 0))
"""How many of the words before and after must match too, from the surest to the least sure."""
_OPENING = 5
"""So many words stand for a quote that is not there whole."""
_UNREAD = re.compile(r"\[\^[^\]\s]{1,100}\]|\((?:https?://|mailto:)[^)\s]{1,2000}\)")
"""A footnote's mark and a link's address, which one rendering spells out and another hides."""


class Place(NamedTuple):
    text: int
    """Which of the texts."""
    start: int
    end: int


def _spaced(words: Sequence[str]) -> str:
    return " ".join(["", *words, ""])


def _as_read(text: str) -> str:
    """Every character that is read keeps its offset."""
    return _UNREAD.sub(lambda unread: " " * len(unread[0]), text)


class Placer:
    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts = list(map(_as_read, texts))
        folded = [_spaced(fold(text).split()) for text in texts]
        self._starts = list(accumulate((len(one) + 1 for one in folded), initial=0))
        self._whole = "\n".join(folded)
        self._places = cache(lambda number: list(places(texts[number])))
        self._latest = 0

    def place(self, comment: PortableComment, within: int | None = None) -> Place | None:
        """In any of the texts, or in one. A comment at a point is on the word before that."""
        for before, quote, after in _attempts(comment):
            if (at := self._find(_spaced([*before, *quote, *after]), within)) >= 0:
                self._latest = number = bisect_right(self._starts, at) - 1
                first = self._whole.count(" ", self._starts[number], at) + len(before)
                spans = self._places(number)[first : first + len(quote)]
                return self._exactly(comment, Place(number, spans[0][0], spans[-1][1]))
        return None

    def _find(self, words: str, within: int | None) -> int:
        """Comments mostly come in the order of the book, so each is sought from the last's text."""
        if within is not None:
            return self._whole.find(words, *self._starts[within : within + 2])
        at = self._whole.find(words, start := self._starts[self._latest])
        return at if at >= 0 else self._whole.find(words, 0, start)

    def _exactly(self, comment: PortableComment, place: Place) -> Place:
        """With the punctuation at the quote's ends, where the text has it."""
        text, quote = self._texts[place.text], _as_read(comment.quote).strip()
        if not (spans := list(places(quote))):
            return place
        opening, closing = quote[: spans[0][0]], quote[spans[-1][1] :]
        start = place.start - len(opening) * text.endswith(opening, 0, place.start)
        return Place(
            place.text, start, place.end + len(closing) * text.startswith(closing, place.end)
        )


def _attempts(comment: PortableComment) -> Iterator[tuple[list[str], list[str], list[str]]]:
    """The quote may begin or end in the middle of a word, and is then taken to that word's edge."""
    whole = _as_read(comment.before + comment.quote + comment.after)
    words, spans = fold(whole).split(), list(places(whole))
    start, end = len(comment.before), len(comment.before) + len(comment.quote)
    first = sum(1 for span in spans if span[1] <= start)
    last = sum(1 for span in spans if span[0] < end)
    if first >= last:
        first, last = max(last - 1, 0), max(last, 1)
    for stop in dict.fromkeys((last, min(last, first + _OPENING))) if words else ():
        for before, after in _CONTEXTS:
            yield (
                words[max(first - before, 0) : first],
                words[first:stop],
                words[stop : stop + after],
            )
