"""The job that writes a sparring draft."""

from app.engine.abilities import Models
from app.jobs import project_states
from app.jobs.propose.common import Suggested
from app.jobs.run import Run
from app.moves import propose
from app.moves.propose import RequestContext


def suggest(context: RequestContext, run: Run, models: Models) -> Suggested:
    with run.store.read() as db:
        taken = project_states.take(db, run.job.project_id or "")
    drafts = propose.spar(context.request, taken.project_state, context.turns, models, run, run.say)
    return Suggested(drafts, taken.seen)
