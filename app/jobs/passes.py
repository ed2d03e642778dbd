"""The jobs of the passes whose findings `store.findings` keeps."""

from dataclasses import dataclass

from sqlmodel import col, select

from app.core.errors import Invalid
from app.core.words import HAVE_CONSEQUENCES, BookPass, JobState
from app.jobs import records
from app.store import coverage, findings
from app.store.database import Db, get
from app.store.tables import Intent, Job, Project, Proposal, Prose


def start_continuity(db: Db, subject: Project | Prose) -> Job:
    if isinstance(subject, Project):
        return _start(db, BookPass.CONTINUITY, subject.id, None)
    return _start(db, BookPass.CONTINUITY, subject.project_id, subject.id)


def start_consequences(db: Db, subject: Intent | Proposal) -> Job:
    project = project_of(db, subject)
    return records.enqueue(
        db, BookPass.CONSEQUENCES, project.id, subject.id, wording=wording(subject)
    )


def start_argument(db: Db, project: Project) -> Job:
    return _start(db, BookPass.ARGUMENT, project.id, None)


def project_of(db: Db, subject: Intent | Proposal) -> Project:
    """The project in which a change has consequences."""
    if isinstance(subject, Proposal) and subject.kind not in HAVE_CONSEQUENCES:
        raise Invalid("Only an intent, a decision or an outline can break the manuscript.")
    return get(db, Project, subject.project_id or "")


def _start(db: Db, kind: BookPass, project_id: str, subject_id: str | None) -> Job:
    return records.enqueue(db, kind, get(db, Project, project_id).id, subject_id)


def wording(subject: Intent | Proposal) -> str:
    return subject.text if isinstance(subject, Intent) else subject.wording


def latest(db: Db, kind: BookPass, project_id: str, subject_id: str | None = None) -> Job | None:
    """With no subject, the last pass over the whole manuscript."""
    query = select(Job).filter_by(kind=kind, project_id=project_id, subject_id=subject_id)
    return db.exec(query.order_by(col(Job.created).desc()).limit(1)).first()


def is_current(db: Db, job: Job | None) -> bool:
    """Whether it reached its end, and the manuscript is still as it was."""
    if job is None or job.state is not JobState.DONE:
        return False
    return not coverage.has_changed(db, job.project_id or "", job.created)


@dataclass(frozen=True)
class TracedChange:
    """An intent or a proposal whose consequences the writer has asked for."""

    subject: Intent | Proposal
    job: Job
    """The latest."""
    open: int
    """How many are not ticked off."""


def changes(db: Db, project_id: str) -> list[TracedChange]:
    """Latest first."""
    open_counts = findings.open_consequences(db, project_id)
    found = []
    for list_id, job in _latest_by_list(db, project_id).items():
        subject = db.get(Intent, job.subject_id) or db.get(Proposal, job.subject_id)
        if subject and not (isinstance(subject, Intent) and subject.removed):
            found.append(TracedChange(subject, job, open_counts.get(list_id, 0)))
    return found


def latest_consequences(db: Db, subject: Intent | Proposal) -> Job | None:
    return _latest_by_list(db, subject.project_id or "").get(findings.list_id(db, subject.id))


def _latest_by_list(db: Db, project_id: str) -> dict[str, Job]:
    query = select(Job).filter_by(kind=BookPass.CONSEQUENCES, project_id=project_id)
    found: dict[str, Job] = {}
    for job in db.exec(query.order_by(col(Job.created).desc())).all():
        found.setdefault(findings.list_id(db, job.subject_id or ""), job)
    return found
