"""A scene's synopsis, its status and whether it is exported, through a split or a merge."""

from app.moves.changes import PARAGRAPH_BREAK, NewOutline
from app.store import prose, revisions
from app.store.database import Db, find
from app.store.tables import Proposal, Prose

_DETAILS = ("synopsis", "status", "left_out")


def pass_on(db: Db, change: NewOutline) -> None:
    """A scene is left out of the export only if all of its text was."""
    old, staying = ({row.id for row in rows} for rows in (change.before, change.after))
    by_source = change.pieces_by_source()
    exported = {one for one in by_source if not find(db, Prose, one).left_out}
    for row in change.after:
        if sources := [piece.source_id for piece in row.pieces]:
            status = None if row.id in old else find(db, Prose, sources[0]).status
            left_out = exported.isdisjoint(sources)
            prose.edit(db, find(db, Prose, row.id), status=status, left_out=left_out)
    for source_id, [(_, row), *_] in by_source.items():
        if source_id not in staying:
            add_synopsis(db, find(db, Prose, row.id), find(db, Prose, source_id).synopsis)


def take_back(db: Db, proposal: Proposal, change: NewOutline) -> None:
    """Wherever the writer has not changed them since."""
    for record in (find(db, Prose, row.id) for row in change.after if row.pieces):
        before = revisions.as_of(db, record, min(proposal.applied) - 1)
        after = revisions.as_of(db, record, max(proposal.applied))
        if before and after:
            untouched = [one for one in _DETAILS if getattr(record, one) == getattr(after, one)]
            revisions.revise(db, record, **before.model_dump(include=set(untouched)))


def add_synopsis(db: Db, record: Prose, synopsis: str) -> None:
    if synopsis not in record.synopsis:
        joined = PARAGRAPH_BREAK.join(filter(None, (record.synopsis, synopsis)))
        prose.edit(db, record, synopsis=joined)
