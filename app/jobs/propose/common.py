"""What the jobs of every kind of proposal share."""

from dataclasses import dataclass, field

from sqlmodel import col, select

from app.core.words import Move, Request
from app.jobs import records
from app.moves.results import Suggestion
from app.store.database import Db
from app.store.tables import Job


@dataclass(frozen=True)
class Suggested:
    suggestions: list[Suggestion]
    seen: dict[str, int] = field(default_factory=dict)
    """The revision of each record as the move saw it."""
    conflicts: list[list[str]] | None = None
    """For each suggestion, the intents that it conflicts with."""


def enqueue(db: Db, want: Request, project_id: str | None, subject_id: str, **request: str) -> Job:
    return records.enqueue(db, Move.PROPOSE, project_id, subject_id, want=want.value, **request)


def latest(db: Db, want: Request, subject_id: str) -> Job | None:
    query = select(Job).where(
        Job.subject_id == subject_id, col(Job.request)["want"].as_string() == want
    )
    return db.exec(query.order_by(col(Job.created).desc()).limit(1)).first()
