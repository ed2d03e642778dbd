"""Notes, in the inbox or in a project."""

from collections.abc import Collection

from sqlmodel import col, func, select

from app.core import limits
from app.core.words import EntryKind, NoteState
from app.store import revisions
from app.store.database import Db, get
from app.store.tables import Note, Project, Proposal


def _text(text: str) -> str:
    return limits.checked(text, "A note", limits.NOTE)


def throw(
    db: Db,
    text: str,
    project_id: str | None = None,
    *,
    kind: EntryKind = EntryKind.IDEA,
    state: NoteState = NoteState.RAW,
    proposal_id: str | None = None,
) -> Note:
    if project_id is not None:
        get(db, Project, project_id)
    note = Note(
        text=_text(text), project_id=project_id, kind=kind, state=state, proposal_id=proposal_id
    )
    return revisions.create(db, note)


def edit(
    db: Db,
    note: Note,
    *,
    base: int | None = None,
    text: str | None = None,
    state: NoteState | None = None,
    pinned: bool | None = None,
    project_id: str | None = None,
) -> Note:
    changes = {
        "text": None if text is None else _text(text),
        "state": state,
        "pinned": pinned,
        "project_id": None if project_id is None else get(db, Project, project_id).id,
    }
    given = {name: value for name, value in changes.items() if value is not None}
    return revisions.revise(db, note, base=base, **given)


def of(db: Db, project_id: str | None) -> list[Note]:
    """A project's notes, or with None the inbox, oldest first."""
    query = select(Note).where(Note.project_id == project_id, ~col(Note.removed))
    return list(db.exec(query.order_by(col(Note.created))))


def made_by(db: Db, proposal: Proposal) -> list[Note]:
    own = (Note.project_id == proposal.project_id, Note.proposal_id == proposal.id)
    return list(db.exec(select(Note).where(*own, ~col(Note.removed))))


def latest(
    db: Db,
    project_id: str | None,
    most: int,
    *,
    kind: EntryKind | None = None,
    state: NoteState | None = None,
    among: Collection[str] | None = None,
    skip: int = 0,
) -> list[Note]:
    """Pinned notes, then the newest."""
    query = select(Note).where(Note.project_id == project_id, ~col(Note.removed))
    if kind:
        query = query.where(Note.kind == kind)
    if state:
        query = query.where(Note.state == state)
    if among is not None:
        query = query.where(col(Note.id).in_(among))
    query = query.order_by(col(Note.pinned).desc(), col(Note.created).desc())
    return list(db.exec(query.offset(skip).limit(most)))


def count_by_state(db: Db, project_id: str) -> dict[NoteState, int]:
    query = select(Note.state, func.count()).where(
        Note.project_id == project_id, ~col(Note.removed)
    )
    counts = dict(db.exec(query.group_by(col(Note.state))).all())
    return {state: counts.get(state, 0) for state in NoteState}
