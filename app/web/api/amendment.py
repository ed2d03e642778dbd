"""Asking for amendments to a voice card."""

from fastapi import APIRouter

from app.jobs.propose import amendment
from app.store import cards
from app.store.database import get
from app.store.tables import Project
from app.web.api.jobs import JobView, view
from app.web.depends import TheServices, Write

router = APIRouter()


@router.post("/projects/{id}/voice/amend", status_code=202)
def amend_voice_card(id: str, write: Write, services: TheServices) -> JobView:
    job = write(lambda db: amendment.start(db, cards.of(db, get(db, Project, id))))
    return view(job, services)
