"""Sessions and their turns."""

from collections.abc import Sequence

import sqlalchemy as sa
from sqlmodel import col, func, select

from app.core import limits
from app.core.errors import Invalid
from app.core.text import excerpt
from app.core.words import CONCLUSIONS, EntryKind, NoteState, ProposalState, Role
from app.store import mentions, notes, revisions
from app.store.database import Db, add, get
from app.store.tables import Job, Note, Project, Proposal, Session, Turn, now


def start(db: Db, project_id: str, turns: Sequence[tuple[Role, str]] = ()) -> Session:
    session = add(db, Session(project_id=get(db, Project, project_id).id))
    _append(db, session, turns)
    return session


def usable(db: Db, session_id: str) -> Session:
    """A session whose project is not in the trash."""
    session = get(db, Session, session_id)
    get(db, Project, session.project_id)
    return session


def start_hardening(db: Db, note: Note) -> Session:
    """A note that is already being hardened goes on in the session that it has."""
    if note.project_id is None:
        raise Invalid("File this note into a project before questioning it.")
    if note.kind is EntryKind.CLIPPING:
        raise Invalid("That note is from the web. Throw your own idea, and pull it in with @.")
    get(db, Project, note.project_id)
    if note.state is NoteState.HARDENING and (session := latest(db, note.id)):
        _follow(db, note)
        session.ended = False
        return session
    notes.edit(db, note, state=NoteState.HARDENING)
    return add(db, Session(project_id=note.project_id, note_id=note.id))


@sa.event.listens_for(Db, "before_flush")
def _follow_moved_notes(db: Db, *_: object) -> None:
    """Here, because filing, sorting, undoing and importing all move notes."""
    for note in [record for record in db.dirty if isinstance(record, Note)]:
        if sa.orm.attributes.get_history(note, "project_id").has_changes():
            _follow(db, note)


def _follow(db: Db, note: Note) -> None:
    """A note's sessions belong to its project, with their jobs and waiting conclusions."""
    if note.project_id is None:
        return
    left = select(Session).where(Session.note_id == note.id, Session.project_id != note.project_id)
    for session in db.exec(left).all():
        session.project_id = note.project_id
        for job in db.exec(select(Job).where(Job.subject_id == session.id)):
            job.project_id = note.project_id
        for proposal in db.exec(select(Proposal).where(Proposal.session_id == session.id)):
            take_along(session, proposal)


def take_along(session: Session, proposal: Proposal) -> None:
    """Point a waiting conclusion at the session's project.

    One that only replaces an intent stays in the project that has the intent.
    """
    if (
        proposal.project_id != session.project_id
        and proposal.state is ProposalState.PENDING
        and proposal.kind in CONCLUSIONS
        and (proposal.note_id or not proposal.supersedes_id)
    ):
        proposal.project_id, proposal.supersedes_id = session.project_id, None
        proposal.conflicts = []
        proposal.bases = {key: n for key, n in proposal.bases.items() if key == proposal.note_id}


def say(db: Db, session: Session, text: str) -> Turn:
    """Store the writer's turn."""
    [turn] = _append(db, session, [(Role.WRITER, text)])
    turn.pulled = mentions.resolve(db, session.project_id, text)
    return turn


def _append(db: Db, session: Session, said: Sequence[tuple[Role, str]]) -> list[Turn]:
    # Positions go up by two, which keeps a place for the reply even if the writer speaks again.
    last = db.exec(select(func.max(Turn.position)).where(Turn.session_id == session.id)).one()
    clock = revisions.clock(db)
    turns = [
        Turn(
            session_id=session.id,
            position=(last or 0) + 2 * number,
            role=role,
            text=limits.checked(text, "A turn", limits.NOTE),
            clock=clock,
        )
        for number, (role, text) in enumerate(said, 1)
    ]
    if turns:
        session.title = session.title or excerpt(mentions.MENTION.sub(r"\1", turns[0].text))
        session.updated, session.ended = now(), False
    db.add_all(turns)
    db.flush()
    return turns


def reply(db: Db, to: Turn, text: str) -> Turn:
    """Store mentat's reply to a turn, or as much of it as there is so far."""
    position = to.position + 1
    query = select(Turn).where(Turn.session_id == to.session_id, Turn.position == position)
    turn = db.exec(query).first() or Turn(
        session_id=to.session_id, position=position, role=Role.READER, text=text, clock=to.clock
    )
    turn.text = text
    return add(db, turn)


def end(session: Session) -> Session:
    session.ended = True
    return session


def park(db: Db, session: Session) -> Session:
    """End a session with "not yet". Its opening idea becomes a note, if it was not one."""
    if session.note_id is None:
        opening = next((one for one in turns(db, session.id) if one.role is Role.WRITER), None)
        if opening is None:
            raise Invalid("There is no idea in this session to park yet.")
        session.note_id = notes.throw(db, opening.text, session.project_id).id
    notes.edit(db, get(db, Note, session.note_id), state=NoteState.NOT_YET)
    return end(session)


def turns(db: Db, session_id: str) -> list[Turn]:
    query = select(Turn).where(Turn.session_id == session_id)
    return list(db.exec(query.order_by(col(Turn.position))))


def of(db: Db, project_id: str) -> list[Session]:
    """Latest first."""
    query = select(Session).where(Session.project_id == project_id)
    return list(db.exec(query.order_by(col(Session.updated).desc())))


def latest(db: Db, note_id: str | None = None) -> Session | None:
    """The session last spoken in, of all or of those about one note."""
    query = select(Session).where(Session.note_id == note_id) if note_id else select(Session)
    return db.exec(query.order_by(col(Session.updated).desc()).limit(1)).first()
