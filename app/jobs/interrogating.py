"""Interrogate, as a job."""

from dataclasses import replace
from typing import Any

from app.core.english import FUNCTION_WORDS
from app.core.words import Move
from app.engine.abilities import Models
from app.jobs import records, snapshots
from app.jobs.run import Finish, Run
from app.jobs.witness import Witness
from app.moves.interrogate import interrogate
from app.store import readings, search, sessions, sights
from app.store.database import Db, find
from app.store.tables import Job, Note, Session, Turn

_MOST_RECALLED = 40


def start(db: Db, session: Session, text: str) -> Job:
    """Store the writer's turn, and queue the reply to it."""
    turn = sessions.say(db, session, text)
    return records.enqueue(db, Move.INTERROGATE, session.project_id, session.id, turn_id=turn.id)


def harden(db: Db, note: Note) -> Session:
    """Open the note's session, and question the note unless that has been done as it stands."""
    session = sessions.start_hardening(db, note)
    if all(turn.text != note.text for turn in sessions.turns(db, session.id)):
        start(db, session, note.text)
    return session


def task(run: Run, models: Models) -> Finish:
    with run.store.read() as db:
        asked = find(db, Turn, run.job.request["turn_id"])
        session = find(db, Session, asked.session_id)
        so_far = [one for one in sessions.turns(db, session.id) if one.position <= asked.position]
        note = snapshots.entry(find(db, Note, session.note_id)) if session.note_id else None
        taken = snapshots.take(db, session.project_id)
        turns = snapshots.conversation(db, so_far, models.writer.window)
        words = (word for word in asked.text.lower().split() if word not in FUNCTION_WORDS)
        matching = search.notes_with_any(db, session.project_id, words, _MOST_RECALLED)
    snapshot, witness = replace(taken.snapshot, matching=tuple(matching)), Witness(models)

    def say(piece: str) -> None:
        with run.saving() as db:
            sessions.reply(db, asked, run.release(db, piece))

    reply = interrogate(snapshot, turns, witness.models, run, say, note=note)
    sight = witness.sight(run.job.id)

    def finish(db: Db) -> dict[str, Any]:
        sessions.reply(db, asked, reply.text).stance = reply.stance
        sights.keep(db, sight, witness.calls)
        if snapshot.read is None:
            readings.mark_read(db, session.project_id, taken.clock)
        return {
            "text": reply.text,
            "stance": reply.stance,
            "way_out": reply.way_out,
            "wants_draft": reply.wants_draft,
            "left_out": [entry.id for entry in reply.left_out],
            "turns_left_out": reply.turns_left_out,
            "rejections": reply.rejections,
        }

    return finish
