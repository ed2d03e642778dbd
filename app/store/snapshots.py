"""Snapshots: moments of a scene or a manuscript that the writer has named.

Every revision is kept, so each is only a clock.
"""

from dataclasses import dataclass

from sqlmodel import Field, col, or_, select

from app.core import limits
from app.core.text import excerpt
from app.store import prose, revisions, versions
from app.store.database import Db, add, find, get
from app.store.outline import Outline
from app.store.tables import Project, Prose, Record, Revision


class Snapshot(Record, table=True):
    __tablename__ = "milestone"

    noun = "snapshot"

    project_id: str = Field(foreign_key="project.id", index=True)
    prose_id: str | None = Field(default=None, foreign_key="prose.id")
    """With None, the whole manuscript and its outline."""
    name: str
    words: int
    clock: int = Field(exclude=True)


@dataclass(frozen=True)
class Change:
    now: Prose
    then: Revision | None
    """None if it was not in the manuscript then."""

    @property
    def what(self) -> list[str]:
        if self.then is None:
            return [] if self.now.removed else ["added"]
        state = revisions.state_of(self.now)
        differing = (word for field, word in _WORDS if state[field] != self.then.state[field])
        return list(dict.fromkeys(differing))


_WORDS = (
    ("removed", "in the trash"),
    ("text", "edited"),
    ("title", "renamed"),
    ("tags", "tagged"),
    ("synopsis", "described"),
    ("status", "described"),
    ("left_out", "described"),
    ("parent_id", "moved"),
    ("position", "moved"),
)


def take(db: Db, subject: Project | Prose, name: str) -> Snapshot:
    scene = subject if isinstance(subject, Prose) else None
    snapshot = Snapshot(
        project_id=scene.project_id if scene else subject.id,
        prose_id=scene.id if scene else None,
        name=limits.checked(name, "A snapshot's name", limits.TITLE).strip(),
        words=scene.words if scene else Outline.of(db, subject.id).words,
        clock=revisions.clock(db),
    )
    return add(db, snapshot)


def of(db: Db, project_id: str, scene: Prose | None = None) -> list[Snapshot]:
    """Those of the whole manuscript, or all that hold a scene. Newest first."""
    whole = col(Snapshot.prose_id).is_(None)
    query = select(Snapshot).where(Snapshot.project_id == project_id)
    if scene:
        query = query.where(
            or_(whole, Snapshot.prose_id == scene.id), Snapshot.created >= scene.created
        )
    else:
        query = query.where(whole)
    return list(db.exec(query.order_by(col(Snapshot.created).desc())))


def changes(db: Db, snapshot: Snapshot) -> list[Change]:
    """What has happened since it was taken."""
    query = select(Prose).where(
        Prose.project_id == snapshot.project_id, Prose.clock > snapshot.clock
    )
    if snapshot.prose_id:
        query = query.where(Prose.id == snapshot.prose_id)
    found = []
    for now in db.exec(query.order_by(col(Prose.created))).all():
        then = revisions.at(db, now.id, snapshot.clock)
        found.append(Change(now, None if then is None or then.state["removed"] else then))
    return [change for change in found if change.what]


def restore(db: Db, snapshot: Snapshot) -> Snapshot:
    """Go back to it by new revisions. Gives the snapshot that undoes this."""
    scene = None
    if snapshot.prose_id:
        scene = versions.brought_back(db, find(db, Prose, snapshot.prose_id))
    name = f"Before going back to “{excerpt(snapshot.name)}”"
    before = take(db, scene or get(db, Project, snapshot.project_id), name)
    for change in changes(db, snapshot):
        if change.then is None:
            revisions.revise(db, change.now, removed=True)
        elif scene:
            prose.edit(db, scene, text=change.then.state["text"])
        else:
            revisions.restore(db, change.now, change.then.state)
    return before
