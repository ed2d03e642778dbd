"""The one way that canon changes: every change is a numbered revision, and is kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any, TypeVar

import sqlalchemy as sa
from sqlmodel import col, func, select

from app.core.errors import Conflict, NotFound
from app.store import packing
from app.store.database import Db, find
from app.store.tables import Canon, Prose, Revision, table_named

C = TypeVar("C", bound=Canon)

_BOOKKEEPING = {"id", "created", "revision"}


def state_of(record: Canon) -> dict[str, Any]:
    return record.model_dump(mode="json", exclude=_BOOKKEEPING)


def create(db: Db, record: C) -> C:
    """Keep the record as it now stands, as its next revision."""
    revision = Revision(
        table=type(record).__name__,
        record_id=record.id,
        number=record.revision + 1,
        proposal_id=db.info.get("proposal_id"),
        state=state_of(record),
    )
    if isinstance(record, Prose) and record.revision:
        # First, so that the new revision takes the pages that the old one gives up.
        packing.pack(db, revision)
    db.add(revision)
    db.flush()
    record.revision, record.clock = revision.number, revision.clock
    db.add(record)
    db.flush()
    return record


def revise(db: Db, record: C, *, base: int | None = None, **changes: object) -> C:
    """Change some fields. `base` is the revision that the writer was looking at."""
    if base is not None and base != record.revision:
        raise Conflict(
            f"This {record.noun} was changed somewhere else after you opened it, "
            "so nothing was overwritten."
        )
    if all(getattr(record, name) == value for name, value in changes.items()):
        return record
    record.sqlmodel_update(changes)
    return create(db, record)


@contextmanager
def on_behalf_of(db: Db, proposal_id: str) -> Iterator[list[int]]:
    """Mark the block's revisions as an approved proposal's. The list fills with their clocks."""
    made: list[int] = []
    start = clock(db)
    db.info["proposal_id"] = proposal_id
    yield made
    del db.info["proposal_id"]
    made += db.exec(select(Revision.clock).where(Revision.clock > start))


def was_undone(table: type[Canon]) -> sa.ColumnElement[bool]:
    """Whether a row was removed by undoing a proposal, and not by the writer's own hand."""
    by_a_proposal = sa.exists().where(
        col(Revision.clock) == table.clock, col(Revision.proposal_id).is_not(None)
    )
    return col(table.removed) & by_a_proposal.correlate(table)


def clock(db: Db) -> int:
    return db.exec(select(func.max(Revision.clock))).one() or 0


def history(db: Db, record_id: str) -> list[Revision]:
    """Newest first."""
    return list(newest_first(db, record_id))


def newest_first(db: Db, record_id: str) -> Iterator[Revision]:
    """Each is unpacked only when it is reached: a long scene has thousands."""
    query = select(Revision).where(Revision.record_id == record_id)
    return packing.unpacked(db.exec(query.order_by(col(Revision.number).desc())))


def wordings(db: Db, record_id: str) -> list[Revision]:
    """The revisions at which the text changed, newest first."""
    runs = groupby(reversed(history(db, record_id)), key=lambda revision: revision.state["text"])
    return [next(run) for _, run in runs][::-1]


def numbered(db: Db, record_id: str, number: int) -> Revision:
    query = select(Revision).where(Revision.record_id == record_id, Revision.number == number)
    revision = db.exec(query).first()
    if revision is None:
        raise NotFound("There is no such revision.")
    return packing.whole(db, revision)


def at(db: Db, record_id: str, when: int) -> Revision | None:
    """The revision that stood at a clock, if the record existed."""
    query = select(Revision).where(Revision.record_id == record_id, Revision.clock <= when)
    revision = db.exec(query.order_by(col(Revision.number).desc()).limit(1)).first()
    return revision and packing.whole(db, revision)


def record_of(db: Db, revision: Revision) -> Canon:
    record = find(db, table_named(revision.table), revision.record_id)
    assert isinstance(record, Canon)
    return record


def as_of(db: Db, record: C, when: int) -> C | None:
    """A detached copy of the record as it stood at a clock, if it existed."""
    if record.clock <= when:
        return record
    revision = at(db, record.id, when)
    if revision is None:
        return None
    kept = {"id": record.id, "created": record.created, "clock": revision.clock}
    return type(record).model_validate(revision.state | kept)


def restore(db: Db, record: C, state: dict[str, Any]) -> C:
    """Give fields the values that an earlier revision's state holds, as a new revision."""
    typed = type(record).model_validate(state_of(record) | state)
    return revise(db, record, **{field: getattr(typed, field) for field in state})
