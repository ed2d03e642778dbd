"""Starting the passes whose findings `store.findings` keeps."""

from app.core.errors import Invalid
from app.core.words import BookPass, ProposalKind
from app.jobs import records
from app.store.database import Db, get
from app.store.tables import Intent, Job, Project, Proposal, Prose

HAVE_CONSEQUENCES = (ProposalKind.INTENT, ProposalKind.DECISION, ProposalKind.OUTLINE)


def start_continuity(db: Db, subject: Project | Prose) -> Job:
    if isinstance(subject, Project):
        return _start(db, BookPass.CONTINUITY, subject.id, None)
    return _start(db, BookPass.CONTINUITY, subject.project_id, subject.id)


def start_consequences(db: Db, subject: Intent | Proposal) -> Job:
    return _start(db, BookPass.CONSEQUENCES, project_of(db, subject).id, subject.id)


def start_argument(db: Db, project: Project) -> Job:
    return _start(db, BookPass.ARGUMENT, project.id, None)


def project_of(db: Db, subject: Intent | Proposal) -> Project:
    """The project in which a change has consequences."""
    if isinstance(subject, Proposal) and subject.kind not in HAVE_CONSEQUENCES:
        raise Invalid("Only an intent, a decision or an outline can break the manuscript.")
    return get(db, Project, subject.project_id or "")


def _start(db: Db, kind: BookPass, project_id: str, subject_id: str | None) -> Job:
    return records.enqueue(db, kind, get(db, Project, project_id).id, subject_id)
