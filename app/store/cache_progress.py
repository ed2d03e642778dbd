"""What the model has read of each project, and what its caches must therefore forget."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlmodel import col, func, select
from sqlmodel.sql.expression import SelectOfScalar

from app.store import revisions
from app.store.database import Db
from app.store.tables import CacheProgress, Canon, Intent, Note, Project, Prose, Session, Turn

_Entry = TypeVar("_Entry", Note, Intent)
_Canon = TypeVar("_Canon", bound=Canon)
_OPENING_CHARACTERS = 120


@dataclass(frozen=True)
class Outdated:
    project_id: str
    until: int
    wordings: set[str]


def _reading(db: Db, project_id: str) -> CacheProgress:
    """Nothing is kept of a project that was deleted for good while the model was at it."""
    reading = db.get(CacheProgress, project_id) or CacheProgress(project_id=project_id)
    if db.get(Project, project_id):
        db.add(reading)
    return reading


def mark_read(db: Db, project_id: str, clock: int) -> None:
    """From now on, prompts start with the project as it stood at this clock."""
    reading = _reading(db, project_id)
    reading.clock = max(clock, reading.clock or 0)


def mark_forgotten(db: Db, outdated: Outdated) -> None:
    mark_read(db, outdated.project_id, outdated.until)
    _reading(db, outdated.project_id).forgotten = outdated.until


def outdated(db: Db) -> list[Outdated]:
    """What is in the trash goes at once. An edit's old wording waits until no prompt needs it."""
    changed: dict[str, list[Note | Intent]] = defaultdict(list)
    revised: list[Note | Intent] = [*_revised(db, Note), *_revised(db, Intent)]
    for record in revised:
        changed[str(record.project_id)].append(record)
    trashed = _trashed(db)
    found = []
    for project_id in changed.keys() | trashed.keys():
        records = changed[project_id]
        reading = db.get(CacheProgress, project_id) or CacheProgress(project_id=project_id)
        at_once = project_id in trashed or any(record.removed for record in records)
        until = revisions.clock(db) if at_once else reading.clock or 0
        if until > reading.forgotten:
            lost = (text for one in records for text in _lost(db, one, reading.forgotten, until))
            found.append(Outdated(project_id, until, {*lost, *trashed.get(project_id, ())}))
    return found


def trashed_from_the_inbox(db: Db, since: int) -> Sequence[str]:
    """With no project, these were never part of a prompt that outlasts the process."""
    loose = select(Note.text).where(col(Note.project_id).is_(None))
    return db.exec(loose.where(col(Note.removed), Note.clock > since)).all()


def _unforgotten(table: type[_Canon], project_id: Any) -> SelectOfScalar[_Canon]:
    query = select(table).outerjoin(CacheProgress, col(CacheProgress.project_id) == project_id)
    return query.where(table.clock > func.coalesce(CacheProgress.forgotten, 0))


def _revised(db: Db, table: type[_Entry]) -> Sequence[_Entry]:
    query = _unforgotten(table, table.project_id)
    return db.scalars(query.where(table.revision > 1, col(table.project_id).is_not(None))).all()


def _trashed(db: Db) -> dict[str, set[str]]:
    """By project, the texts that went into the trash with a scene or with the project itself."""
    texts: dict[str, set[str]] = defaultdict(set)
    for prose in db.exec(_unforgotten(Prose, Prose.project_id).where(col(Prose.removed))):
        texts[prose.project_id].update(_openings(prose.text))
    for project in db.exec(_unforgotten(Project, Project.id).where(col(Project.removed))):
        said = select(Turn.text).join(Session).where(Session.project_id == project.id)
        held = (select(t.text).where(t.project_id == project.id) for t in (Note, Intent, Prose))
        every = (text for query in (said, *held) for text in db.exec(query))
        texts[project.id].update(opening for text in every for opening in _openings(text))
    return texts


def _openings(text: str) -> list[str]:
    """A prompt may hold any run of a long text's paragraphs, and is dropped from the first on."""
    first, *later = map(str.strip, text.strip().split("\n\n"))
    telling = (paragraph for paragraph in later if len(paragraph) >= _OPENING_CHARACTERS // 2)
    return [paragraph[:_OPENING_CHARACTERS] for paragraph in (first, *telling) if paragraph]


def _lost(db: Db, record: Note | Intent, since: int, until: int) -> set[str]:
    """The wordings that it had between two clocks, and that no prompt needs any more."""
    held = []
    for revision in revisions.history(db, record.id):
        if revision.clock <= until:
            held.append(revision.state["text"])
        if revision.clock <= since:
            break
    needed = () if record.removed else (record.text, *held[:1])
    return {text for text in held if not any(text in kept for kept in needed)}
