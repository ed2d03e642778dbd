"""What a scene has besides its text, such as a synopsis or tasks, through a split or a merge."""

from app.moves.changes import PARAGRAPH_BREAK, NewOutline
from app.proposals import reverting
from app.proposals.outline import leaving_out
from app.store import comments, prose, revisions, tasks
from app.store.database import Db, find
from app.store.outline import Outline
from app.store.tables import Proposal, Prose
from app.store.tasks import Task

_DETAILS = ("synopsis", "status", "left_out")


def pass_on(db: Db, today: Outline, change: NewOutline) -> None:
    """`today` is the outline from before the change."""
    staying, by_source = {row.id for row in change.after}, change.pieces_by_source()
    for row in change.after:
        if row.pieces and today.get(row.id) is None:
            status = find(db, Prose, row.pieces[0].source_id).status
            prose.edit(db, find(db, Prose, row.id), status=status)
    leaving_out.keep_out(db, today, change)
    for source_id, [(_, row), *_] in by_source.items():
        if source_id not in staying:
            hand_over(db, find(db, Prose, source_id), find(db, Prose, row.id))


def take_back(db: Db, proposal: Proposal, change: NewOutline) -> None:
    """Wherever the writer has not changed them since."""
    staying_out = leaving_out.marked_since(db, proposal, change)
    revised = {revision.record_id for revision in reverting.made_by(db, proposal, Prose)}
    for record in (find(db, Prose, row.id) for row in change.after if row.id in revised):
        before = revisions.as_of(db, record, min(proposal.applied) - 1)
        after = revisions.as_of(db, record, max(proposal.applied))
        if before and after:
            untouched = [one for one in _DETAILS if getattr(record, one) == getattr(after, one)]
            revisions.revise(db, record, **before.model_dump(include=set(untouched)))
    for prose_id in sorted(staying_out):
        prose.edit(db, find(db, Prose, prose_id), left_out=True)
    reverting.revert(db, reverting.made_by(db, proposal, Task))


def hand_over(db: Db, source: Prose, taker: Prose) -> None:
    """From prose that is about to go, to that which has its words."""
    if source.synopsis not in taker.synopsis:
        joined = PARAGRAPH_BREAK.join(filter(None, (taker.synopsis, source.synopsis)))
        prose.edit(db, taker, synopsis=joined)
    comments.hand_over(db, source, taker)
    tasks.hand_over(db, source, taker)
