"""What a plain request to propose can ask for, asked for outright."""

from fastapi import APIRouter

from app.jobs import reshaping
from app.store import cards
from app.store.database import get
from app.store.tables import Project
from app.web.api.jobs import JobView, view
from app.web.bodies import TextBody
from app.web.depends import TheServices, Write

router = APIRouter()


@router.post("/projects/{id}/restructure", status_code=202)
def restructure(id: str, body: TextBody, write: Write, services: TheServices) -> JobView:
    return view(
        write(lambda db: reshaping.start_outline(db, get(db, Project, id), body.text)), services
    )


@router.post("/projects/{id}/notes/merge", status_code=202)
def merge_notes(id: str, write: Write, services: TheServices) -> JobView:
    return view(write(lambda db: reshaping.start_merging(db, get(db, Project, id))), services)


@router.post("/inbox/sort", status_code=202)
def sort_inbox(write: Write, services: TheServices) -> JobView:
    return view(write(reshaping.start_sorting), services)


@router.post("/projects/{id}/voice/amend", status_code=202)
def amend_voice_card(id: str, write: Write, services: TheServices) -> JobView:
    job = write(lambda db: reshaping.start_amending(db, cards.of(db, get(db, Project, id))))
    return view(job, services)
