"""Propose, as a job: what a request asks for, and the proposals that come of it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from app.context.project_state import Entry, ProjectState
from app.core import limits
from app.core.errors import Invalid
from app.core.watch import Silent
from app.core.words import Move, ProposalKind, Request
from app.engine.abilities import Models
from app.jobs import project_states, records, reshaping
from app.jobs.propose import tool
from app.jobs.run import Finish, Run
from app.moves import propose
from app.moves.changes import NewOutline
from app.moves.conflict import conflicts
from app.moves.results import Suggestion
from app.proposals import queue
from app.store import projects, sessions
from app.store.database import Db, find, get
from app.store.tables import Job, Note, Session, Turn
from app.tools.toolbox import Toolbox

_NOT_UNDERSTOOD = (
    "I can make an idea an intent, replace an intent, keep a question open, file or merge notes, "
    "change the outline, write a sparring draft or use a tool. Ask for one of those."
)


def start(db: Db, session: Session, text: str, want: Request | None = None) -> Job:
    """A button says what it `want`s, where a typed request has first to be understood."""
    limits.checked(text, "A request", limits.NOTE, may_be_empty=want is Request.CRYSTALLIZE)
    return records.enqueue(db, Move.PROPOSE, session.project_id, session.id, text=text, want=want)


def start_resolving(db: Db, turn: Turn, intent_id: str, *, keep_both: bool) -> Job:
    """For the idea in `turn`, which goes against an intent."""
    session = sessions.usable(db, turn.session_id)
    want = Request.KEEP_BOTH if keep_both else Request.REPLACE
    request = {"text": "", "want": want, "until": turn.position, "intent_id": intent_id}
    return records.enqueue(db, Move.PROPOSE, session.project_id, session.id, **request)


def start_filing(db: Db, note: Note) -> Job:
    if not projects.every(db):
        raise Invalid("There is no project to file it into yet. Start one first.")
    return records.enqueue(db, Move.PROPOSE, None, note.id, want=Request.FILE)


def task(toolbox: Toolbox, run: Run, models: Models) -> Finish:
    request = run.job.request
    text = request.get("text", "")
    names_a_tool = tool.is_asked_for(toolbox, text, run)
    if request["want"]:
        want = Request(request["want"])
    elif names_a_tool:
        want = Request.TOOL
    elif (understood := propose.requested(text, models, Silent(run))) is None:
        raise Invalid(_NOT_UNDERSTOOD)
    elif (want := understood) is Request.SPAR and not propose.names_a_sparring_draft(text):
        raise Invalid("mentat writes prose only when asked for “a sparring draft”, by that name.")
    return carry_out(want, text, request.get("until"), run, models)


def carry_out(want: Request, text: str, until: int | None, run: Run, models: Models) -> Finish:
    """`until` is the position of the session's last turn that the request refers to."""
    with run.store.read() as db:
        stored = sessions.turns(db, run.job.subject_id or "")
        turns = project_states.turns(
            [one for one in stored if until is None or one.position <= until]
        )
        record = _note(db, run.job)
    if want is Request.TOOL:
        return submit(tool.suggested(text, turns, run, models), {}, run)
    note = project_states.entry(record) if record else None
    context = propose.RequestContext(text, turns, note)
    if want in reshaping.REQUESTS:
        made = reshaping.reshape(want, context, run, models)
        return submit(made.suggestions, made.seen, run)
    seen = {record.id: record.revision} if record else {}
    if want is Request.FILE:
        if note is None:
            raise Invalid("There is no note here to file. Open it in the inbox, and ask there.")
        with run.store.read() as db:
            homes = project_states.homes(db)
        return submit(propose.file_note(note, homes, models, run, request=text), seen, run)
    with run.store.read() as db:
        taken = project_states.take(db, run.job.project_id or "")
        raised = _raised(db, run.job, taken.project_state)
    project_state = taken.project_state
    match want:
        case Request.SPAR:
            suggestions = propose.spar(text, project_state, turns, models, run, run.say)
        case Request.REPLACE:
            suggestions = propose.replace_intent(context, raised, project_state, models, run)
        case Request.KEEP_BOTH:
            suggestions = propose.keep_both(context, project_state, models, run)
            project_state = replace(
                project_state, entries=tuple(e for e in project_state.entries if e != raised)
            )
        case Request.KEEP_OPEN:
            suggestions = propose.keep_open(context, project_state, models, run)
        case _:
            suggestions = propose.crystallize(context, project_state, models, run)
    return submit(
        suggestions, seen | taken.seen, run, rivals(suggestions, project_state, run, models)
    )


def _note(db: Db, job: Job) -> Note | None:
    """The note that the job is about, or that its session is hardening."""
    if session := db.get(Session, job.subject_id):
        return find(db, Note, session.note_id) if session.note_id else None
    return get(db, Note, job.subject_id or "") if job.request.get("want") == Request.FILE else None


def _raised(db: Db, job: Job, project_state: ProjectState) -> Entry | None:
    """The intent that the button was for, or else the one that the session last brought up."""
    replies = reversed(records.about(db, job.subject_id or ""))
    shown = (one["id"] for reply in replies for one in (reply.result or {}).get("conflicts", ()))
    wanted = job.request.get("intent_id") or next(shown, None)
    return next((intent for intent in project_state.intents if intent.id == wanted), None)


def rivals(
    suggestions: Sequence[Suggestion], project_state: ProjectState, run: Run, models: Models
) -> list[list[str]]:
    """For each suggestion, the intents that it conflicts with."""
    return [
        [intent.id for intent in conflicts(one.text, project_state.intents, models, Silent(run))]
        if one.kind in (ProposalKind.INTENT, ProposalKind.DECISION)
        else []
        for one in suggestions
    ]


def submit(
    suggestions: Sequence[Suggestion],
    seen: Mapping[str, int],
    run: Run,
    against: Sequence[Sequence[str]] | None = None,
) -> Finish:
    def finish(db: Db) -> dict[str, Any]:
        session_id = run.job.subject_id if db.get(Session, run.job.subject_id) else None
        made = [
            queue.submit(db, one, run.job, seen=seen, session_id=session_id, conflicts=found)
            for one, found in zip(
                suggestions, against or map(_superseded, suggestions), strict=True
            )
        ]
        return queue.as_result(made)

    return finish


def _superseded(suggestion: Suggestion) -> Sequence[str]:
    return suggestion.change.supersedes if isinstance(suggestion.change, NewOutline) else ()
