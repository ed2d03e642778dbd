"""The four moves, and the jobs that run them."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel

from app.core.words import JobState, Phase
from app.jobs import checking, distilling, interrogating, proposing, records
from app.jobs.prefetch import Expected
from app.jobs.propose import filing as filing_job
from app.jobs.services import Services
from app.store import sessions
from app.store.database import get
from app.store.tables import Job, Note, Project, Prose
from app.web.bodies import TextBody
from app.web.depends import ChangeCount, ReadOnlyDb, TheServices, Write

router = APIRouter()


class JobView(BaseModel):
    id: str
    kind: str
    subject_id: str | None
    state: JobState
    phase: Phase | None
    paused: bool
    progress: float | None
    seconds_left: int | None
    text: str
    result: dict[str, Any] | None
    error: str | None
    model: str | None
    pulse: int


class NewTurn(TextBody):
    as_an_idea: bool = False
    """Question it, even if it reads as a request."""


def view(job: Job, services: Services, pulse: int = 0) -> JobView:
    run = services.runner.running.get(job.id)
    phase = run.phase if run else Phase.WRITING  # With no run left, it has only just finished.
    is_running = job.state is JobState.RUNNING
    return JobView(
        **job.model_dump(include={"id", "kind", "subject_id", "state", "result", "error", "model"}),
        phase=phase if is_running else None,
        paused=bool(run and is_running and run.is_paused),
        progress=run.fraction if run and is_running else None,
        seconds_left=run.seconds_left if run and is_running else None,
        text=job.said,
        pulse=pulse,
    )


@router.post("/sessions/{id}/interrogate", status_code=202)
def interrogate(id: str, body: NewTurn, write: Write, services: TheServices) -> JobView:
    text, as_an_idea = body.text, body.as_an_idea
    job = write(
        lambda db: interrogating.start(db, sessions.usable(db, id), text, as_an_idea=as_an_idea)
    )
    services.prefetcher.expect(Expected(job.project_id or "", id))
    return view(job, services)


@router.post("/sessions/{id}/distill", status_code=202)
def distill(id: str, write: Write, services: TheServices) -> JobView:
    return view(write(lambda db: distilling.start(db, sessions.usable(db, id))), services)


@router.post("/sessions/{id}/propose", status_code=202)
def propose(id: str, body: TextBody, write: Write, services: TheServices) -> JobView:
    return view(write(lambda db: proposing.start(db, sessions.usable(db, id), body.text)), services)


@router.post("/notes/{id}/propose", status_code=202)
def propose_filing(id: str, write: Write, services: TheServices) -> JobView:
    return view(write(lambda db: filing_job.start(db, get(db, Note, id))), services)


@router.post("/prose/{id}/check", status_code=202)
def check_prose(id: str, write: Write, services: TheServices) -> JobView:
    return view(write(lambda db: checking.start(db, get(db, Prose, id).project_id, id)), services)


@router.post("/projects/{id}/check", status_code=202)
def check_manuscript(id: str, write: Write, services: TheServices) -> JobView:
    return view(write(lambda db: checking.start(db, get(db, Project, id).id)), services)


@router.get("/jobs/{id}")
def read_job(id: str, pulse: ChangeCount, db: ReadOnlyDb, services: TheServices) -> JobView:
    return view(get(db, Job, id), services, pulse)


@router.post("/jobs/{id}/cancel")
def cancel_job(id: str, services: TheServices) -> JobView:
    return view(services.runner.cancel(id), services)


@router.post("/jobs/{id}/retry", status_code=202)
def retry_job(id: str, write: Write, services: TheServices) -> JobView:
    return view(write(lambda db: records.retry(db, get(db, Job, id))), services)
