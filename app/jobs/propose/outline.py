"""The job that proposes a new outline."""

from app.core import limits
from app.core.words import Request, Role
from app.engine.abilities import Models
from app.jobs import project_states
from app.jobs.propose import sections
from app.jobs.propose.common import Suggested, enqueue
from app.jobs.run import Run
from app.moves.propose import RequestContext
from app.moves.propose.outline import Manuscript, restructure
from app.moves.propose.sections import FEWEST_NOTES
from app.proposals.outline import rows
from app.store import prose
from app.store.database import Db
from app.store.tables import Job, Project


def start(db: Db, project: Project, text: str) -> Job:
    limits.checked(text, "A request", limits.NOTE)
    return enqueue(db, Request.OUTLINE, project.id, project.id, text=text)


def suggest(context: RequestContext, run: Run, models: Models) -> Suggested:
    project_id = run.job.project_id or ""
    with run.store.read() as db:
        taken, written = project_states.take(db, project_id), prose.of(db, project_id)
        book = Manuscript(rows.current(db, project_id), {one.id: one.text for one in written})
        seen = taken.seen | {one.id: one.revision for one in written}
    if not written and len(taken.project_state.entries) >= FEWEST_NOTES:
        return sections.suggest_outline(context, run, models)
    said = [turn.text for turn in context.turns if turn.role is Role.WRITER]
    this = context.note.text if context.note else next(reversed(said), None)
    outlines = restructure(context.request, book, taken.project_state, models, run, this=this)
    return Suggested(outlines, seen)
