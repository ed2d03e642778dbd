"""A name that may have been misremembered: used once, and very like one that is used more."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from app.context.names import Name, names_in
from app.core.english import is_ordinary

_ALIKE = 82
"""Of 100. Two people of one book are seldom named so alike."""
_LEAST_LETTERS, _OPENING_LETTERS = 5, 3
_ESTABLISHED = 3


@dataclass(frozen=True)
class Misnaming:
    at: int
    usual_at: int
    """A sentence that has the usual name."""


def misnamings(texts: Sequence[str]) -> Iterator[Misnaming]:
    places: dict[str, list[int]] = {}
    names = names_in(texts)
    for name, found in names.items():
        for word in name.words:
            places.setdefault(word, []).extend(found)
    usual = [word for word, found in places.items() if len(found) >= _ESTABLISHED]
    for word, found in places.items():
        if len(found) == 1 and len(word) >= _LEAST_LETTERS:
            alike = process.extractOne(word, usual, scorer=fuzz.ratio, score_cutoff=_ALIKE)
            if alike and _could_be_a_slip(word, alike[0]):
                yield Misnaming(found[0], min(places[alike[0]]))
    yield from _with_another_first_name(names)
    yield from _with_another_ending(names, places)


def _could_be_a_slip(word: str, usual: str) -> bool:
    """A County is no slip for a Country."""
    return not (_is_derived(word, usual) or is_ordinary(word) or is_ordinary(usual))


def _is_derived(word: str, usual: str) -> bool:
    """As "Canadian" and "Bennets" are."""
    shorter, longer = sorted((word, usual), key=len)
    return longer.startswith(shorter[:-1]) and longer.endswith(("s", "n", "er", "ish"))


def _with_another_ending(
    names: dict[Name, list[int]], places: dict[str, list[int]]
) -> Iterator[Misnaming]:
    """ "Mrs. Farrel", after a Mrs. Farrow, where nobody else is ever called Farrel."""
    by_opening: dict[tuple[str, str], dict[str, list[int]]] = {}
    for name in names:
        if name.title and len(name.short) >= _LEAST_LETTERS:
            alike = by_opening.setdefault((name.rank, name.short[:_OPENING_LETTERS]), {})
            alike[name.short] = places[name.short]
    yield from _the_stray_of_two(by_opening.values())


def _the_stray_of_two(groups: Iterable[dict[str, list[int]]]) -> Iterator[Misnaming]:
    for forms in groups:
        if len(forms) == 2:
            usual, other = sorted(forms.values(), key=min)
            if len(other) == 1:
                yield Misnaming(other[0], min(usual))


def _with_another_first_name(names: dict[Name, list[int]]) -> Iterator[Misnaming]:
    """ "Dr. John Mortimer", where the one Dr. Mortimer has so far been James. A family has
    many a Mr. and Miss, so only a rank or a profession counts."""
    full: dict[tuple[str, str], dict[str, list[int]]] = {}
    for name, found in names.items():
        if name.title and not name.sex and len(name.words) > 1:
            full.setdefault((name.rank, name.words[-1]), {}).setdefault(name.words[0], []).extend(
                found
            )
    yield from _the_stray_of_two(full.values())
