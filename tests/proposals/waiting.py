"""Proposals in a whole mentat, made without a model."""

from sqlmodel import select

from app.core.words import JobState, ProposalKind
from app.jobs import conflict_recheck
from app.moves.results import Suggestion
from app.proposals import queue
from app.store.database import add, find
from app.store.tables import Canon, Job, Session

FIRE = "Mara never learns who set the fire."
KNOWS = "Mara learns who set the fire in the last chapter."


def clashing(monkeypatch):
    """Those two conflict, and nothing else does."""

    def conflicts(statement, entries, models, watch):
        return [entry for entry in entries if {statement, entry.text} == {FIRE, KNOWS}]

    monkeypatch.setattr(conflict_recheck, "conflicts", conflicts)


def submit(mentat, session, kind, text, *, evidence=(), conflicts=(), request=None, **fields):
    """The path of a proposal, as a job that has just read everything would leave it."""
    with mentat.services.store.write() as db:
        where = find(db, Session, session.split("/")[2])
        job = Job(
            kind="propose",
            project_id=where.project_id,
            subject_id=where.id,
            request=request or {"text": "", "want": "crystallize"},
            state=JobState.DONE,
        )
        records = (one for table in Canon.__subclasses__() for one in db.exec(select(table)))
        made = queue.submit(
            db,
            Suggestion(ProposalKind(kind), text, evidence, **fields),
            add(db, job),
            seen={one.id: one.revision for one in records},
            session_id=where.id,
            conflicts=conflicts,
        )
        job.result = queue.as_result([made])
        return f"/proposals/{made.id}"
