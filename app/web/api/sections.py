"""Asking for an outline to be made from notes, or for a scene to be found for one note."""

from fastapi import APIRouter

from app.jobs.propose import sections
from app.store.database import get
from app.store.tables import Note, Project
from app.web.api.jobs import JobView, view
from app.web.depends import TheServices, Write

router = APIRouter()


@router.post("/projects/{id}/notes/outline", status_code=202)
def outline_notes(id: str, write: Write, services: TheServices) -> JobView:
    return view(write(lambda db: sections.start_outline(db, get(db, Project, id))), services)


@router.post("/notes/{id}/scene", status_code=202)
def place_note(id: str, write: Write, services: TheServices) -> JobView:
    return view(write(lambda db: sections.start_scene(db, get(db, Note, id))), services)
