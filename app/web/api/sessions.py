"""Sessions."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from app.core import limits
from app.core.words import Role
from app.jobs import interrogating
from app.jobs.prefetch import Expected
from app.store import sessions
from app.store.database import get
from app.store.tables import Note, Project, Session, Turn
from app.web.bodies import at_most
from app.web.depends import ReadOnlyDb, TheServices, Write

router = APIRouter()


class TurnView(BaseModel):
    role: Role
    text: str


class NewSession(BaseModel):
    turns: Annotated[list[TurnView], at_most(limits.TURNS_BROUGHT_IN, "turns")] = []


class Typing(BaseModel):
    session_id: str | None = None
    text: str = Field("", max_length=limits.NOTE)


@router.get("/projects/{id}/sessions")
def list_sessions(id: str, db: ReadOnlyDb) -> list[Session]:
    return sessions.of(db, get(db, Project, id).id)


@router.post("/projects/{id}/sessions", status_code=201)
def start_session(
    id: str, write: Write, services: TheServices, body: NewSession | None = None
) -> Session:
    turns = [(turn.role, turn.text) for turn in body.turns] if body else []
    session = write(lambda db: sessions.start(db, id, turns))
    services.prefetcher.expect(Expected(id, session.id))
    return session


@router.post("/notes/{id}/harden", status_code=201)
def harden_note(id: str, write: Write) -> Session:
    return write(lambda db: interrogating.harden(db, get(db, Note, id)))


@router.get("/sessions/{id}/turns")
def list_turns(id: str, db: ReadOnlyDb) -> list[Turn]:
    return sessions.turns(db, get(db, Session, id).id)


@router.post("/projects/{id}/typing", status_code=204)
def read_ahead(id: str, body: Typing, db: ReadOnlyDb, services: TheServices) -> None:
    """Say what the writer is about to send, so that the model can start reading. Stores nothing."""
    if body.session_id:
        id = get(db, Session, body.session_id).project_id
    services.prefetcher.expect(Expected(get(db, Project, id).id, body.session_id, body.text))
