"""Which scenes the continuity pass has read, so that a partial pass never looks complete."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import case, col, func, select

from app.core.text import digest
from app.store.database import Db
from app.store.outline import Node
from app.store.tables import ContinuityReport, Job, Prose, Revision

UNREAD = "It has not been read."
CHANGED = "It has changed since it was read."


@dataclass(frozen=True)
class Gap:
    node: Node
    reason: str


def record(db: Db, job: Job, prose_id: str, read: str, unchecked: str) -> None:
    if prose := db.get(Prose, prose_id):
        revision = prose.revision if digest(prose.text) == read else 0
        report = ContinuityReport(
            prose_id=prose_id, job_id=job.id, digest=read, revision=revision, unchecked=unchecked
        )
        db.merge(report)


def gaps(db: Db, project_id: str, nodes: Sequence[Node]) -> list[Gap]:
    """Those of these that have words which no pass vouches for."""
    report = ContinuityReport
    newer_text = case((col(Prose.revision) != report.revision, Prose.text))
    query = select(report.prose_id, report.digest, report.unchecked, newer_text).join(Prose)
    query = query.where(Prose.project_id == project_id)
    if len(nodes) == 1:
        query = query.where(Prose.id == nodes[0].id)
    reasons = {
        prose_id: CHANGED if text is not None and digest(text) != read else unchecked
        for prose_id, read, unchecked, text in db.exec(query)
    }
    found = (Gap(node, reasons.get(node.id, UNREAD)) for node in nodes if node.own_words)
    return [gap for gap in found if gap.reason]


def has_changed(db: Db, project_id: str, since: datetime) -> bool:
    """Whether any of a manuscript was written, moved or removed after a moment."""
    clock = select(func.max(Prose.clock)).where(Prose.project_id == project_id).scalar_subquery()
    last = db.exec(select(Revision.created).where(Revision.clock == clock)).first()
    return last is not None and last > since
