"""The writer's turn, as a job: a reply to it or, if it is a request, a proposal."""

from typing import Any

from app.context.book import Quote
from app.core.watch import Silent
from app.core.words import Move, Request, Stance
from app.engine.abilities import Models
from app.jobs import proposing, records
from app.jobs.prompt_recorder import PromptRecorder
from app.jobs.propose import tool
from app.jobs.replying import Replying
from app.jobs.run import Finish, Run
from app.moves.interrogate import Expects, understand
from app.moves.results import Reply
from app.store import cache_progress, prompt_log, sessions
from app.store.database import Db, find
from app.store.tables import Job, Note, Session, Turn
from app.tools.toolbox import Toolbox

_PROPOSED = "Here is a proposal."
_NOTHING_TO_PROPOSE = "There is nothing new to propose for that."


def start(
    db: Db, session: Session, text: str, *, as_an_idea: bool = False, as_a_question: bool = False
) -> Job:
    """Store the writer's turn, and queue the reply to it. If they have said that it is an idea or
    a question, the model is not asked what it is."""
    turn = sessions.say(db, session, text)
    request = {"turn_id": turn.id, "as_an_idea": as_an_idea, "as_a_question": as_a_question}
    return records.enqueue(db, Move.INTERROGATE, session.project_id, session.id, **request)


def harden(db: Db, note: Note) -> Session:
    """Open the note's session, and question the note unless that has been done as it stands."""
    session = sessions.start_hardening(db, note)
    if all(turn.text != note.text for turn in sessions.turns(db, session.id)):
        start(db, session, note.text, as_an_idea=True)
    return session


def task(toolbox: Toolbox, run: Run, models: Models) -> Finish:
    with run.store.read() as db:
        asked = find(db, Turn, run.job.request["turn_id"])
        earlier = [
            job for job in records.about(db, asked.session_id) if job.created < run.job.created
        ]
    if run.job.request.get("as_an_idea"):
        return _reply(asked, Expects.QUESTION, run, models)
    if run.job.request.get("as_a_question"):
        return _reply(asked, Expects.ANSWER, run, models)
    raised = any((job.result or {}).get("conflicts") for job in earlier[-1:])
    meant = understand(asked.text, models, Silent(run), after_a_conflict=raised)
    if isinstance(meant, Expects):
        return _reply(asked, meant, run, models)
    want = Request.TOOL if tool.is_asked_for(toolbox, asked.text, run) else meant
    until = asked.position - 1
    with run.saving() as db:
        # As a propose job has them, so that a stale proposal can be asked for again.
        terms = {"want": want, "text": asked.text, "until": until}
        find(db, Job, run.job.id).request = run.job.request | terms
    submit = proposing.carry_out(want, asked.text, until, run, models)

    def finish(db: Db) -> dict[str, Any]:
        made = submit(db)
        text = _PROPOSED if made["proposals"] else _NOTHING_TO_PROPOSE
        sessions.reply(db, asked, text).stance = Stance.PROPOSED
        return _result(Reply(text, Stance.PROPOSED)) | made

    return finish


def _reply(asked: Turn, expects: Expects, run: Run, models: Models) -> Finish:
    with run.store.read() as db:
        session = find(db, Session, asked.session_id)
        so_far = [one for one in sessions.turns(db, session.id) if one.position <= asked.position]
        replying = Replying.to(db, session.project_id, so_far, expects, models.writer.window)
    recorder = PromptRecorder(models)

    def say(piece: str) -> None:
        with run.saving() as db:
            sessions.reply(db, asked, run.release(db, piece))

    reply, taken = replying.reply(recorder.models, run, say), replying.taken
    log = recorder.log(run.job.id)

    def finish(db: Db) -> dict[str, Any]:
        sessions.reply(db, asked, reply.text).stance = reply.stance
        prompt_log.keep(db, log, recorder.calls)
        if taken.project_state.read is None:
            cache_progress.mark_read(db, session.project_id, taken.clock)
        return _result(reply)

    return finish


def _cited(quote: Quote) -> dict[str, Any]:
    return {"prose_id": quote.prose_id, "quote": quote.text, "start": quote.start}


def _result(reply: Reply) -> dict[str, Any]:
    return {
        "text": reply.text,
        "stance": reply.stance,
        "proposals": [],
        "conflicts": [{"id": intent.id, "text": intent.text} for intent in reply.conflicts],
        "quotes": [*map(_cited, reply.quotes)],
        "nearest": [*map(_cited, reply.nearest)],
        "way_out": reply.way_out,
        "wants_draft": reply.wants_draft,
        "left_out": [entry.id for entry in reply.left_out],
        "turns_left_out": reply.turns_left_out,
        "rejections": reply.rejections,
    }
