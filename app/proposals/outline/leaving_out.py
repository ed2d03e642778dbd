"""What the writer left out of the export stays out, wherever a new outline puts it."""

from dataclasses import dataclass, field

from app.moves.changes import NewOutline, Row
from app.store import prose, revisions
from app.store.database import Db, find
from app.store.outline import Outline
from app.store.tables import Proposal, Prose


@dataclass
class LeavingOut:
    marked: list[str] = field(default_factory=list)
    """The rows that need a mark of their own, as nothing that holds them is left out."""
    withheld: list[str] = field(default_factory=list)
    """The titles of those that will be left out, and have text that is exported today."""


def foreseen(today: Outline, change: NewOutline) -> LeavingOut:
    """Going by the outline as it is before the change."""
    was_out = {node.id for node in today if node.left_out}
    was_exported = {node.id for node in today if node.own_words and not node.left_out}
    found, will_be_out = LeavingOut(), set[str]()
    for row in change.after:
        sources = _sources(row, change, today)
        if row.parent_id in will_be_out or not was_out.isdisjoint(sources):
            will_be_out.add(row.id)
            if row.parent_id not in will_be_out:
                found.marked.append(row.id)
            if not was_exported.isdisjoint(sources):
                found.withheld.append(row.title)
    return found


def _sources(row: Row, change: NewOutline, today: Outline) -> set[str]:
    """Itself, and those whose words it takes. Half of a split chapter stands for the chapter."""
    sources = {row.id, *(piece.source_id for piece in row.pieces if piece.text)}
    if today.get(row.id) is None:
        held = (today.get(one.id) for one in change.after if one.parent_id == row.id)
        sources |= {node.parent_id for node in held if node and node.parent_id}
    return sources


def keep_out(db: Db, today: Outline, change: NewOutline) -> None:
    for row_id in foreseen(today, change).marked:
        prose.edit(db, find(db, Prose, row_id), left_out=True)


def marked_since(db: Db, proposal: Proposal, change: NewOutline) -> set[str]:
    """The scenes that get their words back from a row that the writer has since left out."""
    found = set[str]()
    for row in (row for row in change.after if row.pieces):
        record = find(db, Prose, row.id)
        approved = revisions.as_of(db, record, max(proposal.applied))
        if record.left_out and approved and not approved.left_out:
            found |= {piece.source_id for piece in row.pieces if piece.text}
    return found
