"""The job that proposes a project for each note of the inbox."""

from app.core.errors import Invalid
from app.core.words import Request
from app.engine.abilities import Models
from app.jobs import project_states
from app.jobs.propose.common import Suggested, enqueue
from app.jobs.run import Run
from app.moves.propose import RequestContext
from app.moves.propose.sorting import sort_inbox
from app.store import notes, projects
from app.store.database import Db
from app.store.tables import Job

INBOX = "inbox"
"""Stands for the subject of a job that sorts it."""


def start(db: Db) -> Job:
    if not projects.every(db):
        raise Invalid("There is no project to sort the inbox into yet. Start one first.")
    return enqueue(db, Request.SORT, None, INBOX)


def suggest(context: RequestContext, run: Run, models: Models) -> Suggested:
    with run.store.read() as db:
        inbox = notes.of(db, None)
        homes = project_states.homes(db)
    sorting = sort_inbox([project_states.entry(note) for note in inbox], homes, models, run)
    return Suggested(sorting, {note.id: note.revision for note in inbox})
