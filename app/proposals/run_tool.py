"""Runs a tool call at the writer's request, for the first time or again."""

from app.core.errors import Conflict
from app.core.words import ProposalState
from app.proposals import review, tool
from app.store.database import Db
from app.store.tables import Job, Proposal


def run(db: Db, proposal: Proposal, *, fingerprint: str | None = None, again: bool = False) -> Job:
    """`fingerprint` is that of the call as the writer saw it. Saying it twice runs it once."""
    if fingerprint not in (None, tool.call_of(proposal).fingerprint):
        raise Conflict("This call was changed somewhere else. Read it again as it now stands.")
    if again and not any(job.live for job in tool.jobs_of(db, proposal)):
        tool.insist(proposal)
        if proposal.state is ProposalState.APPROVED:
            proposal.state = ProposalState.PENDING
    review.approve(db, proposal)
    return tool.jobs_of(db, proposal)[-1]
