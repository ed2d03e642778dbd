"""Approving the filing of a note into a project."""

from app.store import notes
from app.store.database import Db, get
from app.store.tables import Note, Proposal


def apply(db: Db, proposal: Proposal, text: str) -> None:
    notes.edit(db, get(db, Note, proposal.note_id or ""), project_id=proposal.project_id)
