"""A new outline as the writer sees it: before and after, with what stays the same folded away."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from app.core.text import excerpt
from app.moves.changes import NewOutline, Row
from app.proposals.outline import leaving_out, rows
from app.proposals.outline.scopes import Rescoping, rescopings
from app.store.outline import Outline
from app.store.tables import Intent

_CONTEXT = 2
_WORTH_FOLDING = 3


@dataclass(frozen=True)
class OutlineLine:
    row: Row
    depth: int
    fate: str
    """What happens to it, if anything."""
    opening: str
    """The first words of a row that a split makes."""


@dataclass(frozen=True)
class OutlineView:
    """A number stands for so many unchanged rows."""

    before: list[OutlineLine | int]
    after: list[OutlineLine | int]
    rescopings: list[Rescoping]
    titles: Mapping[str | None, str]
    withheld: list[str]
    """The titles of the rows whose text will no longer be exported."""


def view(change: NewOutline, today: Outline, intents: Sequence[Intent]) -> OutlineView:
    fates = _fates(change)
    return OutlineView(
        _folded(change.before, fates),
        _folded(change.after, fates),
        rescopings(intents, change),
        {row.id: row.title for row in change.after},
        leaving_out.foreseen(today, change).withheld,
    )


def _fates(change: NewOutline) -> dict[str, str]:
    old = {row.id: row for row in change.before}
    fates = dict.fromkeys(rows.displaced(change.before, change.after, change.touched), "moved")
    for row in change.after:
        if row.id not in old:
            fates[row.id] = "new"
        elif row.title != old[row.id].title:
            fates[row.id] = "renamed"
    for source_id, placed in change.pieces_by_source().items():
        homes = {row.id: row for _, row in placed}
        shared = any(p.source_id != source_id for row in homes.values() for p in row.pieces)
        fates[source_id] = "merged" if shared else "split"
    return fates


def _folded(outline: Sequence[Row], fates: Mapping[str, str]) -> list[OutlineLine | int]:
    depths: dict[str | None, int] = {None: -1}
    lines, shown = [], set()
    for index, row in enumerate(outline):
        depths[row.id], fate = depths[row.parent_id] + 1, fates.get(row.id, "")
        lines.append(
            OutlineLine(row, depths[row.id], fate, excerpt(row.text) if fate == "new" else "")
        )
        if fate:
            near = outline[max(index - _CONTEXT, 0) : index + _CONTEXT + 1]
            shown |= {row.parent_id, *(each.id for each in near)}
    folded: list[OutlineLine | int] = []
    for is_shown, grouped in groupby(lines, key=lambda line: line.row.id in shown):
        run = list(grouped)
        folded += run if is_shown or len(run) < _WORTH_FOLDING else [len(run)]
    return folded
