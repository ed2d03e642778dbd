"""Asking for a new outline."""

from fastapi import APIRouter

from app.jobs.propose import outline
from app.store.database import get
from app.store.tables import Project
from app.web.api.jobs import JobView, view
from app.web.bodies import TextBody
from app.web.depends import TheServices, Write

router = APIRouter()


@router.post("/projects/{id}/restructure", status_code=202)
def restructure(id: str, body: TextBody, write: Write, services: TheServices) -> JobView:
    return view(write(lambda db: outline.start(db, get(db, Project, id), body.text)), services)
