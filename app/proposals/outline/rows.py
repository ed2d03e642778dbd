"""An outline as rows: reading it, comparing two, and bringing the store into line with one."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import sqlalchemy as sa
from rapidfuzz.distance import LCSseq
from sqlmodel import col

from app.moves.changes import Row
from app.store import prose
from app.store.database import Db, get
from app.store.outline import Outline
from app.store.tables import Prose


def current(db: Db, project_id: str) -> tuple[Row, ...]:
    query = sa.select(col(Prose.id), col(Prose.tags)).where(col(Prose.project_id) == project_id)
    own_tags = {row.id: tuple(row.tags) for row in db.connection().execute(query)}
    return tuple(
        Row(node.id, node.parent_id, node.kind, node.title, own_tags[node.id])
        for node in Outline.of(db, project_id)
    )


def displaced(before: Sequence[Row], after: Sequence[Row], moved: Collection[str] = ()) -> set[str]:
    """The fewest rows of `after` to place, to get there from `before`.

    When two neighbours change places either could be said to have moved: `moved` settles it.
    """
    old, found = _siblings(before), {row.id for row in after}
    for parent_id, new in _siblings(after).items():
        was = old[parent_id]
        kept = _in_common(was, new)
        still = _in_common([one for one in was if one not in moved], new)
        found -= set(still if len(still) == len(kept) else kept)
    return found


def arrange(db: Db, project_id: str, wanted: Sequence[Row], ids: Collection[str]) -> None:
    """Put each of `ids` after the nearest row that precedes it in `wanted` and is still there."""
    present = current(db, project_id)
    siblings, parents = _siblings(present), {row.id: row.parent_id for row in present}
    for parent_id, children in _siblings(wanted).items():
        here, previous = siblings[parent_id], None
        for row_id in children:
            if row_id in ids:
                siblings[parents[row_id]].remove(row_id)
                index = here.index(previous) + 1 if previous else 0
                prose.move(db, get(db, Prose, row_id), parent_id, *here[index : index + 1])
                here.insert(index, row_id)
                parents[row_id] = parent_id
            if row_id in parents and parents[row_id] == parent_id:
                previous = row_id


def _siblings(rows: Sequence[Row]) -> dict[str | None, list[str]]:
    found = defaultdict(list)
    for row in rows:
        found[row.parent_id].append(row.id)
    return found


def _in_common(old: list[str], new: list[str]) -> list[str]:
    blocks = LCSseq.editops(old, new).as_matching_blocks()
    return [one for block in blocks for one in new[block.b : block.b + block.size]]
