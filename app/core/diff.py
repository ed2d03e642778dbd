"""The difference between two texts, word by word."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from rapidfuzz.distance import Indel, Levenshtein, Opcodes

_LINE = re.compile(r"[^\n]+\n*|\n+")
_TOKEN = re.compile(r"\w+|\s+|.", re.DOTALL)
_CONTEXT = 160
_MOST_PAIRS = 4 * 10**8
"""Finding the most lines in common takes a bit of memory for each pair of lines."""


class DiffSpan(NamedTuple):
    change: Literal["kept", "removed", "added"]
    text: str


def diff(before: str, after: str) -> list[DiffSpan]:
    """Lines are matched first, so that a common word never ties two paragraphs together."""
    pieces, was, now = [], _LINE.findall(before), _LINE.findall(after)
    for is_kept, old, new in _stretches(was, now, _matched_lines(was, now)):
        # Lines that match can still differ in the breaks that follow them.
        for one, other in zip(old, new, strict=True) if is_kept else [("".join(old), "".join(new))]:
            pieces += [DiffSpan("kept", one)] if one == other else _by_word(one, other)
    runs = groupby((piece for piece in pieces if piece.text), key=lambda piece: piece.change)
    return [DiffSpan(change, "".join(piece.text for piece in run)) for change, run in runs]


def _matched_lines(was: list[str], now: list[str]) -> Opcodes:
    """As many as can be: the fewest edits would rather rewrite two lines than keep one."""
    old, new = ([line.rstrip("\n") for line in lines] for lines in (was, now))
    if len(old) * len(new) > _MOST_PAIRS:
        return Levenshtein.opcodes(old, new, score_hint=16)
    return Indel.opcodes(old, new)


def _by_word(before: str, after: str) -> list[DiffSpan]:
    pieces: list[DiffSpan] = []
    removed = added = ""
    was, now = _TOKEN.findall(before), _TOKEN.findall(after)
    for is_kept, *sides in _stretches(was, now, Levenshtein.opcodes(was, now, score_hint=16)):
        old, new = map("".join, sides)
        # A space that merely happens to match would chop one rewritten phrase into many.
        if is_kept and not (old == " " and (removed or added)):
            pieces += [
                DiffSpan("removed", removed),
                DiffSpan("added", added),
                DiffSpan("kept", old),
            ]
            removed = added = ""
        else:
            removed, added = removed + old, added + new
    return [*pieces, DiffSpan("removed", removed), DiffSpan("added", added)]


def _stretches(
    old: list[str], new: list[str], steps: Opcodes
) -> Iterator[tuple[bool, list[str], list[str]]]:
    """Whether each stretch matches, and what each side has there."""
    for is_kept, run in groupby(steps, key=lambda step: step.tag == "equal"):
        first, last = (span := list(run))[0], span[-1]
        was, now = old[first.src_start : last.src_end], new[first.dest_start : last.dest_end]
        yield is_kept, was, now


def condensed(pieces: list[DiffSpan]) -> list[DiffSpan]:
    """With each long unchanged stretch cut down to the words next to a change."""
    short = []
    for index, (change, text) in enumerate(pieces):
        if change == "kept" and len(text) > 3 * _CONTEXT:
            head = text[:_CONTEXT].rsplit(" ", 1)[0] + " …" if index else ""
            tail = "… " + text[-_CONTEXT:].split(" ", 1)[-1] if index < len(pieces) - 1 else ""
            text = "\n\n".join(filter(None, (head, tail)))
        short.append(DiffSpan(change, text))
    return short
