"""What a page that asks for proposals shows of its latest request."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.core.words import ProposalState
from app.proposals.preview import Preview, preview
from app.store.database import Db
from app.store.tables import Job, Proposal

_DECIDED_SHOWN = 5


@dataclass(frozen=True)
class RequestStatus:
    """The latest request, and the proposals of its kind: all that wait, then a few decided."""

    job: Job | None
    previews: list[Preview]


def outcome(db: Db, job: Job | None, proposals: Sequence[Proposal]) -> RequestStatus:
    waiting = [one for one in proposals if one.state is ProposalState.PENDING]
    waiting.sort(key=lambda one: one.job_id != (job and job.id))
    decided = sorted(
        ((one.decided, one) for one in proposals if one.decided),
        key=lambda pair: pair[0],
        reverse=True,
    )
    shown = [*waiting, *(one for _, one in decided[:_DECIDED_SHOWN])]
    return RequestStatus(job, [preview(db, one) for one in shown])
