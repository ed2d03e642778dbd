"""Taking a new outline back. The frame returns, and the text goes into it as it now stands."""

from app.core.errors import Conflict, Remedy
from app.core.words import ProposalState
from app.moves.changes import PARAGRAPH_BREAK, NewOutline, Row, SceneSlice
from app.proposals import reverting
from app.proposals.outline import details, rows, seams
from app.proposals.outline.applying import take_out
from app.proposals.payloads import change_of
from app.store import intents, merged, prose, revisions
from app.store.database import Db, find
from app.store.tables import Intent, Proposal, Prose, Revision


def undo(db: Db, proposal: Proposal) -> None:
    change, project_id = change_of(proposal, NewOutline), proposal.home
    present = rows.current(db, project_id)
    old, new, here = (
        {row.id: row for row in each} for each in (change.before, change.after, present)
    )
    gone = old.keys() - new.keys()
    # A row that the writer has since moved or thrown away stays where they put it.
    left_alone = rows.displaced(change.after, present) | (old.keys() - here.keys() - gone)
    returning = rows.displaced(change.after, change.before, change.touched) - left_alone
    needed = {row.id for row in change.after if row.pieces}
    needed |= {old[one].parent_id or "" for one in returning} - gone - {""}
    texts, emptied = _texts(db, change)
    for row_id in sorted(needed - here.keys()):
        missing = find(db, Prose, row_id)
        if row_id in old or row_id not in emptied or not missing.words:
            raise _blocked_by(db, missing)
        # Going back to a snapshot has put it in the trash, and its words where they came from.
        prose.revive(db, missing)

    for row_id in gone - here.keys():
        prose.revive(db, find(db, Prose, row_id))
    rows.arrange(db, project_id, change.before, returning)
    for row_id, text in texts.items():
        prose.edit(db, find(db, Prose, row_id), text=text)
    for row_id in old.keys() & new.keys() & here.keys():
        if old[row_id].title != new[row_id].title == here[row_id].title:
            prose.edit(db, find(db, Prose, row_id), title=old[row_id].title)
    details.take_back(db, proposal, change)
    reverting.revert(db, reverting.made_by(db, proposal, Intent))
    for row in reversed(change.after):
        if row.id not in old:
            _dissolve(db, project_id, row)


def _blocked_by(db: Db, missing: Prose) -> Conflict:
    if merged.of(db, missing):
        later = db.get(Proposal, db.get_one(Revision, prose.removed_at(db, missing)).proposal_id)
        if later and later.state is ProposalState.APPROVED:
            reason = f"“{missing.title}” has since been merged away. Undo that first."
            return Conflict(reason, Remedy("undo", later.noun, later.id))
    reason = f"“{missing.title}” has since been removed. Bring it back first, and then undo this."
    return Conflict(reason, Remedy("restore", missing.noun, missing.id))


def _texts(db: Db, change: NewOutline) -> tuple[dict[str, str], set[str]]:
    """The text for each scene that was cut or joined, with all that has been written since.

    With it come the rows that have nothing to give, as their words have gone back already.
    """
    now: dict[tuple[str, SceneSlice], str] = {}
    for row in change.after:
        if row.pieces:
            parts = seams.parted(row, find(db, Prose, row.id).text)
            for piece, part in zip(row.pieces, parts, strict=True):
                now[row.id, piece] = now.get((row.id, piece)) or part
    kept = {row.id for row in change.after}
    texts, emptied = {}, set(kept)
    for source_id, placed in change.pieces_by_source().items():
        source, given = find(db, Prose, source_id), []
        left = next((row.text for row in change.after if row.id == source_id), "")
        for piece, row in placed:
            part = now.pop((row.id, piece), "")
            if row.id != source_id:
                part = seams.unreturned(piece, part, left, source.text)
            if part:
                emptied.discard(row.id)
            given.append((piece, part))
        # One that was merged away may have been brought back and written in.
        own = "" if source_id in kept else source.text
        texts[source_id] = PARAGRAPH_BREAK.join(filter(None, [seams.sewn(given), own]))
    return texts, emptied


def _dissolve(db: Db, project_id: str, row: Row) -> None:
    """Take out a row that the approval made. One that now holds new scenes stays, for them."""
    record = find(db, Prose, row.id)
    if any(other.parent_id == row.id for other in rows.current(db, project_id)):
        prose.edit(db, record, text="")
        return
    if row.pieces:
        details.hand_over(db, record, find(db, Prose, row.pieces[0].source_id))
    take_out(db, record)
    for intent in intents.of(db, project_id):
        if intent.from_id == row.id:
            revisions.revise(db, intent, from_id=row.pieces[0].source_id)
        if intent.until_id == row.id:
            revisions.revise(db, intent, until_id=row.pieces[-1].source_id)
