"""The job that proposes a project for one note."""

from app.core.errors import Invalid
from app.core.words import Move, Request
from app.engine.abilities import Models
from app.jobs import project_states, records
from app.jobs.propose.common import Suggested
from app.jobs.run import Run
from app.moves import propose
from app.moves.propose import RequestContext
from app.store import projects
from app.store.database import Db
from app.store.tables import Job, Note


def start(db: Db, note: Note) -> Job:
    if not projects.every(db):
        raise Invalid("There is no project to file it into yet. Start one first.")
    return records.enqueue(db, Move.PROPOSE, None, note.id, want=Request.FILE)


def suggest(context: RequestContext, run: Run, models: Models) -> Suggested:
    if context.note is None:
        raise Invalid("There is no note here to file. Open it in the inbox, and ask there.")
    with run.store.read() as db:
        homes = project_states.homes(db)
    return Suggested(propose.file_note(context.note, homes, models, run, request=context.request))
