"""The job that proposes to merge duplicate notes."""

from app.core.words import ProposalKind, ProposalState, Request
from app.engine.abilities import Models
from app.jobs import project_states
from app.jobs.propose.common import Suggested, enqueue
from app.jobs.run import Run
from app.moves.changes import NoteMerge
from app.moves.propose import RequestContext
from app.moves.propose.merge import merge_notes
from app.proposals import clippings, queue
from app.proposals.payloads import change_of
from app.store import notes
from app.store.database import Db, get
from app.store.tables import Job, Project


def start(db: Db, project: Project) -> Job:
    return enqueue(db, Request.MERGE, project.id, project.id)


def suggest(context: RequestContext, run: Run, models: Models) -> Suggested:
    with run.store.read() as db:
        own = notes.of(db, get(db, Project, run.job.project_id or "").id)
        kept_apart = [
            frozenset(change_of(proposal, NoteMerge).note_ids)
            for proposal in queue.of_kind(db, ProposalKind.MERGE, run.job.project_id)
            if proposal.state is ProposalState.REJECTED
        ]
    entries = [project_states.entry(note) for note in own if not clippings.is_clipping(note)]
    merges = merge_notes(entries, models, run, request=context.request, kept_apart=kept_apart)
    return Suggested(merges, {note.id: note.revision for note in own})
