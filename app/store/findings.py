"""What the passes over a manuscript find, stored as it comes so that pages can show it at once.

A job calls these inside `run.saving()`, with `run.job`:

- `add` for each thing that it finds. Finding the same thing again, as after a restart, is harmless.
- `mark_read`, in a continuity pass, for each scene once all its findings are added, in any order.
- `finish` last, as its `Finish`. That gives the job's result.

A check stores its findings through `store.reports`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlmodel import col, func, select

from app.core.anchor import Anchor
from app.core.words import BookPass, Move, ProposalKind
from app.store import anchors, coverage
from app.store.bible import Fact
from app.store.database import Db
from app.store.outline import Outline
from app.store.tables import AgainstKind, Finding, Intent, Job, Note, Proposal, Record

_TABLES: dict[AgainstKind, type[Record]] = {
    AgainstKind.NOTE: Note,
    AgainstKind.FACT: Fact,
    AgainstKind.INTENT: Intent,
}


@dataclass(frozen=True)
class Against:
    """What a sentence goes against, or what a change would break."""

    id: str
    kind: AgainstKind
    quote: str
    """A sentence of the prose or the note, or the wording of the fact or the intent."""
    start: int = 0
    """In prose, about where the sentence is."""


def add(
    db: Db,
    job: Job,
    at: Anchor | None,
    against: Against | None = None,
    *,
    odds: float = 0,
    question: str = "",
) -> None:
    """Store one finding. `at.start` need only be near, and higher `odds` are listed first.

    - Continuity: `at` is the later sentence, and `against` is prose, a note or a fact.
    - Consequences: a passage is `at`, perhaps with the prose that explains it as `against`.
      An intent or a fact that would break is `against`, with no `at`.
    - The argument: `at` is the sentence, and `question` is the model's.
    """
    here = at and anchors.placed(db, at)
    there = _placed(db, against) if against else None
    if (at and not here) or (against and not there):
        return
    same: dict[str, Any] = {
        "kind": job.kind,
        "project_id": job.project_id,
        "subject_id": _subject_of(db, job),
        "prose_id": here and here.prose_id,
        "quote": here.quote if here else "",
    }
    other = {
        "against_kind": against and against.kind,
        "against_id": against and against.id,
        "against_quote": against.quote if against else "",
    }
    if job.kind == Move.CHECK:  # A sentence that is there twice drifts twice.
        same["start"] = here.start if here else None
    # A tick belongs to the passage, however a later pass explains it.
    is_passage = job.kind == BookPass.CONSEQUENCES and at
    earlier = db.exec(select(Finding).filter_by(**same, **({} if is_passage else other))).first()
    finding = earlier or Finding.model_validate(same | {"job_id": job.id})
    finding.sqlmodel_update(other | {"job_id": job.id, "odds": odds, "question": question})
    finding.start = here.start if here else None
    finding.against_start = there.start if there else None
    db.add(finding)


def _placed(db: Db, against: Against) -> Anchor | None:
    """None if it was deleted for good while the job ran."""
    anchor = Anchor(against.id, against.quote, against.start)
    if against.kind is AgainstKind.PROSE:
        return anchors.placed(db, anchor)
    return anchor if db.get(_TABLES[against.kind], against.id) else None


def mark_read(db: Db, job: Job, prose_id: str, digest: str, unchecked: str = "") -> None:
    """A continuity pass has done with a scene, whose text had this `core.text.digest`.

    What earlier passes found there and this one did not is dropped. If the scene could not be
    checked, `unchecked` says why in a sentence, and the earlier findings stay.
    """
    coverage.record(db, job, prose_id, digest, unchecked)
    if not unchecked:
        _drop_earlier(db, job, Finding.prose_id == prose_id)


def _drop_earlier(db: Db, job: Job, *where: Any) -> None:
    """What the writer has settled stays, so that it is still settled if it is found again."""
    query = _list(job.project_id or "", job.kind, _subject_of(db, job))
    for one in db.exec(query.where(Finding.job_id != job.id, ~col(Finding.settled), *where)):
        db.delete(one)


def finish(db: Db, job: Job) -> dict[str, Any]:
    """The result of a continuity, consequences or argument job, as the API gives it."""
    project_id = job.project_id or ""
    outline = Outline.of(db, project_id)
    if job.kind == BookPass.CONTINUITY:
        return _continuity(db, job, outline)
    _drop_earlier(db, job)
    found = [
        one for one in of(db, outline, project_id, job.kind, job.subject_id) if one.job_id == job.id
    ]
    if job.kind == BookPass.CONSEQUENCES:
        broken = [one for one in found if not one.prose_id]
        return {
            "passages": [described(one) for one in found if one.prose_id],
            "intents": _broken(broken, AgainstKind.INTENT),
            "facts": _broken(broken, AgainstKind.FACT),
        }
    return {"findings": [described(one) for one in found if not one.settled]}


def _continuity(db: Db, job: Job, outline: Outline) -> dict[str, Any]:
    """A scene that another pass has read since this one did has that pass's findings."""
    project_id = job.project_id or ""
    gaps = coverage.gaps(db, project_id, outline.under(job.subject_id))
    unread = {gap.node.id for gap in gaps}
    found = [
        one
        for one in of(db, outline, project_id, job.kind, job.subject_id)
        if one.job_id == job.id or one.prose_id not in unread
    ]
    return {
        "findings": [described(one) for one in found if not one.settled],
        "unchecked": [{"prose_id": gap.node.id, "reason": gap.reason} for gap in gaps],
    }


