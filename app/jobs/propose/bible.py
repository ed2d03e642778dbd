"""Distilling a manuscript into its story bible, as a job."""

from dataclasses import replace

from app.core.languages import ENGLISH
from app.core.watch import Share
from app.core.words import BookPass, ProposalKind
from app.engine.abilities import Models
from app.jobs import books, project_states, records
from app.jobs.run import Finish, Run
from app.moves.distill import FactFinder, cast
from app.proposals import bible, queue
from app.store.database import Db, get
from app.store.tables import Job, Project

_CAST_SENTENCES = 200
"""The cast takes about as long as the facts of so many sentences."""


def start(db: Db, project_id: str) -> Job:
    return records.enqueue(db, BookPass.BIBLE, get(db, Project, project_id).id, None)


def task(run: Run, models: Models) -> Finish:
    """The cast is proposed at once. Each entry's proposal then grows as its facts are found."""
    project_id = run.job.project_id or ""
    with run.store.read() as db:
        book, approved = books.written(db, project_id), books.bible(db, project_id)
        voice = project_states.take(db, project_id).project_state.voice
    total = _CAST_SENTENCES + len(book.texts)
    drafts = cast(book, approved, models, Share(run, 0, _CAST_SENTENCES, total))
    with run.saving() as db:
        for draft in drafts:
            bible.offer(db, run.job, draft)
    by_name, finder = (
        {one.name: one for one in drafts},
        FactFinder(book, drafts, voice, models, run),
    )
    for passage, gained in finder.read_each(book.passages if book.language == ENGLISH else ()):
        run.progress(_CAST_SENTENCES + passage.start, total)
        for name in gained:
            with run.saving() as db:
                bible.offer(db, run.job, replace(by_name[name], facts=tuple(finder.found[name])))
    return lambda db: queue.as_result(queue.pending(db, project_id, [ProposalKind.BIBLE]))
