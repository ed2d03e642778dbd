"""What the writer means to do."""

from datetime import date
from typing import TypedDict, Unpack

from sqlmodel import Field, col, select

from app.core import limits
from app.store import revisions
from app.store.citations import scene_within
from app.store.database import Db, get
from app.store.tables import Canon, Project


class Task(Canon, table=True):
    noun = "task"

    project_id: str = Field(foreign_key="project.id", index=True)
    text: str
    due: date | None = None
    done: bool = False
    prose_id: str | None = Field(default=None, foreign_key="prose.id")


def start(
    db: Db,
    project_id: str,
    text: str,
    *,
    due: date | None = None,
    done: bool = False,
    prose_id: str | None = None,
) -> Task:
    get(db, Project, project_id)
    scene_id = scene_within(db, project_id, prose_id)
    task = Task(project_id=project_id, text=_text(text), due=due, done=done, prose_id=scene_id)
    return revisions.create(db, task)


class Changes(TypedDict, total=False):
    """None takes the date or the scene away."""

    text: str
    due: date | None
    done: bool
    prose_id: str | None


def edit(db: Db, task: Task, *, base: int | None = None, **changes: Unpack[Changes]) -> Task:
    if "text" in changes:
        changes["text"] = _text(changes["text"])
    if "prose_id" in changes:
        changes["prose_id"] = scene_within(db, task.project_id, changes["prose_id"])
    return revisions.revise(db, task, base=base, **changes)


def trash(db: Db, task: Task) -> Task:
    return revisions.revise(db, task, removed=True)


def of(
    db: Db,
    project_id: str | None = None,
    *,
    done: bool | None = None,
    most: int | None = None,
    skip: int = 0,
) -> list[Task]:
    """In one project or in all. Open ones by date and then by age, or done ones latest first."""
    query = select(Task).join(Project).where(~col(Task.removed), ~col(Project.removed))
    if project_id:
        query = query.where(Task.project_id == project_id)
    if done is not None:
        query = query.where(Task.done == done)
    if done:
        query = query.order_by(col(Task.clock).desc())
    else:
        query = query.order_by(col(Task.done), col(Task.due).asc().nulls_last(), col(Task.created))
    return list(db.exec(query.offset(skip).limit(most)))


def _text(text: str) -> str:
    return limits.checked(text, "A task", limits.NOTE).strip()
