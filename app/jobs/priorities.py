"""Each job's priority, which goes by its size as well as its kind, and the lane that it is in."""

from app.core.words import BookPass, Move, Request
from app.jobs import importing, proposing, transcribing
from app.jobs.propose import dictation
from app.jobs.run import Plan
from app.jobs.scheduler import Priority
from app.proposals import conflicting_intents, tool
from app.store import findings
from app.store.database import Db
from app.store.dictations import Dictation
from app.store.outline import Outline
from app.store.tables import Job, Session

MOST_SHORT_WORDS = 6000
MOST_SHORT_BYTES = 2**19
"""About a minute of a phone's recording."""


def plan(db: Db, job: Job) -> Plan:
    priority, want = _priority(db, job), job.request.get("want")
    if priority is Priority.LONG and job.kind != transcribing.FILE:
        subject = findings.list_id(db, job.subject_id or "")
        return Plan(priority, (job.kind, want, job.project_id, subject))
    # A session's jobs build on one another.
    return Plan(priority, "sessions" if _is_in_a_session(db, job) else (job.kind, want, priority))


def _priority(db: Db, job: Job) -> Priority:
    match job.kind:
        case Move.INTERROGATE | Move.DISTILL | transcribing.LIVE | importing.KIND | tool.JOB:
            return Priority.NOW
        case Move.PROPOSE if job.request.get("want") in proposing.LONG:
            return Priority.LONG
        case Move.PROPOSE:
            is_watched = _is_in_a_session(db, job) or job.request.get("want") == Request.OUTLINE
            return Priority.NOW if is_watched else Priority.SOON
        case conflicting_intents.JOB:
            holds_up_an_approval = job.subject_id is not None
            return Priority.NOW if holds_up_an_approval else Priority.SOON
        case dictation.KIND:
            return Priority.SOON
        case transcribing.FILE if _is_a_short_recording(db, job):
            return Priority.NOW
        case Move.CHECK | BookPass.CONTINUITY if _is_short_prose(db, job):
            return Priority.SOON
    return Priority.LONG


def _is_in_a_session(db: Db, job: Job) -> bool:
    return db.get(Session, job.subject_id or "") is not None


def _is_a_short_recording(db: Db, job: Job) -> bool:
    recording = db.get(Dictation, job.subject_id or "")
    return recording is None or (recording.size or 0) <= MOST_SHORT_BYTES


def _is_short_prose(db: Db, job: Job) -> bool:
    node = Outline.of(db, job.project_id or "").get(job.subject_id)
    return node is not None and node.words <= MOST_SHORT_WORDS
