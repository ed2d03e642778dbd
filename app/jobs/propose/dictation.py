"""The job that proposes to split and title a dictated note. It follows every dictation."""

from typing import Any

from app.core import limits
from app.core.spoken import written
from app.engine.abilities import Models
from app.jobs import project_states, records
from app.jobs.run import Finish, Run
from app.moves.propose.dictation import split_dictation
from app.proposals import queue
from app.store import cards, dictations
from app.store.database import Db, find
from app.store.tables import Note, Project
from app.voice_card.card import Card

KIND = "unravel"


def offer(db: Db, note: Note) -> None:
    """Nobody asked for this job, so it never takes the queue's room from those that are."""
    if len(records.live(db)) < limits.QUEUED_JOBS * 3 // 4:
        records.enqueue(db, KIND, note.project_id, note.id)


def task(run: Run, models: Models) -> Finish:
    with run.store.read() as db:
        note = find(db, Note, run.job.subject_id or "")
        source = dictations.behind(db, note.id)
        said = source[0].said[source[1].start : source[1].stop] if source else []
        if note.removed or note.text != written(said):
            return lambda db: {"proposals": []}  # The writer got there first.
        home = db.get(Project, note.project_id) if note.project_id else None
        homes = {} if home else project_states.homes(db)
        voice = Card.parse(cards.of(db, home).text)
    made = split_dictation(
        project_states.entry(note), said, note.project_id, homes, voice, models, run
    )

    def finish(db: Db) -> dict[str, Any]:
        seen = {note.id: note.revision}
        return queue.as_result([queue.submit(db, one, run.job, seen=seen) for one in made])

    return finish
