"""Replacing words in a whole manuscript, in one step that can be undone."""

from collections.abc import Iterable
from typing import Any

from sqlmodel import Field, col, select

from app.core import limits
from app.core.anchor import Edit
from app.core.errors import Conflict
from app.store import occurrences, prose, revisions
from app.store.database import Db, add, get
from app.store.occurrences import LONGEST, SoughtText
from app.store.tables import Project, Prose, Record, json_field


class Replacement(Record, table=True):
    noun = "replacement"

    project_id: str = Field(foreign_key="project.id", index=True)
    find: str
    replace: str
    count: int
    scenes: list[dict[str, Any]] = json_field(list)
    """For each, its `prose_id`, the `revision` that this made, and the `spans` that it replaced."""
    left: int | None = None
    """Once it is undone, how many places stayed as they were because they had been edited."""


def checked(replacement: str) -> str:
    return limits.checked(replacement, "A replacement", LONGEST, may_be_empty=True)


def replace(
    db: Db, project_id: str, sought: SoughtText, replacement: str, expected: int | None = None
) -> Replacement:
    """`expected` is how many places the writer was shown."""
    replacement, found = checked(replacement), occurrences.find(db, project_id, sought)
    count = sum(len(one.spans) for one in found)
    if expected not in (None, count):
        raise Conflict("The manuscript has changed since that preview, so nothing was replaced.")
    scenes = []
    for one in found:
        text = _spliced(one.text, ((start, end, replacement) for start, end in one.spans))
        if text != one.text:
            scene = prose.edit(db, get(db, Prose, one.node.id), text=text)
            scenes.append({"prose_id": scene.id, "revision": scene.revision, "spans": one.spans})
    fields = {"find": sought.find, "replace": replacement, "count": count, "scenes": scenes}
    return add(db, Replacement.model_validate(fields | {"project_id": project_id}))


def undo(db: Db, replacement: Replacement) -> Replacement:
    """As new revisions that keep all later work. A place that was edited since stays as it is."""
    get(db, Project, replacement.project_id)
    if replacement.left is not None:
        raise Conflict("That has already been undone.")
    replacement.left = sum(_undo_in(db, **one) for one in replacement.scenes)
    return replacement


def _undo_in(db: Db, prose_id: str, revision: int, spans: list[list[int]]) -> int:
    """How many places it left."""
    scene = db.get_one(Prose, prose_id)
    was, made = (revisions.numbered(db, prose_id, revision - n).state["text"] for n in (1, 0))
    length = (len(made) - len(was) + sum(end - start for start, end in spans)) // len(spans)
    since, shift, splices = Edit(made, scene.text), 0, []
    for start, end in spans:
        at = _still_at(since, start + shift, length)
        if at is not None:
            splices.append((at, at + length, was[start:end]))
        shift += length - (end - start)
    prose.edit(db, scene, text=_spliced(scene.text, splices))
    return len(spans) - len(splices)


def _still_at(since: Edit, start: int, length: int) -> int | None:
    """Where words were only deleted, the characters on either side vouch for the place."""
    if length:
        return since.untouched(start, start + length)
    before = min(start, 1)
    at = since.untouched(start - before, min(start + 1, len(since.before)))
    return None if at is None else at + before


def _spliced(text: str, splices: Iterable[tuple[int, int, str]]) -> str:
    pieces, at = [], 0
    for start, end, words in splices:
        pieces += [text[at:start], words]
        at = end
    return "".join([*pieces, text[at:]])


def latest(db: Db, project_id: str, most: int) -> list[Replacement]:
    query = select(Replacement).where(Replacement.project_id == project_id)
    return list(db.exec(query.order_by(col(Replacement.created).desc()).limit(most)))
