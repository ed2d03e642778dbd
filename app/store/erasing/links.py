"""What hangs on what. It is read from the tables, so a new table is covered without a word here."""

import json
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import sqlalchemy as sa
from sqlmodel import SQLModel, select

from app.store.database import Db, R

_MENTIONS = {
    "dictation.project_id",
    "fact.ends_at_id",
    "fact.prose_id",
    "intent.from_id",
    "intent.note_id",
    "intent.supersedes_id",
    "intent.until_id",
    "prose.parent_id",
    "task.prose_id",
}
"""The row outlives what these name. Through any other `_id` it belongs to what is named."""
_KEPT = {"intent.proposal_id", "note.proposal_id", "revision.proposal_id", "receipt.record_id"}
"""These go on saying that something was approved, or that a request was already carried out."""


def among(column: Any, ids: Collection[str]) -> sa.ColumnElement[bool]:
    """`IN`, for more ids than SQLite takes parameters."""
    listed = sa.func.json_each(json.dumps(list(ids))).table_valued("value")
    return sa.type_coerce(column, sa.String).in_(sa.select(listed.c.value))


def records(db: Db, table: type[R], ids: Collection[str]) -> Sequence[R]:
    return db.exec(select(table).where(among(table.id, ids))).all()


def dependents(db: Db, ids: Collection[str]) -> set[str]:
    """The ids of the records that belong directly to these."""
    queries = (sa.select(table.c.id).where(goes) for table, goes in _rows(ids) if "id" in table.c)
    return {found for query in queries for found in db.connection().scalars(query)}


def delete(db: Db, ids: Collection[str]) -> None:
    """Remove these records and their rows, and leave nothing that points at one."""
    sql = db.connection()
    sql.exec_driver_sql("PRAGMA defer_foreign_keys = ON")
    for table, goes in _rows(ids):
        sql.execute(table.delete().where(goes))
    for table in SQLModel.metadata.tables.values():
        for column in table.c:
            if str(column) in _MENTIONS:
                sql.execute(table.update().where(among(column, ids)).values({column: None}))
    # Or going back to an earlier revision would point at them again.
    history = SQLModel.metadata.tables["revision"]
    for field in {"project_id", *(name.partition(".")[2] for name in _MENTIONS)}:
        unlinked = sa.func.json_set(history.c.state, f"$.{field}", None)
        linked = among(history.c.state[field].as_string(), ids)
        sql.execute(history.update().where(linked).values(state=unlinked))


def _rows(ids: Collection[str]) -> Iterator[tuple[sa.Table, sa.ColumnElement[bool]]]:
    """For each table, which of its rows are these records or belong to one."""
    for table in SQLModel.metadata.tables.values():
        links = (one for one in table.c if one.name == "id" or one.name.endswith("_id"))
        if owners := [one for one in links if str(one) not in _MENTIONS | _KEPT]:
            yield table, sa.or_(*(among(owner, ids) for owner in owners))
