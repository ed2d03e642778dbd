"""Putting suggestions before the writer, and listing those that wait."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sqlalchemy as sa
from sqlmodel import col, func, select

from app.core.words import CONCLUSIONS, ProposalKind, ProposalState
from app.moves.results import Suggestion
from app.proposals.payloads import dumped
from app.store import sessions
from app.store.database import Db, add, find
from app.store.tables import Job, Project, Proposal, Session

REVIEWED_SINGLY = tuple(kind for kind in ProposalKind if kind is not ProposalKind.BIBLE)
"""The story bible's proposals come by the dozen, and wait on its own page."""
_PENDING = col(Proposal.state) == ProposalState.PENDING
_TRASHED = select(Project.id).where(Project.id == Proposal.project_id, col(Project.removed))
_WAITING = _PENDING & ~_TRASHED.exists()
"""A project in the trash takes its proposals with it."""


def submit(
    db: Db,
    suggestion: Suggestion,
    job: Job,
    *,
    seen: Mapping[str, int],
    session_id: str | None = None,
    conflicts: Sequence[str] = (),
) -> Proposal:
    """Queue a suggestion. `seen` holds the revision of each record as the model saw it.

    The same suggestion, while it waits, is one proposal however often it is made.
    """
    change = suggestion.change
    named = (suggestion.note_id, suggestion.supersedes_id, *(change.touched if change else ()))
    proposal = Proposal(
        project_id=suggestion.project_id or job.project_id,
        job_id=job.id,
        session_id=session_id,
        kind=suggestion.kind,
        text=suggestion.text,
        evidence=list(suggestion.evidence),
        note_id=suggestion.note_id,
        supersedes_id=suggestion.supersedes_id,
        payload=dumped(change) if change else {},
        conflicts=[one for one in conflicts if one != suggestion.supersedes_id],
        bases={record_id: seen[record_id] for record_id in (*named, *conflicts) if record_id},
    )
    if session_id:  # Its note may have been moved while the job ran.
        sessions.take_along(find(db, Session, session_id), proposal)
    twin = _renewed(db, proposal, job) or _twin(db, proposal)
    if twin is None:
        return add(db, proposal)
    own = {"approved_text"} if twin.wording != twin.text else set()
    return twin.sqlmodel_update(proposal.model_dump(exclude={"id", "created", *own}))


def as_result(made: Sequence[Proposal]) -> dict[str, Any]:
    """For their job. A payload can hold whole scenes, and is read from the proposal itself."""
    return {"proposals": [one.model_dump(mode="json", exclude={"payload"}) for one in made]}


def _renewed(db: Db, proposal: Proposal, job: Job) -> Proposal | None:
    """The stale proposal that the job was asked to renew, if this one is about the same thing."""
    old = db.get(Proposal, job.request["renews"]) if "renews" in job.request else None
    if not old or old.state is not ProposalState.PENDING or old.job_id == job.id:
        return None
    is_one_of_many = old.kind is ProposalKind.MERGE and not old.bases.keys() & proposal.bases.keys()
    return old if old.kind is proposal.kind and not is_one_of_many else None


def _twin(db: Db, proposal: Proposal) -> Proposal | None:
    """There is one inbox, so a new sorting of it takes the place of any that waits."""
    query = select(Proposal).where(_PENDING, Proposal.kind == proposal.kind)
    if proposal.kind is not ProposalKind.SORTING:
        query = query.where(
            Proposal.project_id == proposal.project_id,
            Proposal.text == proposal.text,
            Proposal.note_id == proposal.note_id,
        )
    return db.exec(query).first()


def pending(
    db: Db,
    project_id: str | None = None,
    kinds: Iterable[ProposalKind] = ProposalKind,
    most: int | None = None,
    skip: int = 0,
) -> list[Proposal]:
    """Oldest first, in one project or in all."""
    query = select(Proposal).where(_WAITING, *_among(project_id, kinds))
    return list(db.exec(query.order_by(col(Proposal.created)).offset(skip).limit(most)))


def count_pending(db: Db, project_id: str | None, kinds: Iterable[ProposalKind]) -> int:
    return db.exec(select(func.count()).where(_WAITING, *_among(project_id, kinds))).one()


def waiting_bibles(db: Db) -> Sequence[tuple[Project, int]]:
    """Each project for whose story bible entries wait, and how many."""
    query = select(Project, func.count()).join(Proposal).where(_PENDING, ~col(Project.removed))
    return db.exec(query.where(Proposal.kind == ProposalKind.BIBLE).group_by(Project.id)).all()


def count_to_review(db: Db) -> int:
    """All that waits for one story bible counts as one."""
    return count_pending(db, None, REVIEWED_SINGLY) + len(waiting_bibles(db))


def decided(
    db: Db, most: int, kinds: Iterable[ProposalKind], project_id: str | None = None
) -> list[Proposal]:
    """Latest first."""
    query = select(Proposal).where(col(Proposal.decided).is_not(None), *_among(project_id, kinds))
    return list(db.exec(query.order_by(col(Proposal.decided).desc()).limit(most)))


def _among(project_id: str | None, kinds: Iterable[ProposalKind]) -> list[sa.ColumnElement[bool]]:
    own = [col(Proposal.project_id) == project_id] if project_id else []
    return [col(Proposal.kind).in_(list(kinds)), *own]


def of_session(db: Db, session_id: str) -> list[Proposal]:
    query = select(Proposal).where(Proposal.session_id == session_id)
    return list(db.exec(query.order_by(col(Proposal.created))))


def of_kind(db: Db, kind: ProposalKind, project_id: str | None = None) -> list[Proposal]:
    """Whatever was decided, oldest first."""
    query = select(Proposal).where(Proposal.kind == kind)
    if project_id:
        query = query.where(Proposal.project_id == project_id)
    return list(db.exec(query.order_by(col(Proposal.created))))


def rejected_wordings(db: Db, project_id: str) -> tuple[str, ...]:
    """A wording that the writer changed before approving it was turned down too."""
    was_edited = (col(Proposal.state) == ProposalState.APPROVED) & (
        col(Proposal.approved_text) != Proposal.text
    )
    query = select(Proposal.text).where(
        Proposal.project_id == project_id,
        (col(Proposal.state) == ProposalState.REJECTED) | was_edited,
        col(Proposal.kind).in_(CONCLUSIONS),
    )
    return tuple(db.exec(query))
