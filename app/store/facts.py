"""What the story bible says of each entry, and where in the manuscript that holds."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa
from sqlmodel import col, func, select

from app.core import limits
from app.core.errors import Invalid
from app.store import bible, revisions
from app.store.bible import BibleEntry, Fact
from app.store.citations import Citation, Citations
from app.store.database import Db, find
from app.store.outline import Node, Outline
from app.store.prose import scene_within


@dataclass(frozen=True)
class PlacedFact:
    """A fact in today's manuscript."""

    fact: Fact
    citation: Citation
    ends_at: Node | None

    def holds_in(self, scene: Node) -> bool:
        has_begun = self.citation.position[0] <= scene.index
        return has_begun and (self.ends_at is None or scene.index < self.ends_at.index)


def state(
    db: Db,
    entry: BibleEntry,
    text: str,
    prose_id: str | None = None,
    quote: str = "",
    *,
    ends_at_id: str | None = None,
) -> Fact:
    limits.checked(quote, "A quotation", limits.NOTE, may_be_empty=True)
    scene_id = scene_within(db, entry.project_id, prose_id)
    fact = Fact(
        entry_id=entry.id,
        text=_text(text),
        prose_id=scene_id,
        quote=quote,
        ends_at_id=scene_within(db, entry.project_id, ends_at_id),
    )
    return revisions.create(db, fact)


def reword(db: Db, fact: Fact, text: str, *, base: int | None = None) -> Fact:
    return revisions.revise(db, fact, base=base, text=_text(text))


def end(db: Db, fact: Fact, prose_id: str | None) -> Fact:
    """It stops holding at this scene. With None, it holds to the end."""
    if prose_id and prose_id != fact.ends_at_id:
        project_id = find(db, BibleEntry, fact.entry_id).project_id
        citations = Citations(db, project_id)
        first, last = citations.locate(fact.prose_id, fact.quote).scene, citations.outline[prose_id]
        if first and last.index <= first.index:
            raise Invalid(f"This fact holds from “{first.title}”, so it can end only after that.")
    return revisions.revise(db, fact, ends_at_id=prose_id or None)


def change(db: Db, fact: Fact, prose_id: str, text: str) -> Fact:
    """From this scene on, a new fact holds in its place, for as long as it would have."""
    if not prose_id:
        raise Invalid("Choose the scene from which the new fact holds.")
    entry, ends_at_id = find(db, BibleEntry, fact.entry_id), fact.ends_at_id
    citations = Citations(db, entry.project_id)
    last = citations.scene(ends_at_id)
    if last and last.index <= citations.outline[prose_id].index:
        raise Invalid(f"This fact already ends at “{last.title}”, so it can change only before.")
    end(db, fact, prose_id)
    return state(db, entry, text, prose_id, ends_at_id=ends_at_id)


def trash(db: Db, fact: Fact) -> Fact:
    return revisions.revise(db, fact, removed=True)


def of(db: Db, entry: BibleEntry, outline: Outline | None = None) -> list[PlacedFact]:
    """In reading order."""
    query = select(Fact).where(Fact.entry_id == entry.id, ~col(Fact.removed))
    return placed(db, entry.project_id, db.exec(query).all(), outline)


def by_entry(db: Db, project_id: str) -> list[tuple[BibleEntry, list[PlacedFact]]]:
    """A project's entries by name, each with its facts in reading order."""
    entries = bible.of(db, project_id)
    query = select(Fact).join(BibleEntry).where(*_in_force(project_id))
    own: dict[str, list[PlacedFact]] = {entry.id: [] for entry in entries}
    for one in placed(db, project_id, db.exec(query).all()):
        own[one.fact.entry_id].append(one)
    return [(entry, own[entry.id]) for entry in entries]


def placed(
    db: Db, project_id: str, facts: Sequence[Fact], outline: Outline | None = None
) -> list[PlacedFact]:
    """In reading order."""
    if not facts:
        return []
    citations = Citations(db, project_id, (fact.prose_id for fact in facts), outline)
    every = (
        PlacedFact(one, citations.locate(one.prose_id, one.quote), citations.scene(one.ends_at_id))
        for one in facts
    )
    return sorted(every, key=lambda one: (one.citation.position, one.fact.created))


def counts(db: Db, project_id: str) -> dict[str, int]:
    """By entry."""
    query = select(Fact.entry_id, func.count()).join(BibleEntry).where(*_in_force(project_id))
    return dict(db.exec(query.group_by(Fact.entry_id)).all())


def known(db: Db, entry: BibleEntry) -> Sequence[Fact]:
    """Those that it has, and those that the writer has taken out of it."""
    return db.exec(select(Fact).where(Fact.entry_id == entry.id, ~revisions.was_undone(Fact))).all()


def _in_force(project_id: str) -> tuple[sa.ColumnElement[bool], ...]:
    return col(BibleEntry.project_id) == project_id, ~col(BibleEntry.removed), ~col(Fact.removed)


def _text(text: str) -> str:
    return limits.checked(text, "A fact", limits.INTENT).strip()
