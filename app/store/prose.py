"""Parts, chapters and scenes."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.orm import aliased
from sqlmodel import col, func, select

from app.core import limits
from app.core.errors import Invalid
from app.core.text import count_words
from app.core.words import ProseKind
from app.store import revisions
from app.store.database import Db, find, get
from app.store.outline import Outline
from app.store.tables import Project, Prose, Revision

_HOLDS = {
    ProseKind.PART: (ProseKind.CHAPTER, ProseKind.SCENE),
    ProseKind.CHAPTER: (ProseKind.SCENE,),
    ProseKind.SCENE: (),
}


def clean_tags(tags: Iterable[str]) -> list[str]:
    given = (limits.checked(tag, "A tag", limits.TITLE, may_be_empty=True) for tag in tags)
    bare = (re.sub(r"^[#\s]+", "", tag).rstrip().casefold() for tag in given)
    return list(dict.fromkeys(filter(None, bare)))


def _title(title: str) -> str:
    return limits.checked(title, "A title", limits.TITLE, may_be_empty=True).strip() or "Untitled"


def checked(text: str) -> str:
    return limits.checked(text, "A scene", limits.PROSE, may_be_empty=True)


def _text(text: str) -> dict[str, Any]:
    return {"text": checked(text), "words": count_words(text)}


def _details(synopsis: str | None, status: str | None, left_out: bool | None) -> dict[str, Any]:
    """Those that are given."""
    details: dict[str, Any] = {} if left_out is None else {"left_out": left_out}
    if synopsis is not None:
        details["synopsis"] = limits.checked(synopsis, "A synopsis", limits.NOTE, may_be_empty=True)
    if status is not None:
        status = limits.checked(status, "A status", limits.TITLE, may_be_empty=True)
        details["status"] = status.strip()
    return details


def _require_room(db: Db, project_id: str, parent_id: str | None, kind: ProseKind) -> None:
    """Each kind holds only smaller kinds, so no move can make a cycle."""
    if parent_id is not None:
        parent = get(db, Prose, parent_id)
        if parent.project_id != project_id:
            raise Invalid(f"“{parent.title}” belongs to another project.")
        if kind not in _HOLDS[parent.kind]:
            raise Invalid(f"A {parent.kind} cannot hold a {kind}.")


def scene_within(db: Db, project_id: str, prose_id: str | None) -> str | None:
    """The id, if one is given, once it is known to be of this project's prose."""
    if prose_id and find(db, Prose, prose_id).project_id != project_id:
        raise Invalid("That scene belongs to another project.")
    return prose_id or None


def _place(db: Db, project_id: str, parent_id: str | None, before_id: str | None) -> float:
    """A free position before a sibling, or after the last. Those in the trash keep theirs."""
    siblings = (Prose.project_id == project_id, Prose.parent_id == parent_id)
    last = select(func.max(Prose.position)).where(*siblings)
    if before_id is None:
        return (db.exec(last).one() or 0) + 1
    before = get(db, Prose, before_id)
    if (before.project_id, before.parent_id) != (project_id, parent_id):
        raise Invalid(f"“{before.title}” is not in that part of the manuscript.")
    low = db.exec(last.where(Prose.position < before.position)).one()
    low = before.position - 2 if low is None else low
    if low < (middle := (low + before.position) / 2) < before.position:
        return middle
    # Some fifty halvings have used up the gap.
    in_order = db.exec(select(Prose).where(*siblings).order_by(col(Prose.position))).all()
    for position, sibling in enumerate(in_order, 1):
        revisions.revise(db, sibling, position=float(position))
    return before.position - 0.5


def append(
    db: Db,
    project_id: str,
    title: str,
    text: str = "",
    *,
    kind: ProseKind = ProseKind.SCENE,
    parent_id: str | None = None,
    before_id: str | None = None,
    tags: Iterable[str] = (),
    synopsis: str = "",
    status: str = "",
    left_out: bool = False,
) -> Prose:
    get(db, Project, project_id)
    _require_room(db, project_id, parent_id, kind)
    prose = Prose(
        project_id=project_id,
        parent_id=parent_id,
        kind=kind,
        position=_place(db, project_id, parent_id, before_id),
        title=_title(title),
        tags=clean_tags(tags),
        **_details(synopsis, status, left_out),
        **_text(text),
    )
    return revisions.create(db, prose)


