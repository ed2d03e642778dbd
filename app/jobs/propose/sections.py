"""The jobs that propose empty scenes for notes."""

from app.core.errors import Invalid
from app.core.words import Request
from app.jobs.propose.common import enqueue
from app.store.database import Db
from app.store.tables import Job, Note, Project


def start_outline(db: Db, project: Project) -> Job:
    return enqueue(db, Request.SECTIONS, project.id, project.id)


def start_scene(db: Db, note: Note) -> Job:
    if note.project_id is None:
        raise Invalid("This note is in the inbox. File it into a project first.")
    return enqueue(db, Request.PLACE, note.project_id, note.id)