def described(finding: Finding) -> dict[str, Any]:
    """As the API gives it."""
    against = finding.against_id and {
        "id": finding.against_id,
        "kind": finding.against_kind,
        "quote": finding.against_quote,
    }
    fields = {"id", "prose_id", "quote", "start", "question", "settled"}
    return finding.model_dump(include=fields) | {"against": against}


def _broken(found: Sequence[Finding], kind: AgainstKind) -> list[dict[str, Any]]:
    return [
        {"id": one.against_id, "text": one.against_quote, "finding_id": one.id}
        for one in found
        if one.against_kind is kind
    ]


def of(
    db: Db, outline: Outline, project_id: str, kind: str, subject_id: str | None = None
) -> list[Finding]:
    """One pass's list as it bears on today's manuscript, the surest first.

    A consequence stays listed once its sentence is rewritten, for the writer to tick off.
    """
    is_consequences = kind == BookPass.CONSEQUENCES
    query = _list(project_id, kind, list_id(db, subject_id or "") if is_consequences else None)
    found = db.exec(query.order_by(col(Finding.odds).desc(), col(Finding.created))).all()
    if is_consequences:
        return list(found)
    wanted = {node.id for node in outline.under(subject_id)}
    return [one for one in found if one.prose_id in wanted and _still_holds(db, outline, one)]


def beside(db: Db, outline: Outline, prose_id: str) -> list[Finding]:
    """What the continuity pass and the argument's found in one text, in its order."""
    kinds = col(Finding.kind).in_([BookPass.CONTINUITY, BookPass.ARGUMENT])
    query = select(Finding).where(Finding.prose_id == prose_id, kinds).order_by(col(Finding.start))
    return [one for one in db.exec(query).all() if _still_holds(db, outline, one)]


def open_consequences(db: Db, project_id: str) -> dict[str | None, int]:
    """How many are not ticked off, by `list_id`."""
    query = select(Finding.subject_id, func.count()).filter_by(
        project_id=project_id, kind=BookPass.CONSEQUENCES, settled=False
    )
    return dict(db.exec(query.group_by(col(Finding.subject_id))).all())


def _still_holds(db: Db, outline: Outline, finding: Finding) -> bool:
    """Whether both its sentences are still there."""
    if finding.start is None:
        return False
    if finding.against_kind is AgainstKind.PROSE:
        return finding.against_start is not None and bool(outline.get(finding.against_id))
    if finding.against_kind is AgainstKind.NOTE:
        note = db.get(Note, finding.against_id)
        return bool(note and not note.removed and finding.against_quote in note.text)
    if finding.against_kind is AgainstKind.FACT:
        fact = db.get(Fact, finding.against_id)
        return bool(fact and not fact.removed)
    return True


def _list(project_id: str, kind: str, subject_id: str | None) -> Any:
    return select(Finding).filter_by(project_id=project_id, kind=kind, subject_id=subject_id)


def _subject_of(db: Db, job: Job) -> str | None:
    return list_id(db, job.subject_id or "") if job.kind == BookPass.CONSEQUENCES else None


def list_id(db: Db, subject_id: str) -> str:
    """An intent shares one list of consequences with the proposal that it came from."""
    intent = db.get(Intent, subject_id)
    proposal = db.get(Proposal, intent.proposal_id) if intent and intent.proposal_id else None
    return proposal.id if proposal and proposal.kind is ProposalKind.INTENT else subject_id
