"""The sentence of a text that best matches some words."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple

from app.core.folding import fold, places
from app.core.text import Span, sentences

_MOST_WORDS = 64
_MOST_CHARACTERS = 2000
_SHORTEST_PREFIX = 3
_SLACK = 30
"""How many other words may stand among those that are sought."""
_REACH = 1000
"""Characters. A sentence that runs further from the match than this is cut off."""


def sought(query: str) -> list[str]:
    """The words that are looked for. Their number bounds the work and the memory of a search."""
    return fold(query[:_MOST_CHARACTERS]).split()[:_MOST_WORDS]


def is_prefix(word: str) -> bool:
    """Whether it also matches longer words that start with it."""
    return len(word) >= _SHORTEST_PREFIX and word[0].isalnum()


class _Point(NamedTuple):
    """Something that counts for a stretch of text, once however often the stretch has it."""

    name: str
    worth: int


class _Mark(NamedTuple):
    at: int
    """The number of a word of the text."""
    word: str
    points: tuple[_Point, ...]
    follows: bool
    """The word before it is the one before it in the query."""


@dataclass(frozen=True)
class Match:
    """The stretch of a text that has the most of the words, and most nearly in their order."""

    text: str
    marks: tuple[_Mark, ...]
    score: int

    @property
    def words(self) -> set[str]:
        """Those of the query that it has."""
        return {mark.word for mark in self.marks}

    def sentence(self) -> tuple[Span, list[tuple[int, int]]]:
        """Its sentence, or those that the words run through, and where in the text each word is."""
        found = _places(self.text, [mark.at for mark in self.marks])
        start = max(found[0][0] - _REACH, 0)
        around = sentences(self.text[start : found[-1][1] + _REACH])
        homes = [next(one for one in around if start + one.end > at) for at, _ in found]
        points: dict[Span, set[_Point]] = {home: set() for home in homes}
        for home, mark in zip(homes, self.marks, strict=True):
            points[home].update(mark.points)
        first = last = max(points, key=lambda home: sum(point.worth for point in points[home]))
        joined = [
            pair for pair, mark in zip(pairwise(homes), self.marks[1:], strict=True) if mark.follows
        ]
        for before, after in joined:
            last = after if before == last else last
        for before, after in reversed(joined):
            first = before if after == first else first
        begin, end = start + first.start, start + last.end
        return Span(self.text[begin:end], begin, end), found


def best(text: str, words: Sequence[str]) -> Match | None:
    """Of equals, the shortest stretch, and then the first."""
    window: deque[_Mark] = deque()
    held: Counter[_Point] = Counter()
    score, record, winner = 0, (0, 0), None
    for mark in _marks(fold(text).split(), words):
        window.append(mark)
        for point in mark.points:
            score += 0 if held[point] else point.worth
            held[point] += 1
        while mark.at - window[0].at > len(words) + _SLACK or _is_spare(window, held):
            for point in window.popleft().points:
                held[point] -= 1
                score -= 0 if held[point] else point.worth
        if (score, window[0].at - mark.at) > record:
            record, winner = (score, window[0].at - mark.at), tuple(window)
    return Match(text, winner, record[0]) if winner else None


def _is_spare(window: deque[_Mark], held: Counter[_Point]) -> bool:
    """Whether its first word adds nothing, and starts no pair that does."""
    if len(window) < 2 or any(held[point] < 2 for point in window[0].points):
        return False
    return not window[1].follows or held[window[1].points[-1]] > 1


def _marks(text: Sequence[str], words: Sequence[str]) -> Iterator[_Mark]:
    """A long word counts for more than a short one, and a pair in order for more than either."""
    prefixes = tuple(sorted(filter(is_prefix, words), key=len, reverse=True))
    meant = {word: word for word in words}
    for other in set(text) - meant.keys():
        if other.startswith(prefixes):
            meant[other] = next(filter(other.startswith, prefixes))
    pairs = set(pairwise(words))
    for at in [at for at, written in enumerate(text) if written in meant]:
        word, before = meant[text[at]], meant.get(text[at - 1]) if at else None
        points = [_Point(word, 4 + min(len(word), 8))]
        if word == text[at]:
            points.append(_Point(f"={word}", 2))
        if follows := (before, word) in pairs:
            points.append(_Point(f"{before} {word}", 12))
        yield _Mark(at, word, tuple(points), follows)


def _places(text: str, numbers: Sequence[int]) -> list[tuple[int, int]]:
    """Whole lines are only counted, which is much quicker than finding each of their words."""
    start = passed = 0
    for line in text.split("\n"):
        if passed + (count := len(fold(line).split())) > numbers[0]:
            break
        start, passed = start + len(line) + 1, passed + count
    spans = list(islice(places(text[start:]), numbers[0] - passed, numbers[-1] - passed + 1))
    return [(start + a, start + b) for a, b in (spans[number - numbers[0]] for number in numbers)]
