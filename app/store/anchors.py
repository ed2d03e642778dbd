"""Keeps every stored anchor on its words, in the transaction that edits, splits or merges prose."""

from dataclasses import astuple, dataclass, field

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


@dataclass
class _Changes:
    """What a transaction did to prose.

    Going back to a snapshot of before a split gives one half all the words, and puts the other in
    the trash with its own. So prose that goes there gives its words up, and what returns has them.
    """

    edits: dict[str, Edit] = field(default_factory=dict)
    unedited: set[str] = field(default_factory=set)
    """Those that only went to the trash, or came back."""
    projects: set[str] = field(default_factory=set)
    """Those in which a text was edited."""

    def add(self, prose: Prose, before: str, *, was_removed: bool) -> None:
        if before != prose.text:
            self.edits[prose.id] = Edit(before, prose.text)
            self.projects.add(prose.project_id)
        elif was_removed != prose.removed:
            self.edits[prose.id] = Edit("", before) if was_removed else Edit(before, "")
            self.unedited.add(prose.id)

    def follow(self, anchor: Anchor, *, may_be_reworded: bool) -> Anchor:
        now = follow(anchor, self.edits, may_be_reworded=may_be_reworded)
        return anchor if now.prose_id == anchor.prose_id in self.unedited else now


def placed(db: Db, anchor: Anchor) -> Anchor | None:
    """The anchor in today's text, ready to be stored. None if its prose was deleted for good."""
    catch_up(db)
    prose = db.get(Prose, anchor.prose_id)
    return anchor.within(prose.text) if prose else None


@sa.event.listens_for(Db, "before_flush")
def _remember_texts(db: Db, *_: object) -> None:
    for prose in (record for record in (*db.new, *db.dirty) if isinstance(record, Prose)):
        text, removed = get_history(prose, "text"), get_history(prose, "removed")
        if text.added or removed.deleted:
            before = [*text.deleted, *text.unchanged, ""][0], any(removed.non_added())
            db.info.setdefault(_BEFORE, {}).setdefault(prose.id, before)


@sa.event.listens_for(Db, "before_commit")
def catch_up(db: Db) -> None:
    """Follow all the edits so far at once, since a split is one to each of two scenes."""
    db.flush()
    changes = _Changes()
    for key, (text, was_removed) in db.info.pop(_BEFORE, {}).items():
        if prose := db.get(Prose, key):
            changes.add(prose, text, was_removed=was_removed)
    had_text = [key for key, edit in changes.edits.items() if edit.before]
    for columns in _STORED if changes.projects else ():
        prose_id, _, start = (getattr(columns.table, name) for name in columns.names)
        query = select(columns.table).join(Prose, prose_id == Prose.id)
        query = query.where(col(Prose.project_id).in_(changes.projects))
        for row in db.exec(query.where(or_(prose_id.in_(had_text), start.is_(None)))).all():
            anchor = Anchor(*(getattr(row, name) for name in columns.names))
            now = changes.follow(anchor, may_be_reworded=columns.may_be_reworded)
            if now != anchor:
                row.sqlmodel_update(dict(zip(columns.names, astuple(now), strict=True)))
