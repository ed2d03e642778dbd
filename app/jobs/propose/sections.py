"""The jobs that propose empty scenes for notes."""

from app.core.errors import Invalid
from app.core.words import Request
from app.engine.abilities import Models
from app.jobs import books, project_states
from app.jobs.propose.common import Suggested, enqueue
from app.jobs.run import Run
from app.moves.propose import RequestContext
from app.moves.propose.sections import outline_from_notes, scene_for_note
from app.store.database import Db
from app.store.tables import Job, Note, Project


def start_outline(db: Db, project: Project) -> Job:
    return enqueue(db, Request.SECTIONS, project.id, project.id)


def start_scene(db: Db, note: Note) -> Job:
    if note.project_id is None:
        raise Invalid("This note is in the inbox. File it into a project first.")
    return enqueue(db, Request.PLACE, note.project_id, note.id)


def suggest_outline(context: RequestContext, run: Run, models: Models) -> Suggested:
    with run.store.read() as db:
        taken = project_states.take(db, run.job.project_id or "")
    return Suggested([outline_from_notes(taken.project_state, models, run)], taken.seen)


def suggest_scene(context: RequestContext, run: Run, models: Models) -> Suggested:
    assert context.note
    with run.store.read() as db:
        taken = project_states.take(db, run.job.project_id or "")
        book = books.of(db, run.job.project_id or "")
    scene = scene_for_note(taken.project_state, context.note, book, models, run)
    return Suggested([scene], taken.seen)
