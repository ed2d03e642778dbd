"""What the writer has thrown away."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeAlias, cast, get_args

import sqlalchemy as sa
from sqlalchemy.orm import aliased
from sqlmodel import col, select

from app.core.errors import NotFound
from app.core.text import excerpt
from app.store import autosave, bible, merged, prose, revisions
from app.store.bible import BibleEntry, Fact
from app.store.database import Db, find
from app.store.tables import Comment, Intent, Note, Project, Prose, Revision
from app.store.tasks import Task

Trashable: TypeAlias = Note | Project | Prose | BibleEntry | Fact | Task | Comment


@dataclass(frozen=True)
class Discard:
    id: str
    kind: str
    text: str
    """A title, or a note's first words."""
    project: str | None
    discarded: datetime


def _selections(db: Db) -> Iterator[sa.Select[Any]]:
    def removed(table: type[Trashable], kind: Any, text: Any, home: Any) -> Any:
        return sa.select(
            col(table.id).label("id"),
            sa.cast(kind, sa.String).label("kind"),
            text.label("text"),
            home.label("project_id"),
            (prose.removal_clock(Prose) if table is Prose else col(table.clock)).label("clock"),
        ).where(col(table.removed))

    parent = aliased(Prose)
    went_with_parent = sa.exists().where(
        col(parent.id) == Prose.parent_id,
        col(parent.removed),
        prose.removal_clock(parent) < prose.removal_clock(Prose),
    )
    yield removed(Prose, Prose.kind, Prose.title, Prose.project_id).where(
        ~went_with_parent, col(Prose.id).not_in(_merged_away(db))
    )
    yield removed(Note, "note", sa.func.substr(Note.text, 1, 1000), Note.project_id)
    yield removed(Project, "project", Project.title, sa.null())
    yield removed(Task, "task", sa.func.substr(Task.text, 1, 1000), Task.project_id)
    yield removed(Comment, "comment", sa.func.substr(Comment.text, 1, 1000), Comment.project_id)
    entries = removed(BibleEntry, "entry", BibleEntry.name, BibleEntry.project_id)
    yield entries.where(~revisions.was_undone(BibleEntry))
    facts = removed(Fact, "fact", Fact.text, BibleEntry.project_id)
    yield facts.where(Fact.entry_id == BibleEntry.id, ~revisions.was_undone(Fact))


def contents(db: Db, most: int | None = None, skip: int = 0) -> list[Discard]:
    """Latest first. A chapter stands for the scenes that went with it."""
    every = sa.union_all(*_selections(db)).subquery()
    query = (
        sa.select(every.c.id, every.c.kind, every.c.text, col(Project.title), col(Revision.created))
        .select_from(every)
        .join(Revision, col(Revision.clock) == every.c.clock)
        .outerjoin(Project, col(Project.id) == every.c.project_id)
        .order_by(every.c.clock.desc())
    )
    return [
        Discard(row.id, row.kind, excerpt(row.text, 200), row.title, row.created)
        for row in db.connection().execute(query.offset(skip).limit(most))
    ]


def _merged_away(db: Db) -> set[str]:
    """Such prose is nobody's loss, unless it has past words or comments that nothing leads to."""
    commented = select(Comment.prose_id).where(~col(Comment.removed)).distinct()
    waiting = {*autosave.contested(db), *db.exec(commented)}
    return {
        one.prose.id
        for one in merged.every(db)
        if one.into or not (one.last.state["words"] or one.prose.id in waiting)
    }


def unlisted(db: Db) -> set[str]:
    """The ids of what is removed but not in the trash: merged prose, and what was undone."""
    return {
        *_merged_away(db),
        *db.exec(select(Intent.id).where(col(Intent.removed))),
        *db.exec(select(Fact.id).where(revisions.was_undone(Fact))),
    }


def typed_into(db: Db) -> dict[str, list[autosave.KeptAside]]:
    """The texts that reached prose in the trash, by the id of the entry that stands for it."""
    found: dict[str, list[autosave.KeptAside]] = {}
    for offer in autosave.offers(db):
        entry = offer.home
        while entry.removed and entry.parent_id:
            parent = find(db, Prose, entry.parent_id)
            if not parent.removed or entry not in prose.trashed_with(db, parent):
                break
            entry = parent
        if entry.removed:
            found.setdefault(entry.id, []).append(offer)
    return found


def restore(db: Db, record_id: str) -> Trashable:
    """Bring something back, and whatever holds it if that is in the trash too."""
    found = (db.get(table, record_id) for table in get_args(Trashable))
    record = cast(Trashable | None, next(filter(None, found), None))
    if record is None:
        raise NotFound("There is no such thing in the trash.")
    if isinstance(record, Fact):
        restore(db, record.entry_id)
    elif isinstance(record, Comment):
        restore(db, record.prose_id)
    elif not isinstance(record, Project) and record.project_id:
        restore(db, record.project_id)
    if isinstance(record, Prose):
        return prose.restore(db, record)
    if isinstance(record, BibleEntry):
        return bible.restore(db, record)
    revisions.revise(db, record, removed=False)
    return record
