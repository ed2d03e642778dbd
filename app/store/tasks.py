"""What the writer means to do."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple, TypedDict, Unpack

import sqlalchemy as sa
from sqlmodel import Field, col, func, select

from app.core import limits
from app.store import revisions
from app.store.database import Db, get
from app.store.prose import scene_within
from app.store.tables import Canon, Project, Prose


class Task(Canon, table=True):
    noun = "task"

    project_id: str = Field(foreign_key="project.id", index=True)
    text: str
    due: date | None = None
    done: bool = False
    prose_id: str | None = Field(default=None, foreign_key="prose.id")


class Listed(NamedTuple):
    """A task, with the titles of what it belongs to."""

    task: Task
    project: str
    scene: str | None


_ORDER = (
    sa.case((col(Task.done), Task.clock)).desc().nulls_first(),
    col(Task.due).asc().nulls_last(),
    col(Task.created),
)
"""Open tasks by date and then by age, and after them the done ones, latest first."""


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


def hand_over(db: Db, source: Prose, taker: Prose) -> None:
    """Those about one scene are now about the one that took its place."""
    for task in db.exec(select(Task).where(Task.prose_id == source.id, ~col(Task.removed))).all():
        revisions.revise(db, task, prose_id=taker.id)


def of(db: Db, project_id: str | None = None, *, done: bool | None = None) -> list[Task]:
    """In one project or in all."""
    query = select(Task).join(Project).where(*_among(project_id, done))
    return list(db.exec(query.order_by(*_ORDER)))


def listed(
    db: Db, project_id: str | None, most: int, skip: int = 0, *, done: bool = False
) -> list[Listed]:
    query = select(Task, Project.title, Prose.title).select_from(Task).join(Project)
    query = query.outerjoin(Prose, col(Prose.id) == Task.prose_id).where(*_among(project_id, done))
    return [Listed(*row) for row in db.exec(query.order_by(*_ORDER).offset(skip).limit(most))]


def count(db: Db, project_id: str | None, *, done: bool = False) -> int:
    query = select(func.count()).select_from(Task).join(Project)
    return db.exec(query.where(*_among(project_id, done))).one()


def _among(project_id: str | None, done: bool | None) -> Iterator[sa.ColumnElement[bool]]:
    yield ~col(Task.removed) & ~col(Project.removed)
    if project_id:
        yield col(Task.project_id) == project_id
    if done is not None:
        yield col(Task.done) == done


def _text(text: str) -> str:
    return limits.checked(text, "A task", limits.NOTE).strip()
