"""The full-text index, kept up to date in the transaction of each change."""

from typing import TypeAlias, cast

import sqlalchemy as sa
from sqlalchemy.orm.attributes import get_history
from sqlmodel import Field, SQLModel, select

from app.core.folding import EDITION, fold
from app.store.bible import BibleEntry, Fact
from app.store.database import Db
from app.store.tables import Canon, Comment, Intent, Note, Project, Prose, Session, Turn
from app.store.tasks import Task

Searched: TypeAlias = Project | Note | Intent | Prose | BibleEntry | Fact | Task | Comment | Turn

TABLES: dict[str, type[Searched]] = {
    Project.noun: Project,
    Note.noun: Note,
    Intent.noun: Intent,
    Prose.noun: Prose,
    BibleEntry.noun: BibleEntry,
    Fact.noun: Fact,
    Task.noun: Task,
    Comment.noun: Comment,
    Session.noun: Turn,
}
"""By the kind of hit."""


class Indexed(SQLModel, table=True):
    """What each row of the FTS5 table `search` stands for. That holds only folded words."""

    # Some versions of FTS5 lose count of a row number that is used twice in one transaction.
    __table_args__ = ({"sqlite_autoincrement": True},)

    row: int = Field(default=None, primary_key=True)
    record_id: str = Field(unique=True)
    kind: str
    target_id: str
    """What a hit opens: the record itself, a turn's session or a fact's entry."""
    project_id: str | None


@sa.event.listens_for(sa.orm.Session, "after_flush")
def _keep_up(db: sa.orm.Session, _: object) -> None:
    for record in (*db.new, *db.dirty):
        if isinstance(record, Searched):
            _index(db.connection(), record)
        elif isinstance(record, Session) and get_history(record, "project_id").deleted:
            db.connection().exec_driver_sql(
                "UPDATE indexed SET project_id = ? WHERE target_id = ?",
                (record.project_id, record.id),
            )


def _index(sql: sa.Connection, record: Searched) -> None:
    gone = sql.exec_driver_sql(
        "DELETE FROM indexed WHERE record_id = ? RETURNING row", (record.id,)
    )
    for (row,) in gone.all():
        sql.exec_driver_sql("DELETE FROM search WHERE rowid = ?", (row,))
    if isinstance(record, Canon) and record.removed:
        return
    if isinstance(record, Turn):
        owner = sql.exec_driver_sql(
            "SELECT project_id FROM session WHERE id = ?", (record.session_id,)
        )
        place = (Session.noun, record.session_id, owner.scalar())
    elif isinstance(record, Fact):
        owner = sql.exec_driver_sql(
            "SELECT project_id FROM bibleentry WHERE id = ?", (record.entry_id,)
        )
        place = (Fact.noun, record.entry_id, owner.scalar())
    else:
        place = (
            record.noun,
            record.id,
            record.id if isinstance(record, Project) else record.project_id,
        )
    added = sql.exec_driver_sql(
        "INSERT INTO indexed (record_id, kind, target_id, project_id) VALUES (?, ?, ?, ?)",
        (record.id, *place),
    )
    title, text = fold(getattr(record, "title", "")), fold(text_of(record))
    sql.exec_driver_sql(
        "INSERT INTO search (rowid, title, text) VALUES (?, ?, ?)", (added.lastrowid, title, text)
    )


def text_of(record: Searched) -> str:
    """All of it that is searched, but its title."""
    if isinstance(record, Prose) and record.synopsis:
        return f"{record.text}\n\n{record.synopsis}".lstrip()
    return getattr(record, "text", "")


def renew(db: Db) -> None:
    """Index everything again, if that was last done with another way of folding words."""
    mark = f"edition {EDITION}"
    if db.exec(select(Indexed).where(Indexed.record_id == mark)).first():
        return
    sql = db.connection()
    sql.exec_driver_sql("DELETE FROM indexed")
    sql.exec_driver_sql("DELETE FROM search")
    for table in TABLES.values():
        for record in db.scalars(sa.select(table).execution_options(yield_per=50)):
            _index(sql, cast(Searched, record))
    db.add(Indexed(record_id=mark, kind="edition", target_id="", project_id=None))


def compact(db: sa.orm.Session) -> None:
    """Drop the text of records that are gone, and the words that FTS5 only marks as deleted."""
    sql = db.connection()
    sql.exec_driver_sql("DELETE FROM search WHERE rowid NOT IN (SELECT row FROM indexed)")
    sql.exec_driver_sql("INSERT INTO search (search) VALUES ('rebuild')")
