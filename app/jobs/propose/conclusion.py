"""The job that proposes an intent, a decision or an open question, when asked to keep one."""

from collections.abc import Sequence
from dataclasses import replace

from app.context.project_state import Entry, ProjectState
from app.core.watch import Silent
from app.core.words import Move, ProposalKind, Request
from app.engine.abilities import Models
from app.jobs import project_states, records
from app.jobs.propose.common import Suggested
from app.jobs.run import Run
from app.moves import propose
from app.moves.conflict import conflicts
from app.moves.propose import RequestContext
from app.moves.results import Suggestion
from app.store import sessions
from app.store.database import Db
from app.store.tables import Job, Turn


def start_resolving(db: Db, turn: Turn, intent_id: str, *, keep_both: bool) -> Job:
    """For the idea in `turn`, which goes against an intent."""
    session = sessions.usable(db, turn.session_id)
    want = Request.KEEP_BOTH if keep_both else Request.REPLACE
    request = {"text": "", "want": want, "until": turn.position, "intent_id": intent_id}
    return records.enqueue(db, Move.PROPOSE, session.project_id, session.id, **request)


def suggest(want: Request, context: RequestContext, run: Run, models: Models) -> Suggested:
    with run.store.read() as db:
        taken = project_states.take(db, run.job.project_id or "")
        raised = _raised(db, run.job, taken.project_state)
    state = taken.project_state
    match want:
        case Request.REPLACE:
            suggestions = propose.replace_intent(context, raised, state, models, run)
        case Request.KEEP_BOTH:
            suggestions = propose.keep_both(context, state, models, run)
            state = replace(state, entries=tuple(one for one in state.entries if one != raised))
        case Request.KEEP_OPEN:
            suggestions = propose.keep_open(context, state, models, run)
        case _:
            suggestions = propose.crystallize(context, state, models, run)
    return Suggested(suggestions, taken.seen, conflicts_of_each(suggestions, state, run, models))


def _raised(db: Db, job: Job, project_state: ProjectState) -> Entry | None:
    """The intent that the button was for, or else the one that the session last brought up."""
    replies = reversed(records.about(db, job.subject_id or ""))
    shown = (one["id"] for reply in replies for one in (reply.result or {}).get("conflicts", ()))
    wanted = job.request.get("intent_id") or next(shown, None)
    return next((intent for intent in project_state.intents if intent.id == wanted), None)


def conflicts_of_each(
    suggestions: Sequence[Suggestion], project_state: ProjectState, run: Run, models: Models
) -> list[list[str]]:
    """For each suggestion, the intents that it conflicts with."""
    return [
        [intent.id for intent in conflicts(one.text, project_state.intents, models, Silent(run))]
        if one.kind in (ProposalKind.INTENT, ProposalKind.DECISION)
        else []
        for one in suggestions
    ]
