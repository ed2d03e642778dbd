"""Keeps every stored anchor on its words, in the transaction that edits, splits or merges prose."""

from dataclasses import astuple, dataclass

import sqlalchemy as sa
from sqlalchemy.orm.attributes import get_history
from sqlmodel import SQLModel, col, or_, select

from app.core.anchor import Anchor, Edit, follow
from app.store.database import Db
from app.store.tables import Comment, Finding, IntentReport, Prose

_BEFORE = "texts before"


@dataclass(frozen=True)
class _Columns:
    """Where a table keeps an anchor."""

    table: type[SQLModel]
    names: tuple[str, str, str] = ("prose_id", "quote", "start")
    may_be_reworded: bool = False
    """Otherwise what was said of the words no longer holds once they change."""


_STORED = (
    _Columns(Finding),
    _Columns(Finding, ("against_id", "against_quote", "against_start")),
    _Columns(IntentReport),
    _Columns(Comment, may_be_reworded=True),
)


def placed(db: Db, anchor: Anchor) -> Anchor | None:
    """The anchor in today's text, ready to be stored. None if its prose was deleted for good."""
    catch_up(db)
    prose = db.get(Prose, anchor.prose_id)
    return anchor.within(prose.text) if prose else None


@sa.event.listens_for(Db, "before_flush")
def _remember_texts(db: Db, *_: object) -> None:
    for prose in (record for record in (*db.new, *db.dirty) if isinstance(record, Prose)):
        if (history := get_history(prose, "text")).added:
            before = history.deleted[0] if history.deleted else ""
            db.info.setdefault(_BEFORE, {}).setdefault(prose.id, before)


@sa.event.listens_for(Db, "before_commit")
def catch_up(db: Db) -> None:
    """Follow all the edits so far at once, since a split is one to each of two scenes."""
    db.flush()
    texts: dict[str, str] = db.info.pop(_BEFORE, {})
    edited = [one for one in (db.get(Prose, key) for key in texts) if one]
    edits = {one.id: Edit(texts[one.id], one.text) for one in edited if texts[one.id] != one.text}
    projects = {one.project_id for one in edited}
    had_text = [key for key, edit in edits.items() if edit.before]
    for columns in _STORED if edits else ():
        prose_id, _, start = (getattr(columns.table, name) for name in columns.names)
        query = select(columns.table).join(Prose, prose_id == Prose.id)
        may_move = or_(prose_id.in_(had_text), start.is_(None))
        for row in db.exec(query.where(col(Prose.project_id).in_(projects), may_move)).all():
            anchor = Anchor(*(getattr(row, name) for name in columns.names))
            now = follow(anchor, edits, may_be_reworded=columns.may_be_reworded)
            if now != anchor:
                row.sqlmodel_update(dict(zip(columns.names, astuple(now), strict=True)))
