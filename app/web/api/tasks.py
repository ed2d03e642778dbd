"""Tasks."""

from datetime import date
from typing import cast

from fastapi import APIRouter
from pydantic import BaseModel

from app.store import tasks
from app.store.database import get
from app.store.tables import Project
from app.store.tasks import Task
from app.web.bodies import TextBody
from app.web.depends import ReadOnlyDb, Write

router = APIRouter()


class NewTask(TextBody):
    due: date | None = None
    done: bool = False
    prose_id: str | None = None


class TaskEdit(BaseModel):
    """A field that is not sent keeps its value. Null takes the date or the scene away."""

    revision: int | None = None
    text: str = ""
    due: date | None = None
    done: bool = False
    prose_id: str | None = None


@router.get("/tasks")
def list_all_tasks(db: ReadOnlyDb, done: bool | None = None) -> list[Task]:
    return tasks.of(db, done=done)


@router.get("/projects/{id}/tasks")
def list_tasks(id: str, db: ReadOnlyDb, done: bool | None = None) -> list[Task]:
    return tasks.of(db, get(db, Project, id).id, done=done)


@router.post("/projects/{id}/tasks", status_code=201)
def add_task(id: str, body: NewTask, write: Write) -> Task:
    return write(lambda db: tasks.start(db, id, **body.model_dump()))


@router.get("/tasks/{id}")
def read_task(id: str, db: ReadOnlyDb) -> Task:
    return get(db, Task, id)


@router.patch("/tasks/{id}")
def edit_task(id: str, body: TaskEdit, write: Write) -> Task:
    changes = cast(tasks.Changes, body.model_dump(exclude_unset=True, exclude={"revision"}))
    return write(lambda db: tasks.edit(db, get(db, Task, id), base=body.revision, **changes))


@router.delete("/tasks/{id}")
def trash_task(id: str, write: Write) -> Task:
    return write(lambda db: tasks.trash(db, get(db, Task, id)))
