"""Asking for duplicate notes to be merged."""

from fastapi import APIRouter

from app.jobs.propose import merge
from app.store.database import get
from app.store.tables import Project
from app.web.api.jobs import JobView, view
from app.web.depends import TheServices, Write

router = APIRouter()


@router.post("/projects/{id}/notes/merge", status_code=202)
def merge_notes(id: str, write: Write, services: TheServices) -> JobView:
    return view(write(lambda db: merge.start(db, get(db, Project, id))), services)
