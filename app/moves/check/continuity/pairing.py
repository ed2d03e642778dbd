"""Pairs of sentences that speak of the same thing, and so could contradict each other.

Each sentence gets a few partners at most, so the pairs grow in step with the book.
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import islice

from app.context.details import (
    Detail,
    details,
    is_changeable,
    possible_attributes,
    possible_things,
)
from app.context.names import people_in
from app.core.english import keywords
from app.core.text import count_words
from app.core.watch import Watch
from app.engine.abilities import Judge

_OF_A_PERSON = ("looks", "age", "kin")
_LOOKED_AT = 12
"""Of the sentences that share a word or a detail, the first so many and the nearest so many."""
_SHORTLIST = 8
_PARTNERS_BY_DETAIL, _PARTNERS_BY_SUBJECT = 3, 1
_CLOSE_BY_DETAIL, _CLOSE_BY_SUBJECT = 0.5, 0.85
_WORTH_OF_WORDS, _WORTH_OF_A_THING, _WORTH_OF_A_PERSON = 1 / 30, 0.3, 0.15
_NEIGHBOURS = 3
"""Sentences so near each other are one description, whatever they seem to say."""
_LEAST_WORDS = 4
_NOMINAL_SENTENCES = 800
"""Rarity is reckoned as in a text of this length, so that closeness means the same in any."""


@dataclass(frozen=True)
class Side:
    at: int
    detail: Detail | None = None
    """With None, the pair shares only a subject."""


@dataclass(frozen=True)
class Pair:
    earlier: Side
    later: Side
    closeness: float
    """How surely the two are about the same thing: about 0.6 to 1.5."""


class Pairing:
    """The first `apart` texts stand alone, as notes do. They pair only with what follows them."""

    def __init__(self, texts: Sequence[str], apart: int, judge: Judge, watch: Watch) -> None:
        self._texts, self._apart, self._judge, self._watch = texts, apart, judge, watch
        self._people = people_in(texts, apart)
        self._keywords: list[frozenset[str]] = []
        self._by_word: dict[str, list[int]] = defaultdict(list)
        self._by_owner: dict[str, list[int]] = defaultdict(list)
        self._by_detail: dict[tuple[str, str], list[int]] = {}
        for at, text in enumerate(texts):
            watch.poll()
            self._keywords.append(keywords(text))
            for word in self._keywords[at] if self._states_something(at) else ():
                self._by_word[word].append(at)
            for owner in possible_things(self._keywords[at]) | self._people[at]:
                self._by_owner[owner].append(at)

    def pairs(self, stretch: range) -> Iterator[Pair]:
        """Those whose later sentence is in the stretch."""
        shortlists = []
        for at in stretch:
            by_detail = self._by_a_detail(at)
            by_subject = self._by_a_subject(at, but={pair.earlier.at for pair in by_detail})
            shortlists.append((by_detail, _PARTNERS_BY_DETAIL, _CLOSE_BY_DETAIL))
            shortlists.append((by_subject, _PARTNERS_BY_SUBJECT, _CLOSE_BY_SUBJECT))
        others = sorted({pair.earlier.at for found, *_ in shortlists for pair in found})
        rows = self._judge.nearness(
            [self._texts[at] for at in stretch], [self._texts[at] for at in others], self._watch
        )
        for found, most, least in shortlists:
            closer = []
            for pair in found:
                near = rows[pair.later.at - stretch.start][bisect_left(others, pair.earlier.at)]
                closer.append(Pair(pair.earlier, pair.later, pair.closeness + near))
            yield from (pair for pair in _closest(most, closer) if pair.closeness >= least)

    def subject(self, pair: Pair) -> str:
        """The rarest word that the two sentences share, as a keyword."""
        shared = self._keywords[pair.earlier.at] & self._keywords[pair.later.at]
        return max(sorted(shared), key=self._rarity)

    def _by_a_detail(self, at: int) -> list[Pair]:
        found: dict[int, Pair] = {}
        for key, side in self._keyed(at):
            is_of_a_thing = bool(side.detail and side.detail.of)
            for other in self._with_a_detail_before(at, key):
                agrees = self._repeats(other.at, side) or self._repeats(at, other)
                if not agrees and (is_of_a_thing or other.at not in found):
                    worth = _WORTH_OF_A_THING * is_of_a_thing + self._shared(other.at, at)
                    found[other.at] = Pair(other, side, worth)
        return _closest(_SHORTLIST, list(found.values()))

    def _by_a_subject(self, at: int, but: Container[int]) -> list[Pair]:
        words = sorted(self._keywords[at]) if self._states_something(at) else []
        others = {
            one
            for word in words
            for one in self._some_before(at, self._by_word[word], lambda other: [Side(other)])
        }
        pairs = (
            Pair(one, Side(at), self._shared(one.at, at)) for one in others if one.at not in but
        )
        found = _closest(_SHORTLIST, sorted(pairs, key=lambda pair: pair.earlier.at))
        return [pair for pair in found if not is_changeable(self.subject(pair))]

    def _with_a_detail_before(self, at: int, key: tuple[str, str]) -> list[Side]:
        """Only the sentences that are looked at are tagged, so one scene's check stays quick."""
        attribute, owner = key
        if key not in self._by_detail:
            self._by_detail[key] = [
                other
                for other in self._by_owner.get(owner, ())
                if attribute in possible_attributes(self._texts[other])
            ]

        def sides(other: int) -> Iterator[Side]:
            self._watch.poll()
            return (side for own, side in self._keyed(other) if own == key)

        return self._some_before(at, self._by_detail[key], sides)

    def _keyed(self, at: int) -> Iterator[tuple[tuple[str, str], Side]]:
        for detail in details(self._texts[at]):
            owners = sorted(self._people[at]) if detail.attribute in _OF_A_PERSON else []
            things = [detail.of] * (not is_changeable(detail.of))
            for owner in things if detail.of else owners:
                yield (detail.attribute, owner), Side(at, detail)

    def _some_before(
        self, at: int, places: Sequence[int], sides: Callable[[int], Iterable[Side]]
    ) -> list[Side]:
        rows = range(bisect_left(places, max(at - _NEIGHBOURS, self._apart)))
        first, nearest = (
            [*islice((side for row in order for side in sides(places[row])), _LOOKED_AT)]
            for order in (rows, reversed(rows))
        )
        return sorted({*first, *nearest}, key=lambda one: (one.at, one.detail and one.detail.start))

    def _states_something(self, at: int) -> bool:
        text = self._texts[at]
        return count_words(text) >= _LEAST_WORDS and not {"?", "!"}.intersection(text)

    def _repeats(self, at: int, side: Side) -> bool:
        """Whether a sentence gives the same value of the same thing."""
        theirs = side.detail
        if theirs is None or not theirs.of:
            return False
        return any(
            (one.of, one.value) == (theirs.of, theirs.value) for one in details(self._texts[at])
        )

    def _shared(self, one: int, other: int) -> float:
        words = sum(map(self._rarity, self._keywords[one] & self._keywords[other]))
        has_a_person = bool(self._people[one] & self._people[other])
        return _WORTH_OF_WORDS * words + _WORTH_OF_A_PERSON * has_a_person

    def _rarity(self, word: str) -> float:
        share = len(self._by_word[word]) / max(len(self._texts), _NOMINAL_SENTENCES)
        return -math.log(max(share, 1 / _NOMINAL_SENTENCES))


def _closest(most: int, pairs: Sequence[Pair]) -> list[Pair]:
    return nlargest(most, pairs, key=lambda pair: pair.closeness)
