"""Which names belong to one bearer. In doubt they stay apart, since merging is one press."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from app.context.names import Name

MAN, WOMAN = "man", "woman"
_DOMINANT = 4
_FAMILIAR = ("", "mr", "mrs", "ms", "miss", "dr")
"""The titles of those who can be called by their first name alone. Lady Catherine cannot."""


@dataclass(eq=False)
class Bearer:
    """Someone or something that is named. `kind` is one of the labels of `kind.md`."""

    names: Counter[Name]
    kind: str

    @property
    def mentions(self) -> int:
        return self.names.total()

    @property
    def usual(self) -> Name:
        return self.names.most_common(1)[0][0]

    @property
    def is_a_person(self) -> bool:
        return self.kind in (MAN, WOMAN)


def joined(bearers: Iterable[Bearer]) -> list[Bearer]:
    """Each of `bearers` has one name. The safest rules go first."""
    left = sorted(bearers, key=lambda one: -len(one.usual.words))
    for rule in (_by_shared_words, _by_first_name, _by_surname_alone, _by_a_lone_title):
        for bearer in left[:]:
            others = [other for other in left if other is not bearer]
            if same := rule(bearer, others):
                same.kind = max(same, bearer, key=_evidence_of_kind).kind
                same.names += bearer.names
                left.remove(bearer)
    return sorted(left, key=lambda one: -one.mentions)


def _evidence_of_kind(bearer: Bearer) -> tuple[bool, bool, int]:
    return any(name.sex for name in bearer.names), bool(bearer.kind), bearer.mentions


def _by_shared_words(bearer: Bearer, others: Sequence[Bearer]) -> Bearer | None:
    """ "Sherlock Holmes" and "Mr. Holmes" are both "Mr. Sherlock Holmes"."""
    name = bearer.usual
    if not name.title and len(name.words) == 1:
        return None

    def fits(longer: Name) -> bool:
        is_within = set(name.words) <= set(longer.words)
        return is_within and name.rank in ("", longer.rank) and _can_be(name, longer)

    return _sole(_with(fits, others), strictly=bool(name.title))


def _can_be(name: Name, longer: Name) -> bool:
    """Without a title, "Baskerville Hall" is not "Baskerville Hall Farm"."""
    return bool(name.title) or name.words[-1] == longer.words[-1]


def _by_first_name(bearer: Bearer, others: Sequence[Bearer]) -> Bearer | None:
    """ "Laura" is "Mrs. Laura Lyons"."""
    if not (word := _bare_word(bearer)) or not bearer.is_a_person:
        return None

    def fits(longer: Name) -> bool:
        is_first = longer.words[0] == word and (len(longer.words) > 1 or longer.rank == "miss")
        return is_first and longer.rank in _FAMILIAR

    # It may be a surname, unless only a servant's "Mr. John" says so.
    titled = _with(lambda name: bool(name.title) and name.surname == word, others)
    if sum(one.mentions for one in titled) * 2 >= bearer.mentions:
        return None
    return _sole([one for one in _with(fits, others) if one.kind in ("", bearer.kind)])


def _by_surname_alone(bearer: Bearer, others: Sequence[Bearer]) -> Bearer | None:
    """ "Darcy" is Mr. Darcy, and not his sister. "The Hall" is Baskerville Hall."""
    if not (word := _bare_word(bearer)):
        return None
    if not bearer.is_a_person:
        ending = _with(lambda name: name.words[-1] == word, others)
        return _sole([one for one in ending if one.kind == bearer.kind])
    named = _with(lambda name: name.surname == word, others)
    if bearer.kind == WOMAN:
        return _sole([one for one in named if one.kind == WOMAN], strictly=True)
    return _sole([one for one in named if one.kind == MAN or (not one.kind and len(named) == 1)])


def _by_a_lone_title(bearer: Bearer, others: Sequence[Bearer]) -> Bearer | None:
    """ "George Wickham", said twice, is the Mr. Wickham of two hundred mentions."""
    surnames = {name.words[-1] for name in bearer.names if len(name.words) > 1}
    if any(name.title for name in bearer.names) or not bearer.is_a_person:
        return None
    titled = _with(lambda name: bool(name.title) and name.words[-1] in surnames, others)
    same = _sole([one for one in titled if one.kind == bearer.kind], strictly=True)
    if not same or any(len(name.words) > 1 for name in same.names):
        return None
    return same if same.mentions >= _DOMINANT * bearer.mentions else None


def _bare_word(bearer: Bearer) -> str | None:
    name = bearer.usual
    is_bare = len(bearer.names) == 1 and not name.title and len(name.words) == 1
    return name.words[0] if is_bare and bearer.kind else None


def _with(fits: Callable[[Name], bool], bearers: Sequence[Bearer]) -> list[Bearer]:
    return [bearer for bearer in bearers if any(map(fits, bearer.names))]


def _sole(bearers: Sequence[Bearer], *, strictly: bool = False) -> Bearer | None:
    """The only one, or else one that is mentioned far more than all the others."""
    if not bearers or (strictly and len(bearers) > 1):
        return None
    first = max(bearers, key=lambda one: one.mentions)
    rest = sum(one.mentions for one in bearers) - first.mentions
    return first if first.mentions >= _DOMINANT * rest else None
