"""The intents that a proposal conflicts with."""

from collections.abc import Sequence

from sqlmodel import col, select

from app.core.words import JobState
from app.store.database import Db, find
from app.store.tables import Intent, Job, Proposal

JOB = "weigh"
"""The kind of job that looks for them again."""


def of(db: Db, proposal: Proposal) -> list[Intent]:
    """Those still in force."""
    found = (find(db, Intent, intent_id) for intent_id in proposal.conflicts)
    return [intent for intent in found if not (intent.retired or intent.removed)]


def add(db: Db, proposal: Proposal, found: Sequence[Intent]) -> None:
    """`found` holds each intent as it was weighed. One may since have been deleted for good."""
    there = [one for one in found if db.get(Intent, one.id) is not None]
    new = [one for one in there if one.id not in proposal.conflicts]
    proposal.conflicts = [*proposal.conflicts, *(one.id for one in new)]
    proposal.bases = proposal.bases | {one.id: one.revision for one in new}


def receipt(shown: Sequence[Intent]) -> str:
    """What a page or a voice sends back with an approval, to say which of them it showed."""
    return " ".join(map(_mark, shown)) or "none"


def unseen(db: Db, proposal: Proposal, seen: str) -> list[Intent]:
    return [intent for intent in of(db, proposal) if _mark(intent) not in seen.split()]


def unfinished(db: Db, proposal: Proposal) -> Job | None:
    """The latest search for them, unless it came to its end."""
    query = select(Job).where(Job.kind == JOB, Job.subject_id == proposal.id)
    job = db.exec(query.order_by(col(Job.created).desc())).first()
    return job if job and job.state is not JobState.DONE else None


def _mark(intent: Intent) -> str:
    return f"{intent.id}:{intent.revision}"