def edit(
    db: Db,
    prose: Prose,
    *,
    base: int | None = None,
    title: str | None = None,
    text: str | None = None,
    tags: Iterable[str] | None = None,
    synopsis: str | None = None,
    status: str | None = None,
    left_out: bool | None = None,
) -> Prose:
    changes = _details(synopsis, status, left_out) | ({} if text is None else _text(text))
    if title is not None:
        changes["title"] = _title(title)
    if tags is not None:
        changes["tags"] = clean_tags(tags)
    return revisions.revise(db, prose, base=base, **changes)


def insert(db: Db, prose: Prose, text: str, after_line: int | None = None) -> Prose:
    """Add paragraphs after the paragraph that holds a line, counted from 1, or at the end."""
    lines = prose.text.split("\n")
    cut = len(lines) if after_line is None else after_line
    while 0 < cut < len(lines) and lines[cut - 1].strip() and lines[cut].strip():
        cut += 1
    pieces = ("\n".join(lines[:cut]).rstrip("\n"), text, "\n".join(lines[cut:]).lstrip("\n"))
    return edit(db, prose, text="\n\n".join(filter(None, pieces)))


def remember(db: Db, prose: Prose, text: str) -> None:
    """Put a text in the history without changing today's."""
    today = prose.text
    edit(db, edit(db, prose, text=text), text=today)


def move(db: Db, prose: Prose, parent_id: str | None, before_id: str | None = None) -> Prose:
    """Put it, with all that it holds, before one of a parent's children or after the last."""
    _require_room(db, prose.project_id, parent_id, prose.kind)
    position = _place(db, prose.project_id, parent_id, before_id)
    return revisions.revise(db, prose, parent_id=parent_id, position=position)


def _children(db: Db, prose: Prose) -> Sequence[Prose]:
    return db.exec(select(Prose).where(Prose.parent_id == prose.id)).all()


def trash(db: Db, prose: Prose) -> Prose:
    """Parents go first, so a child that was removed later is one that went with its parent."""
    revisions.revise(db, prose, removed=True)
    for child in _children(db, prose):
        if not child.removed:
            trash(db, child)
    return prose


def removal_clock(table: Any) -> sa.ColumnElement[int]:
    """When a row of removed prose was removed. Its history can have grown since."""
    live, removal = aliased(Revision), aliased(Revision)
    last_live = (
        select(live.number)
        .where(live.record_id == table.id, ~col(live.state)["removed"].as_boolean())
        .order_by(col(live.number).desc())
        .limit(1)
        .correlate(table)
    )
    query = select(removal.clock).where(
        removal.record_id == table.id, removal.number == last_live.scalar_subquery() + 1
    )
    return func.coalesce(query.correlate(table).scalar_subquery(), table.clock)


def removed_at(db: Db, prose: Prose) -> int:
    return db.exec(select(removal_clock(Prose)).where(Prose.id == prose.id)).one()


def trashed_with(db: Db, prose: Prose) -> list[Prose]:
    """All that went into the trash because it did, parents first."""
    removed = [child for child in _children(db, prose) if child.removed]
    children = [child for child in removed if removed_at(db, child) > removed_at(db, prose)]
    return [one for child in children for one in (child, *trashed_with(db, child))]


def restore(db: Db, prose: Prose) -> Prose:
    """Bring it back to its place, with what went with it and the chapter and part around it."""
    if not prose.removed:
        return prose
    went_with_it = trashed_with(db, prose)
    holder: Prose | None = prose
    while holder and holder.removed:
        revisions.revise(db, holder, removed=False)
        holder = find(db, Prose, holder.parent_id) if holder.parent_id else None
    for child in went_with_it:
        revisions.revise(db, child, removed=False)
    return prose


def revive(db: Db, prose: Prose) -> Prose:
    """Bring it back alone, at the manuscript's end: its old position may be another's there."""
    position = _place(db, prose.project_id, None, None)
    return revisions.revise(db, prose, removed=False, parent_id=None, position=position)


def of(db: Db, project_id: str) -> list[Prose]:
    """All of a project's prose, in reading order."""
    query = select(Prose).where(Prose.project_id == project_id, ~col(Prose.removed))
    by_id = {prose.id: prose for prose in db.exec(query)}
    return [by_id[node.id] for node in Outline.of(db, project_id)]
