"""Approving a merge of duplicate notes."""

from app.core.words import NoteState
from app.moves.changes import NoteMerge
from app.proposals.payloads import change_of
from app.store import notes, revisions
from app.store.database import Db, get
from app.store.tables import Note, Proposal

_FURTHEST_FIRST = (NoteState.HARDENED, NoteState.HARDENING, NoteState.NOT_YET, NoteState.RAW)


def apply(db: Db, proposal: Proposal, text: str) -> None:
    """The others go to the trash whole, so even an edited wording loses nothing for good."""
    kept, *others = group = [get(db, Note, one) for one in change_of(proposal, NoteMerge).note_ids]
    state = min((note.state for note in group), key=_FURTHEST_FIRST.index)
    notes.edit(db, kept, text=text, state=state, pinned=any(note.pinned for note in group))
    for note in others:
        revisions.revise(db, note, removed=True)
