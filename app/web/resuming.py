"""Where the writer left off in a project, and what waits for them there."""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import col, select

from app.core.words import BookPass, ProposalKind, ProposalState
from app.jobs import passes, records
from app.proposals import queue
from app.store import findings, reports
from app.store.database import Db
from app.store.outline import Node, Outline
from app.store.tables import Job, Proposal, Prose, Revision

_WORDS_WORTH_READING = 1000


@dataclass(frozen=True)
class Resumption:
    outline: Outline
    scene: Node | None
    """The last that they worked on, or else the first."""
    worked_on: datetime | None
    drifting: int
    """How many scenes."""
    contradictions: int
    questions: int
    """About the argument."""
    consequences: int
    """Of changes, and not yet ticked off."""
    proposals: int
    waiting_entries: int
    reading: Job | None
    """The latest for the story bible."""

    @property
    def offers_reading(self) -> bool:
        """Until a reading has been asked for, or the writer has got on without one."""
        return self.outline.words >= _WORDS_WORTH_READING and not (self.reading or self.worked_on)

    @classmethod
    def of(cls, db: Db, project_id: str) -> "Resumption":
        outline = Outline.of(db, project_id)
        scene, worked_on = _last_scene(db, project_id, outline)

        def count_open(kind: BookPass) -> int:
            return sum(not one.settled for one in findings.of(db, outline, project_id, kind))

        return cls(
            outline,
            scene,
            worked_on,
            drifting=sum(1 for one in reports.flagged(db, project_id) if outline.get(one)),
            contradictions=count_open(BookPass.CONTINUITY),
            questions=count_open(BookPass.ARGUMENT),
            consequences=_open_consequences(db, project_id),
            proposals=queue.count_pending(db, project_id, queue.REVIEWED_SINGLY),
            waiting_entries=queue.count_pending(db, project_id, [ProposalKind.BIBLE]),
            reading=records.latest(db, BookPass.BIBLE, project_id),
        )


def _open_consequences(db: Db, project_id: str) -> int:
    """A change that the writer rejected breaks nothing."""
    return sum(
        one.open
        for one in passes.changes(db, project_id)
        if not (isinstance(one.subject, Proposal) and one.subject.state is ProposalState.REJECTED)
    )


def _last_scene(db: Db, project_id: str, outline: Outline) -> tuple[Node | None, datetime | None]:
    """An import's scenes have one revision each, so none of those counts as worked on."""
    query = select(Prose.id, Revision.created).join(Revision, col(Revision.clock) == Prose.clock)
    query = query.where(Prose.project_id == project_id, Prose.revision > 1, Prose.words > 0)
    latest = query.where(~col(Prose.removed)).order_by(col(Prose.clock).desc()).limit(1)
    if row := db.exec(latest).first():
        return outline.get(row[0]), row[1]
    leaves = (node for node in outline if node.own_words or node.index == node.last_index)
    return next(leaves, None), None
