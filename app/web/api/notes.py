"""The inbox and notes."""

from fastapi import APIRouter

from app.core import note_syntax
from app.core.words import NoteState
from app.store import notes, revisions
from app.store.database import get
from app.store.tables import Note, Project
from app.web.bodies import EditBody, TextBody
from app.web.depends import ReadOnlyDb, ThrowsOnly, Write

router = APIRouter()


class NoteEdit(EditBody):
    state: NoteState | None = None
    pinned: bool | None = None
    project_id: str | None = None


def _throw(text: str, project_id: str | None, write: Write, is_blind: bool) -> Note:
    note = write(lambda db: notes.throw(db, text, project_id))
    as_thrown = Note(id=note.id, created=note.created, revision=1, text=text, project_id=project_id)
    return as_thrown if is_blind else note


@router.get("/inbox")
def list_inbox(db: ReadOnlyDb) -> list[Note]:
    return notes.of(db, None)


@router.post("/inbox", status_code=201)
def throw_into_inbox(body: TextBody, write: Write, is_blind: ThrowsOnly) -> Note:
    return _throw(body.text, None, write, is_blind)


@router.get("/projects/{id}/notes")
def list_notes(id: str, db: ReadOnlyDb, tag: str | None = None) -> list[Note]:
    every = notes.of(db, get(db, Project, id).id)
    return [one for one in every if not tag or tag.casefold() in note_syntax.tags(one.text)]


@router.post("/projects/{id}/notes", status_code=201)
def throw_into_project(id: str, body: TextBody, write: Write, is_blind: ThrowsOnly) -> Note:
    return _throw(body.text, id, write, is_blind)


@router.get("/notes/{id}")
def read_note(id: str, db: ReadOnlyDb) -> Note:
    return get(db, Note, id)


@router.patch("/notes/{id}")
def edit_note(id: str, body: NoteEdit, write: Write) -> Note:
    return write(lambda db: notes.edit(db, get(db, Note, id), **body.arguments()))


@router.delete("/notes/{id}")
def trash_note(id: str, write: Write) -> Note:
    return write(lambda db: revisions.revise(db, get(db, Note, id), removed=True))
