"""Projects."""

from fastapi import APIRouter
from pydantic import BaseModel

from app.store import projects
from app.store.database import get
from app.store.tables import Project
from app.web.depends import ReadOnlyDb, Write

router = APIRouter()


class NewProject(BaseModel):
    title: str


class ProjectChange(BaseModel):
    title: str | None = None
    voice_card_id: str | None = None


@router.get("/projects")
def list_projects(db: ReadOnlyDb) -> list[Project]:
    return projects.every(db)


@router.post("/projects", status_code=201)
def start_project(body: NewProject, write: Write) -> Project:
    return write(lambda db: projects.start(db, body.title))


@router.get("/projects/{id}")
def read_project(id: str, db: ReadOnlyDb) -> Project:
    return get(db, Project, id)


@router.patch("/projects/{id}")
def edit_project(id: str, body: ProjectChange, write: Write) -> Project:
    return write(lambda db: projects.edit(db, get(db, Project, id), **body.model_dump()))
