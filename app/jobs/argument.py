"""Questioning a whole draft's argument, as a job."""

from app.engine.abilities import Models
from app.jobs import books, project_states
from app.jobs.run import Finish, Run
from app.moves.interrogate import weakest_steps
from app.store import findings


def task(run: Run, models: Models) -> Finish:
    project_id = run.job.project_id or ""
    with run.store.read() as db:
        book = books.written(db, project_id)
        project_state = project_states.take(db, project_id).project_state
    for step in weakest_steps(project_state, book, models, run):
        with run.saving() as db:
            findings.add(db, run.job, step.quote, odds=step.odds, question=step.question)
    return lambda db: findings.finish(db, run.job)
