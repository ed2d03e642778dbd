"""Loads a manuscript and its story bible from the database, as the moves read them."""

from collections.abc import Sequence

from sqlmodel import select

from app.context.book import Book, Quote, Scene
from app.context.project_state import Heading, Known, KnownFact
from app.core.errors import Invalid
from app.store import facts, prose
from app.store.database import Db
from app.store.facts import PlacedFact
from app.store.findings import Against
from app.store.intents import UNREAL_TAGS
from app.store.outline import Node, Outline
from app.store.tables import AgainstKind, Prose

_latest: tuple[object, Book] | None = None
"""From one turn to the next the manuscript is seldom changed, and its index need not be."""


def of(db: Db, project_id: str) -> Book:
    """Nothing is divided into sentences until a move reads it, after the transaction."""
    global _latest
    # A database that was restored from a backup gives the same numbers to other revisions.
    version = db.get_bind(), project_id, _revisions(db, project_id)
    if not (kept := _latest) or kept[0] != version:
        kept = _latest = version, _load(db, project_id)
    return kept[1]


def _revisions(db: Db, project_id: str) -> dict[str, int]:
    query = select(Prose.id, Prose.revision).where(Prose.project_id == project_id)
    return dict(db.exec(query).all())


def _load(db: Db, project_id: str) -> Book:
    outline = Outline.of(db, project_id)
    texts = {one.id: one.text for one in prose.of(db, project_id)}
    scenes = tuple(
        Scene(node.id, texts[node.id], is_real=set(node.tags).isdisjoint(UNREAL_TAGS))
        for node in outline
        if node.own_words
    )
    return Book(scenes, headings(outline))


def written(db: Db, project_id: str) -> Book:
    """As `of`, for a job that has nothing to do without a manuscript."""
    if not (book := of(db, project_id)).scenes:
        raise Invalid("There is no manuscript to read yet. Write something, or import a draft.")
    return book


def headings(outline: Outline) -> tuple[Heading, ...]:
    return tuple(Heading(node.id, node.title, node.kind, node.depth) for node in outline)


def bible(db: Db, project_id: str) -> tuple[Known, ...]:
    entries = facts.by_entry(db, project_id)
    nodes = Outline.of(db, project_id).nodes if entries else []
    return tuple(
        Known(tuple(entry.names), entry.kind, tuple(_known(one, nodes) for one in placed))
        for entry, placed in entries
    )


def _known(placed: PlacedFact, nodes: Sequence[Node]) -> KnownFact:
    scenes = frozenset(node.id for node in nodes if placed.holds_in(node))
    return KnownFact(placed.fact.id, placed.fact.text, placed.citation.quote, scenes)


def against(quote: Quote) -> Against:
    return Against(quote.prose_id, AgainstKind.PROSE, quote.text, quote.start)
