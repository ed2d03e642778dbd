"""Intents, and where in a manuscript each one applies."""

from dataclasses import asdict, dataclass
from typing import Any

from sqlmodel import col, select

from app.core import limits
from app.core.errors import Invalid
from app.store import prose, revisions
from app.store.database import Db, get
from app.store.outline import Node, Outline
from app.store.tables import Intent, Project

UNREAL_TAGS = ("dream", "vision", "hallucination", "unreliable")
"""What happens in such a scene did not happen, so only intents scoped to its tag apply."""


@dataclass(frozen=True)
class Scope:
    """Both ends are included. With nothing set, the whole project."""

    tag: str | None = None
    from_id: str | None = None
    until_id: str | None = None


def _text(text: str) -> str:
    return limits.checked(text, "An intent", limits.INTENT)


def _scope(db: Db, project_id: str, scope: Scope) -> dict[str, Any]:
    if scope.from_id or scope.until_id:
        outline = Outline.of(db, project_id)
        ends = (scope.from_id, scope.until_id)
        first, last = (outline.end(end) or outline[end] if end else None for end in ends)
        if first and last and first.index > max(last.index, last.last_index):
            raise Invalid(f"“{first.title}” comes after “{last.title}”, so nothing lies between.")
    tags = prose.clean_tags([scope.tag or ""])
    return asdict(Scope(tags[0] if tags else None, scope.from_id or None, scope.until_id or None))


def commit(
    db: Db, project_id: str, text: str, scope: Scope | None = None, **source: str | None
) -> Intent:
    get(db, Project, project_id)
    fields: dict[str, Any] = _scope(db, project_id, scope or Scope()) | source
    return revisions.create(db, Intent(project_id=project_id, text=_text(text), **fields))


def edit(
    db: Db,
    intent: Intent,
    *,
    base: int | None = None,
    text: str | None = None,
    scope: Scope | None = None,
    retired: bool | None = None,
) -> Intent:
    changes: dict[str, object] = {}
    if text is not None:
        changes["text"] = _text(text)
    if scope is not None and scope != scope_of(intent):
        changes |= _scope(db, intent.project_id, scope)
    if retired is not None:
        changes["retired"] = retired
    return revisions.revise(db, intent, base=base, **changes)


def of(db: Db, project_id: str, *, retired: bool = False) -> list[Intent]:
    query = select(Intent).where(
        Intent.project_id == project_id, Intent.retired == retired, ~col(Intent.removed)
    )
    return list(db.exec(query.order_by(col(Intent.created))))


def scope_of(intent: Intent) -> Scope:
    return Scope(intent.tag, intent.from_id, intent.until_id)


def exemption(intent: Intent, node: Node, outline: Outline) -> str | None:
    """Why the intent does not apply to this prose, or None if it does."""
    if intent.tag and intent.tag not in node.tags:
        return f"It applies only to text tagged “{intent.tag}”."
    unreal = [tag for tag in node.tags if tag in UNREAL_TAGS]
    if unreal and intent.tag not in unreal:
        return f"This is tagged “{unreal[0]}”."
    if (first := outline.end(intent.from_id)) and node.index < first.index:
        return f"It applies from “{first.title}”."
    if (last := outline.end(intent.until_id)) and node.index > last.last_index:
        return f"It applies until “{last.title}”."
    return None
