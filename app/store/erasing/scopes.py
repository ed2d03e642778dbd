"""What becomes of an intent whose scope begins or ends at prose that is deleted."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlmodel import col, or_, select

from app.store.database import Db
from app.store.erasing.links import among
from app.store.outline import Node, Outline
from app.store.tables import Intent


@dataclass(frozen=True)
class Narrowing:
    """An end that is deleted moves inward to its neighbour, so no other scene changes sides."""

    intent: Intent
    first: Node | None
    last: Node | None
    is_empty: bool
    """No scene is left for it to apply to, so it is retired."""


def narrowings(db: Db, ids: set[str]) -> Iterator[Narrowing]:
    ends_there = or_(among(Intent.from_id, ids), among(Intent.until_id, ids))
    query = select(Intent).where(ends_there, ~among(Intent.id, ids), ~col(Intent.removed))
    for intent in db.exec(query).all():
        outline = Outline.of(db, intent.project_id)
        first, last = outline.end(intent.from_id), outline.end(intent.until_id)
        start, stop = first.index if first else 0, last.last_index + 1 if last else len(outline)
        inside = outline.nodes[start:stop]
        # A chapter that goes on past the end cannot be the end.
        whole = [node for node in inside if node.last_index < stop]
        if intent.from_id in ids:
            first = inside[0] if whole else None
        if intent.until_id in ids:
            last = whole[-1] if whole else None
        yield Narrowing(intent, first, last, is_empty=not whole)
