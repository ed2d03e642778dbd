"""The proposals that reshape what is there: an outline, merged or sorted notes, an amended card."""

from dataclasses import dataclass, replace

from sqlmodel import col, select

from app.core import limits
from app.core.errors import Invalid
from app.core.words import Move, ProposalKind, ProposalState, Request, Role
from app.engine.abilities import Models
from app.jobs import feedback, project_states, records
from app.jobs.run import Run
from app.moves.changes import NoteMerge
from app.moves.propose import RequestContext
from app.moves.propose.amendment import amend
from app.moves.propose.merge import merge_notes
from app.moves.propose.outline import Manuscript, restructure
from app.moves.propose.sorting import sort_inbox
from app.moves.results import Suggestion
from app.proposals import clippings, queue
from app.proposals.outline import rows
from app.proposals.payloads import change_of
from app.store import cards, notes, projects, prose
from app.store.database import Db, get
from app.store.tables import Job, Project, VoiceCard

REQUESTS = (Request.OUTLINE, Request.MERGE, Request.SORT, Request.AMEND)
INBOX = "inbox"
"""Stands for the subject of a job that sorts it."""


@dataclass(frozen=True)
class Made:
    suggestions: list[Suggestion]
    seen: dict[str, int]
    """The revision of each record as the move saw it."""


def start_outline(db: Db, project: Project, text: str) -> Job:
    limits.checked(text, "A request", limits.NOTE)
    return _start(db, Request.OUTLINE, project.id, project.id, text=text)


def start_merging(db: Db, project: Project) -> Job:
    return _start(db, Request.MERGE, project.id, project.id)


def start_sorting(db: Db) -> Job:
    if not projects.every(db):
        raise Invalid("There is no project to sort the inbox into yet. Start one first.")
    return _start(db, Request.SORT, None, INBOX)


def start_amending(db: Db, card: VoiceCard) -> Job:
    return _start(db, Request.AMEND, None, card.id)


def latest(db: Db, want: Request, subject_id: str) -> Job | None:
    query = select(Job).where(
        Job.subject_id == subject_id, col(Job.request)["want"].as_string() == want
    )
    return db.exec(query.order_by(col(Job.created).desc()).limit(1)).first()


def _start(db: Db, want: Request, project_id: str | None, subject_id: str, **request: str) -> Job:
    return records.enqueue(db, Move.PROPOSE, project_id, subject_id, want=want.value, **request)


def reshape(want: Request, context: RequestContext, run: Run, models: Models) -> Made:
    match want:
        case Request.OUTLINE:
            return _outline(context, run, models)
        case Request.MERGE:
            return _merge(context, run, models)
        case Request.SORT:
            return _sort(run, models)
        case _:
            return _amend(run, models)


def _outline(context: RequestContext, run: Run, models: Models) -> Made:
    project_id = run.job.project_id or ""
    with run.store.read() as db:
        taken, written = project_states.take(db, project_id), prose.of(db, project_id)
        book = Manuscript(rows.current(db, project_id), {one.id: one.text for one in written})
        seen = taken.seen | {one.id: one.revision for one in written}
    said = [turn.text for turn in context.turns if turn.role is Role.WRITER]
    this = context.note.text if context.note else next(reversed(said), None)
    return Made(
        restructure(context.request, book, taken.project_state, models, run, this=this), seen
    )


def _merge(context: RequestContext, run: Run, models: Models) -> Made:
    with run.store.read() as db:
        own = notes.of(db, get(db, Project, run.job.project_id or "").id)
        kept_apart = [
            frozenset(change_of(proposal, NoteMerge).note_ids)
            for proposal in queue.of_kind(db, ProposalKind.MERGE, run.job.project_id)
            if proposal.state is ProposalState.REJECTED
        ]
    entries = [project_states.entry(note) for note in own if not clippings.is_clipping(note)]
    merges = merge_notes(entries, models, run, request=context.request, kept_apart=kept_apart)
    return Made(merges, {note.id: note.revision for note in own})


def _sort(run: Run, models: Models) -> Made:
    with run.store.read() as db:
        inbox = notes.of(db, None)
        homes = project_states.homes(db)
    sorting = sort_inbox([project_states.entry(note) for note in inbox], homes, models, run)
    return Made(sorting, {note.id: note.revision for note in inbox})


def _amend(run: Run, models: Models) -> Made:
    with run.store.read() as db:
        if run.job.project_id:
            card = cards.of(db, get(db, Project, run.job.project_id))
        else:
            card = get(db, VoiceCard, run.job.subject_id or "")
        gathered, users = feedback.gathered(db, card), cards.users(db, card)
    if not users:
        raise Invalid("No project uses this card yet, so it has nothing to learn from.")
    amendments = amend(card.id, card.text, gathered, models, run)
    # A proposal belongs to a project, though this kind speaks for all that use the card.
    home = run.job.project_id or users[0]
    return Made([replace(one, project_id=home) for one in amendments], {})
