"""Approving an intent, a decision or an open question."""

from dataclasses import asdict
from itertools import pairwise

from sqlmodel import col, select

from app.core.text import sentences
from app.core.words import EntryKind, NoteState
from app.proposals import reverting, scope
from app.store import intents, notes, revisions
from app.store.database import Db, find, get
from app.store.tables import Intent, Note, Proposal, Session


def commit_intent(db: Db, proposal: Proposal, text: str) -> None:
    # Inherited as it stands, even if one of its ends has since gone to the trash.
    inherited = {}
    if proposal.supersedes_id:
        old = intents.edit(db, get(db, Intent, proposal.supersedes_id), retired=True)
        inherited = asdict(intents.scope_of(old))
    if note := _source(db, proposal):
        notes.edit(db, note, state=NoteState.HARDENED)
    intent = intents.commit(
        db,
        proposal.home,
        text,
        note_id=note.id if note else None,
        supersedes_id=proposal.supersedes_id,
        proposal_id=proposal.id,
        **inherited,
    )
    scope.offer(db, intent)


def withdraw_intent(db: Db, proposal: Proposal) -> None:
    """A note stays hardened until the last intent that came of it is undone."""
    made = reverting.made_by(db, proposal)
    reverting.revert(db, (one for one in made if one.table != Note.__name__))
    [born] = (one for one in made if one.table == Intent.__name__ and one.number == 1)
    note_id = scope.offer(db, find(db, Intent, born.record_id)).note_id
    if note_id and not (note := find(db, Note, note_id)).removed:
        others = select(Intent.id).where(Intent.note_id == note.id, ~col(Intent.removed))
        if not db.exec(others).first():
            notes.edit(db, note, state=_before_approval(db, note))


def keep_as_note(db: Db, proposal: Proposal, text: str) -> None:
    kind = EntryKind(proposal.kind)
    state = NoteState.HARDENED if kind is EntryKind.DECISION else NoteState.RAW
    notes.throw(db, text, proposal.project_id, kind=kind, state=state, proposal_id=proposal.id)


def _source(db: Db, proposal: Proposal) -> Note | None:
    """The note whose idea it is: the one that it crystallizes, or else one that it quotes.

    A session settles other things than the idea that it began with, and may park that idea.
    """
    if proposal.note_id:
        return get(db, Note, proposal.note_id)
    note_id = proposal.session_id and find(db, Session, proposal.session_id).note_id
    note = find(db, Note, note_id) if note_id else None
    if note is None or note.removed or note.state is NoteState.NOT_YET:
        return None
    own = {" ".join(span.text.split()) for span in sentences(note.text)}
    quotes = (" ".join(span.text.split()) for one in proposal.evidence for span in sentences(one))
    return None if own.isdisjoint(quotes) else note


def _before_approval(db: Db, note: Note) -> NoteState | None:
    """The state that an approval hardened it from. None if its state is the writer's doing."""
    for later, earlier in pairwise(revisions.history(db, note.id)):
        if later.state["state"] != earlier.state["state"]:
            approved = later.proposal_id and later.state["state"] == NoteState.HARDENED
            return NoteState(earlier.state["state"]) if approved else None
    return None
