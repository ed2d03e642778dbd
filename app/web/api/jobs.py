"""The four moves, and the jobs that run them."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel

from app.core.words import JobState, Phase
from app.jobs import checking, distilling, interrogating, proposing, records
from app.jobs.ahead import Expected
from app.jobs.desk import Desk
from app.store import sessions
from app.store.database import get
from app.store.tables import Job, Note, Project, Prose
from app.web.bodies import Text
from app.web.depends import AfterPulse, Reading, TheDesk, Write

router = APIRouter()


class JobView(BaseModel):
    id: str
    kind: str
    subject_id: str | None
    state: JobState
    phase: Phase | None
    progress: float | None
    text: str
    result: dict[str, Any] | None
    error: str | None
    model: str | None
    pulse: int


class Said(Text):
    as_an_idea: bool = False
    """Question it, even if it reads as a request."""


def view(job: Job, desk: Desk, pulse: int = 0) -> JobView:
    run = desk.runner.running.get(job.id)
    phase = run.phase if run else Phase.WRITING  # With no run left, it has only just finished.
    is_running = job.state is JobState.RUNNING
    return JobView(
        **job.model_dump(include={"id", "kind", "subject_id", "state", "result", "error", "model"}),
        phase=phase if is_running else None,
        progress=run.fraction if run and is_running else None,
        text=job.said,
        pulse=pulse,
    )


@router.post("/sessions/{id}/interrogate", status_code=202)
def interrogate(id: str, body: Said, write: Write, desk: TheDesk) -> JobView:
    text, as_an_idea = body.text, body.as_an_idea
    job = write(
        lambda db: interrogating.start(db, sessions.usable(db, id), text, as_an_idea=as_an_idea)
    )
    desk.ahead.expect(Expected(job.project_id or "", id))
    return view(job, desk)


@router.post("/sessions/{id}/distill", status_code=202)
def distill(id: str, write: Write, desk: TheDesk) -> JobView:
    return view(write(lambda db: distilling.start(db, sessions.usable(db, id))), desk)


@router.post("/sessions/{id}/propose", status_code=202)
def propose(id: str, body: Text, write: Write, desk: TheDesk) -> JobView:
    return view(write(lambda db: proposing.start(db, sessions.usable(db, id), body.text)), desk)


@router.post("/notes/{id}/propose", status_code=202)
def propose_filing(id: str, write: Write, desk: TheDesk) -> JobView:
    return view(write(lambda db: proposing.start_filing(db, get(db, Note, id))), desk)


@router.post("/prose/{id}/check", status_code=202)
def check_prose(id: str, write: Write, desk: TheDesk) -> JobView:
    return view(write(lambda db: checking.start(db, get(db, Prose, id).project_id, id)), desk)


@router.post("/projects/{id}/check", status_code=202)
def check_manuscript(id: str, write: Write, desk: TheDesk) -> JobView:
    return view(write(lambda db: checking.start(db, get(db, Project, id).id)), desk)


@router.get("/jobs/{id}")
def read_job(id: str, pulse: AfterPulse, db: Reading, desk: TheDesk) -> JobView:
    return view(get(db, Job, id), desk, pulse)


@router.post("/jobs/{id}/cancel")
def cancel_job(id: str, desk: TheDesk) -> JobView:
    return view(desk.runner.cancel(id), desk)


@router.post("/jobs/{id}/retry", status_code=202)
def retry_job(id: str, write: Write, desk: TheDesk) -> JobView:
    return view(write(lambda db: records.retry(db, get(db, Job, id))), desk)
