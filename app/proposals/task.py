"""Approving a task."""

from dataclasses import dataclass
from datetime import date

from app.moves.changes import TaskTerms
from app.proposals.payloads import change_of
from app.store import merged, tasks
from app.store.database import Db
from app.store.tables import Proposal, Prose


@dataclass(frozen=True)
class TaskView:
    due: date | None
    scene: Prose | None


def view(db: Db, proposal: Proposal) -> TaskView:
    """A task outlives its scene, and can have moved with its session to another project."""
    terms = change_of(proposal, TaskTerms)
    named = db.get(Prose, terms.prose_id) if terms.prose_id else None
    scene = merged.home(db, named) if named else None
    is_there = scene and not scene.removed and scene.project_id == proposal.project_id
    return TaskView(terms.due, scene if is_there else None)


def apply(db: Db, proposal: Proposal, text: str) -> None:
    shown = view(db, proposal)
    scene_id = shown.scene.id if shown.scene else None
    tasks.start(db, proposal.home, text, due=shown.due, prose_id=scene_id)
