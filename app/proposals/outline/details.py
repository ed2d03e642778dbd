"""What a scene has besides its text, such as a synopsis or tasks, through a split or a merge."""

from app.moves.changes import PARAGRAPH_BREAK, NewOutline
from app.proposals import reverting
from app.store import comments, prose, revisions, tasks
from app.store.database import Db, find
from app.store.tables import Proposal, Prose
from app.store.tasks import Task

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
            hand_over(db, find(db, Prose, source_id), find(db, Prose, row.id))


def take_back(db: Db, proposal: Proposal, change: NewOutline) -> None:
    """Wherever the writer has not changed them since."""
    for record in (find(db, Prose, row.id) for row in change.after if row.pieces):
        before = revisions.as_of(db, record, min(proposal.applied) - 1)
        after = revisions.as_of(db, record, max(proposal.applied))
        if before and after:
            untouched = [one for one in _DETAILS if getattr(record, one) == getattr(after, one)]
            revisions.revise(db, record, **before.model_dump(include=set(untouched)))
    reverting.revert(db, reverting.made_by(db, proposal, Task))


def hand_over(db: Db, source: Prose, taker: Prose) -> None:
    """From prose that is about to go, to that which has its words."""
    if source.synopsis not in taker.synopsis:
        joined = PARAGRAPH_BREAK.join(filter(None, (taker.synopsis, source.synopsis)))
        prose.edit(db, taker, synopsis=joined)
    comments.hand_over(db, source, taker)
    tasks.hand_over(db, source, taker)
