"""Decisions on proposals that also need a job, as pages and the API both make them."""

from typing import Any

from app.core import limits
from app.core.errors import Conflict
from app.core.words import Move, ProposalKind, ProposalState
from app.jobs import conflict_recheck, records, transcribing
from app.jobs.services import Services
from app.proposals import queue, renewing, review
from app.store import dictations
from app.store.database import Db, find, get
from app.store.dictations import Dictation
from app.store.tables import Job, Proposal
from app.web.depends import Write


def approve(
    services: Services, write: Write, proposal_id: str, text: str | None = None, **terms: Any
) -> Proposal:
    """Its conflicts are those of this moment. `terms` are those of `review.approve`."""

    def decide(db: Db) -> Proposal:
        proposal = review.approve(db, get(db, Proposal, proposal_id), text, **terms)
        conflict_recheck.after_change(db, services.model_manager, proposal.project_id)
        return proposal

    if text is not None:  # It is stored, to be weighed, before it is approved.
        limits.checked(text, "The wording", limits.PROSE)
    conflict_recheck.before_approval(services.store, services.model_manager, proposal_id, text)
    return write(decide)


def renew(db: Db, services: Services, proposal_id: str) -> Proposal:
    """Where that takes a model, the proposal stays as it is until the job has its successor."""
    proposal = get(db, Proposal, proposal_id)
    if proposal.state is not ProposalState.PENDING:
        raise Conflict(f"This proposal is already {proposal.state}. Undo that first.")
    way = renewing.way(db, proposal)
    if way is None:
        if reason := review.staleness(db, proposal):
            raise Conflict(f"{reason} Nothing is left to propose, so it can only be rejected.")
    elif not isinstance(way, Job):
        way()
        conflict_recheck.after_change(db, services.model_manager, proposal.project_id)
    elif not ((earlier := renewing.attempt(db, proposal)) and earlier.live):
        request = way.request | {"renews": proposal.id}
        records.enqueue(db, Move.PROPOSE, way.project_id, way.subject_id, **request)
    return proposal


def hear_again(db: Db, dictation_id: str, language: str | None) -> Job:
    """A sorting that waits was made of words that the writer has now called wrong."""
    job = transcribing.hear_again(db, find(db, Dictation, dictation_id), language)
    made = {note.id for note in dictations.notes_of(db, dictation_id)}
    for proposal in queue.pending(db, None, [ProposalKind.DICTATION]):
        if proposal.note_id in made:
            review.reject(proposal)
    return job
