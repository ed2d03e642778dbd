"""The stretch of a manuscript that a sentence names by number, as in "by chapter 9"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from app.context.project_state import Heading
from app.core.mentions import NameFinder
from app.core.numbers import NUMBER, ORDINAL, value
from app.core.words import ProseKind

_UNIT = r"(?:chapter|ch\.?|part|scene|section)"
_PLACE = re.compile(
    rf"""(?ix) ,?\s* \b(?P<relation>in|during|by|through|up\s+to|until|till|before|from|after)\s+
    (?:the\s+(?:(?P<end>end)|start|beginning)\s+of\s+)?
    (?: (?P<unit>{_UNIT})\s*(?P<number>{NUMBER}) | the\s+(?P<rank>{ORDINAL})\s+(?P<ranked>{_UNIT}) )
    (?:\s+on(?:wards?)?\b(?!\s+\w))? ,?"""
)
_NUMBERED = re.compile(rf"(?i)\b(?P<unit>{_UNIT})\s*(?P<number>{NUMBER})")
_TITLED = re.compile(
    rf"(?i)(?P<unit>{_UNIT})\s*(?P<number>{NUMBER})|(?P<bare>{NUMBER})\s*(?:[.:)]|$)"
)


@dataclass(frozen=True)
class Stretch:
    rows: range
    """Of the outline."""
    rest: str
    """The sentence without the words that name it."""
    is_a_limit: bool
    """It says how long something holds ("until", "from"), and not when it happens ("in", "by")."""


def stretch_named(text: str, outline: Sequence[Heading]) -> Stretch | None:
    """What holds "until chapter 12" stops holding there, so that chapter is left out."""
    found = _PLACE.search(text)
    if not found:
        return None
    unit, number = found["unit"] or found["ranked"], value(found["number"] or found["rank"])
    if (start := _numbered(unit, number, outline)) is None:
        return None
    beyond = (
        at for at in range(start + 1, len(outline)) if outline[at].depth <= outline[start].depth
    )
    stop = next(beyond, len(outline))
    edge = stop if found["end"] else start
    relation = found["relation"].lower()
    rows = {
        **dict.fromkeys(("in", "during"), range(start, stop)),
        **dict.fromkeys(("until", "till", "before"), range(edge)),
        "from": range(edge, len(outline)),
        "after": range(stop, len(outline)),
    }.get(relation, range(stop))
    rest = f"{text[: found.start()]}{text[found.end() :]}".strip()
    return Stretch(rows, rest, relation not in ("in", "during", "by"))


def prose_named(text: str, outline: Sequence[Heading]) -> str | None:
    """The id of what a sentence names by its number, or by a title that nothing else has."""
    if found := _NUMBERED.search(text):
        at = _numbered(found["unit"], value(found["number"]), outline)
        return None if at is None else outline[at].id
    titled = {one.title.lower().removeprefix("the "): one.id for one in outline}
    named = {prose_id for prose_id, *_ in NameFinder(titled).find(text)}
    return named.pop() if len(named) == 1 else None


def scope_named(text: str, outline: Sequence[Heading]) -> tuple[str | None, str | None] | None:
    """The first and the last prose to which an intent's wording limits it. An open end is None."""
    stretch = stretch_named(text, outline)
    if not stretch or not stretch.is_a_limit or len(stretch.rows) in (0, len(outline)):
        return None
    if stretch.rows.start:
        return outline[stretch.rows.start].id, None
    depth = outline[stretch.rows.stop].depth
    ended = (
        outline[at] for at in reversed(stretch.rows) if not _holds(at, stretch.rows.stop, outline)
    )
    last = next((one for one in ended if one.depth <= depth), None)
    return (None, last.id) if last else None


def _holds(outer: int, inner: int, outline: Sequence[Heading]) -> bool:
    return all(one.depth > outline[outer].depth for one in outline[outer + 1 : inner + 1])


def _numbered(unit: str, number: int, outline: Sequence[Heading]) -> int | None:
    """After a prologue, "chapter 3" is the one called so, and not the third."""
    kind = _kind_or_scene(unit)
    peers = [at for at, one in enumerate(outline) if one.kind is kind]
    peers = peers or [at for at, one in enumerate(outline) if one.kind is ProseKind.SCENE]
    titles = ((at, _TITLED.match(one.title)) for at, one in enumerate(outline))
    called = [
        at
        for at, title in titles
        if title
        and (_kind_or_scene(title["unit"]) is kind if title["unit"] else at in peers)
        and value(title["number"] or title["bare"]) == number
    ]
    return next(iter(called or peers[number - 1 : number]), None)


def kind_of(unit: str) -> ProseKind | None:
    """What "chapters", "ch." or "Part" counts."""
    return next((kind for kind in ProseKind if unit.lower()[:2] == kind[:2]), None)


def _kind_or_scene(unit: str) -> ProseKind:
    return kind_of(unit) or ProseKind.SCENE
