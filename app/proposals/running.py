"""The writer's word to run a call, for the first time or again."""

from app.core.errors import Conflict
from app.core.words import ProposalState
from app.proposals import calls, review
from app.store.database import Db
from app.store.tables import Job, Proposal


def run(db: Db, proposal: Proposal, *, fingerprint: str | None = None, again: bool = False) -> Job:
    """`fingerprint` is that of the call as the writer saw it. Saying it twice runs it once."""
    if fingerprint not in (None, calls.call_of(proposal).fingerprint):
        raise Conflict("This call was changed somewhere else. Read it again as it now stands.")
    if again and not any(job.live for job in calls.jobs_of(db, proposal)):
        calls.insist(proposal)
        if proposal.state is ProposalState.APPROVED:
            proposal.state = ProposalState.PENDING
    review.approve(db, proposal)
    return calls.jobs_of(db, proposal)[-1]
