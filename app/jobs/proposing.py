"""Propose, as a job: what a request asks for, and the proposals that come of it."""

from collections.abc import Mapping, Sequence
from typing import Any

from app.core import limits
from app.core.errors import Invalid
from app.core.watch import Silent
from app.core.words import Move, Request
from app.engine.abilities import Models
from app.jobs import project_states, records
from app.jobs.propose import (
    amendment,
    conclusion,
    filing,
    merge,
    outline,
    sections,
    sorting,
    sparring,
    tool,
)
from app.jobs.run import Finish, Run
from app.moves import propose
from app.moves.changes import NewOutline
from app.moves.results import Suggestion
from app.proposals import queue
from app.store import sessions
from app.store.database import Db, find, get
from app.store.tables import Job, Note, Session
from app.tools.toolbox import Toolbox

_SUGGESTERS = {
    Request.FILE: filing.suggest,
    Request.SORT: sorting.suggest,
    Request.MERGE: merge.suggest,
    Request.OUTLINE: outline.suggest,
    Request.SECTIONS: sections.suggest_outline,
    Request.PLACE: sections.suggest_scene,
    Request.AMEND: amendment.suggest,
    Request.SPAR: sparring.suggest,
}
LONG = (Request.SORT, Request.MERGE, Request.SECTIONS)
"""These take longer the more notes there are."""
_READ_AFRESH = (Request.SORT, Request.MERGE, Request.OUTLINE, Request.SECTIONS, Request.AMEND)
"""These read every record that they depend on, so the session's note is no part of their base."""
_NOT_UNDERSTOOD = (
    "I can commit an idea as an intent, replace an intent, keep a question open, file or merge "
    "notes, make or change the outline, write a sparring draft or use a tool. Ask for one of those."
)


def start(db: Db, session: Session, text: str, want: Request | None = None) -> Job:
    """A button says what it `want`s, where a typed request has first to be understood."""
    limits.checked(text, "A request", limits.NOTE, may_be_empty=want is Request.CRYSTALLIZE)
    return records.enqueue(db, Move.PROPOSE, session.project_id, session.id, text=text, want=want)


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
    if want in LONG:
        run.become_long()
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
    if want in _SUGGESTERS:
        made = _SUGGESTERS[want](context, run, models)
    else:
        made = conclusion.suggest(want, context, run, models)
    seen = {record.id: record.revision} if record and want not in _READ_AFRESH else {}
    return submit(made.suggestions, seen | made.seen, run, made.conflicts)


def _note(db: Db, job: Job) -> Note | None:
    """The note that the job is about, or that its session is hardening."""
    if session := db.get(Session, job.subject_id):
        return find(db, Note, session.note_id) if session.note_id else None
    is_about_a_note = job.request.get("want") in (Request.FILE, Request.PLACE)
    return get(db, Note, job.subject_id or "") if is_about_a_note else None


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
