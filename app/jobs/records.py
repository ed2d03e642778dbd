"""Jobs as the database holds them."""

from sqlmodel import col, func, select

from app.core import limits
from app.core.errors import Conflict, TooMuch
from app.core.words import JobState
from app.proposals import tool
from app.store.database import Db, add
from app.store.tables import Job, Note

_LIVE = col(Job.state).in_([JobState.QUEUED, JobState.RUNNING])
_MOST_ATTEMPTS = 2


def enqueue(
    db: Db, kind: str, project_id: str | None, subject_id: str | None, **request: object
) -> Job:
    """Queue a job, unless the very same one is already waiting to start."""
    waiting = select(Job).where(Job.state == JobState.QUEUED, Job.subject_id == subject_id)
    for job in db.exec(waiting):
        if (job.kind, job.project_id, job.request) == (kind, project_id, request):
            return job
    _require_room(db)
    return add(db, Job(kind=kind, project_id=project_id, subject_id=subject_id, request=request))


def _require_room(db: Db) -> None:
    if db.exec(select(func.count()).where(_LIVE)).one() >= limits.QUEUED_JOBS:
        raise TooMuch(f"{limits.QUEUED_JOBS} jobs are already waiting. Let some finish first.")


def has_spare_room(db: Db) -> bool:
    """A job that nobody asked for never takes the queue's room from those that are."""
    return db.exec(select(func.count()).where(_LIVE)).one() < limits.QUEUED_JOBS * 3 // 4


def retry(db: Db, job: Job) -> Job:
    if job.kind == tool.JOB:
        raise Conflict("A call is never retried. Ask for it again, and approve that.")
    if job.state is JobState.DONE or job.said:
        raise Conflict("That has already been answered.")
    if not job.live:
        _require_room(db)
        job.state, job.error, job.attempts = JobState.QUEUED, None, 0
        job.request = job.request | {"retries": job.request.get("retries", 0) + 1}
    return job


def cancel(job: Job) -> Job:
    if job.live:
        job.state = JobState.CANCELLED
    return job


def requeue(job: Job) -> None:
    if job.live:
        job.state, job.attempts = JobState.QUEUED, 0


def recover(db: Db) -> None:
    """Start again what a stop cut short, unless it keeps stopping without making headway.

    Words already shown are never replaced by others.
    """
    for job in db.exec(select(Job).where(Job.state == JobState.RUNNING)):
        if job.said or job.attempts >= _MOST_ATTEMPTS:
            job.state, job.error = JobState.FAILED, "mentat was stopped before this finished."
        else:
            job.state = JobState.QUEUED


def live(db: Db) -> list[Job]:
    """Oldest first, less any whose end is not on the disk yet."""
    return [job for job in db.exec(select(Job).where(_LIVE).order_by(col(Job.created))) if job.live]


def about(db: Db, subject_id: str, kind: str | None = None) -> list[Job]:
    """Oldest first."""
    query = select(Job).where(Job.subject_id == subject_id).order_by(col(Job.created))
    return list(db.exec(query.where(Job.kind == kind) if kind else query))


def about_the_inbox(db: Db) -> list[Job]:
    """Oldest first."""
    inbox = select(Note.id).where(col(Note.project_id).is_(None), ~col(Note.removed))
    query = select(Job).where(col(Job.subject_id).in_(inbox))
    return list(db.exec(query.order_by(col(Job.created))))


def latest(db: Db, kind: str, project_id: str | None = None) -> Job | None:
    query = select(Job).where(Job.kind == kind, Job.project_id == project_id)
    return db.exec(query.order_by(col(Job.created).desc()).limit(1)).first()
