"""Tasks: those of every project, those of one, and one task."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from app.store import projects, tasks
from app.store.database import get
from app.store.outline import Outline
from app.store.tables import Project
from app.store.tasks import Task
from app.web.depends import Write
from app.web.page import Field, Page
from app.web.paging import Paging, Skip

router = APIRouter()

_AT_ONCE = 50
_DONE_SHOWN = 5
Day = Annotated[date | None, Form()]


def _show(page: Page, project: Project | None, done: bool, skip: int) -> Response:
    db, home = page.db, project.id if project else None
    paging = Paging(tasks.count(db, home, done=done), _AT_ONCE, skip)
    return page.show(
        "tasks.html",
        project,
        done=done,
        tasks=tasks.listed(db, home, _AT_ONCE, paging.skip, done=done),
        paging=paging,
        lately=[] if done else tasks.listed(db, home, _DONE_SHOWN, done=True),
        projects=projects.every(db),
    )


@router.get("/tasks")
def show_all_tasks(page: Page, done: bool = False, skip: Skip = 0) -> Response:
    return _show(page, None, done, skip)


@router.get("/projects/{id}/tasks")
def show_tasks(id: str, page: Page, done: bool = False, skip: Skip = 0) -> Response:
    return _show(page, get(page.db, Project, id), done, skip)


@router.post("/tasks")
def add_task_to_any(
    page: Page, write: Write, project_id: Field = "", text: Field = "", due: Day = None
) -> Response:
    return add_task(project_id, page, write, text, due)


@router.post("/projects/{id}/tasks")
def add_task(
    id: str, page: Page, write: Write, text: Field = "", due: Day = None, prose_id: Field = ""
) -> Response:
    write(lambda db: tasks.start(db, id, text, due=due, prose_id=prose_id))
    return page.stay()


@router.get("/tasks/{id}")
def show_task(id: str, page: Page) -> Response:
    db, task = page.db, get(page.db, Task, id)
    project, outline = get(db, Project, task.project_id), Outline.of(db, task.project_id)
    return page.show("task.html", project, task=task, outline=outline)


@router.post("/tasks/{id}")
def edit_task(
    id: str,
    page: Page,
    write: Write,
    revision: Annotated[int | None, Form()] = None,
    text: Field = "",
    due: Day = None,
    prose_id: Field = "",
) -> Response:
    changes = tasks.Changes(text=text, due=due, prose_id=prose_id)
    write(lambda db: tasks.edit(db, get(db, Task, id), base=revision, **changes))
    return page.stay()


@router.post("/tasks/{id}/tick")
def tick(id: str, page: Page, write: Write, ticked: Annotated[bool, Form()] = True) -> Response:
    write(lambda db: tasks.edit(db, get(db, Task, id), done=ticked))
    return page.stay()


@router.post("/tasks/{id}/trash")
def trash(id: str, page: Page, write: Write) -> Response:
    task = write(lambda db: tasks.trash(db, get(db, Task, id)))
    return page.go(f"/projects/{task.project_id}/tasks")
