"""Rows named by number or position: "chapter 3", "scenes 2 to 4", "the last two scenes"."""

import re
from collections.abc import Sequence

from app.context.places import kind_of
from app.core import numbers, text
from app.core.errors import Invalid
from app.core.numbers import NUMBER
from app.core.words import ProseKind
from app.moves.changes import Row
from app.moves.propose.outline.manuscript import Manuscript
from app.voice_card.wording import cue

_FROM_THE_END = r"(?:second|next)(?:[-\s]to|[-\s]from)?[-\s]last|penultimate|last but one"
_ORDINAL = rf"(?:(?:{_FROM_THE_END}|last|final|closing|opening)\b|{numbers.ORDINAL})"
UNIT = r"(?:scene|chapter|part|section|chap|ch|sc)s?\b\.?"
_AND = r"(?:,? (?:and|&) |,\s*)"
_TO = r"(?: (?:to|through|thru) |\s*[-–]\s*)"

_NUMBERED = cue(
    rf"""(?:(?P<unit>{UNIT})\s*)?(?:(?:numbers?|no\.) |#)?
    (?P<list>{NUMBER}(?:(?:{_AND}|{_TO})(?:(?P=unit)\s*)?{NUMBER})*)"""
)
_RANKED = cue(rf"(?P<list>{_ORDINAL}(?:{_AND}(?:the )?{_ORDINAL})*)(?: (?P<unit>{UNIT}|ones?))?")
_RUN = cue(
    rf"""(?P<end>first|opening|last|final|closing) (?P<many>{NUMBER}|pair of|couple of)
    (?: (?P<unit>{UNIT}))?"""
)
_ALL = cue(
    rf"(?:all|both|every)?\s*(?:of )?(?:the )?(?:{NUMBER} )?(?P<unit>(?:scene|chapter|part)s)"
)
_TITLED = cue(rf"(?P<unit>{UNIT})?\s*(?P<number>{NUMBER})(?P<rest>.*)")
_PIECE = cue(rf"({_TO}(?:{UNIT}\s*)?)?\b({_ORDINAL}|{NUMBER})")


def value(word: str) -> int:
    """Counting from 1, or back from -1."""
    word = word.lower()
    if cue(_FROM_THE_END).fullmatch(word):
        return -2
    if word in ("last", "final", "closing", "opening"):
        return 1 if word == "opening" else -1
    return numbers.value(word)


def counted(phrase: str, book: Manuscript, within: Row | None) -> list[Row] | None:
    """None if the phrase does not count. `phrase` has no leading "the"."""
    found = next(
        filter(None, (form.fullmatch(phrase) for form in (_RUN, _NUMBERED, _RANKED, _ALL))), None
    )
    if found is None:
        return None
    kind = kind_of(found["unit"] or "")
    rows = _countable(kind, book, within)
    if found.re is _ALL:
        return rows
    if found.re is _RUN:
        many = 2 if found["many"].endswith("of") else value(found["many"])
        from_start = value(found["end"]) == 1
        wanted = list(range(1, many + 1) if from_start else range(-many, 0))
    else:
        wanted = _numbers(found["list"], len(rows))
    by_title = _by_their_titles(kind, book, within) if found.re is _NUMBERED else {}
    return [by_title.get(n) or _nth(n, rows, kind, within, by_title) for n in wanted]


def _numbers(listed: str, most: int) -> list[int]:
    found: list[int] = []
    for to, word in _PIECE.findall(listed):
        last = value(word)
        found += range(found[-1] + 1, min(last, most + 1) + 1) if to else [last]
    return found


def _inside(book: Manuscript, within: Row | None) -> Sequence[Row]:
    return book.under(within)[1:] if within else book.rows


def _countable(kind: ProseKind | None, book: Manuscript, within: Row | None) -> list[Row]:
    """Where a book is all chapters, or all scenes, either word means them."""
    rows = _inside(book, within)
    of_kind = [row for row in rows if row.kind is kind]
    if of_kind or kind is ProseKind.PART:
        return of_kind
    return [row for row in rows if not book.children(row.id)]


def _by_their_titles(
    kind: ProseKind | None, book: Manuscript, within: Row | None
) -> dict[int, Row]:
    """After a prologue, "chapter 3" is the one called so, and not the third."""
    found: dict[int, list[Row]] = {}
    for row in _inside(book, within):
        if titled := _TITLED.fullmatch(row.title):
            bare = not titled["unit"] and re.match(r"[.:)]|\s+[-–—]|$", titled["rest"])
            called = kind_of(titled["unit"] or "")
            if (called and called is kind) or (bare and kind in (row.kind, None)):
                found.setdefault(value(titled["number"]), []).append(row)
    return {number: rows[0] for number, rows in found.items() if len(rows) == 1}


def _nth(
    number: int,
    rows: Sequence[Row],
    kind: ProseKind | None,
    within: Row | None,
    titled: dict[int, Row],
) -> Row:
    noun, place = kind or "scene", f"“{within.title}”" if within else "The manuscript"
    if not 0 < abs(number) <= len(rows):
        has = text.counted(len(rows), noun)
        raise Invalid(f"{place} has {has}, and that asks for {noun} {abs(number)}.")
    row = rows[number - 1 if number > 0 else number]
    is_offset = any(rows[n - 1 : n] != [one] for n, one in titled.items())
    if is_offset or row in titled.values():
        raise Invalid(
            f"Nothing is titled {noun} {number}, and in that place stands “{row.title}”. "
            "Name it by its title."
        )
    return row
