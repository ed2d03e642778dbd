"""A project's findings, open and settled, on their way out and back in.

An import adds those that the project lacks. What a pass has read does not travel with them, so a
manuscript that comes in never looks checked.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from sqlmodel import select

from app.core import limits
from app.core.anchor import Anchor
from app.core.words import BookPass, JobState, Move
from app.exchange.naming import blaming
from app.exchange.portable_project import PortableEntry, PortableProject, walk
from app.store import anchors, findings, intents, reports
from app.store.database import Db, add
from app.store.outline import Outline
from app.store.tables import AgainstKind, Finding, Intent, Job, Project, Prose, Record

_LINKS = ("prose_id", "against_id", "subject_id")


def pack(db: Db, project_id: str, portable: PortableProject) -> None:
    """Last, since a finding goes only with all that it names."""
    exported = {one.key for one in portable.entries}
    exported |= {piece.key for piece, _ in walk(portable.pieces)}
    outline = Outline.of(db, project_id)
    lists: list[tuple[BookPass, str | None]] = [(BookPass.CONTINUITY, None)]
    lists += [
        (BookPass.ARGUMENT, None),
        *((BookPass.CONSEQUENCES, i.key) for i in portable.intents),
    ]
    every = [
        _packed(one, subject_id)
        for kind, subject_id in lists
        for one in findings.of(db, outline, project_id, kind, subject_id)
    ]
    every += (_packed(one, None) for one in _drifts(db, project_id, outline))
    portable.findings = [one for one in every if exported.issuperset(one.links.values())]


def _drifts(db: Db, project_id: str, outline: Outline) -> Iterator[Finding]:
    """In reading order. A drift is settled by a mark of its own, which outlives the finding."""
    found = reports.drifts(db, intents.of(db, project_id), Prose.project_id == project_id)
    placed = ((node, drift) for prose_id, drift in found if (node := outline.get(prose_id)))
    for node, drift in sorted(placed, key=lambda pair: pair[0].index):
        yield Finding(
            kind=Move.CHECK,
            project_id=project_id,
            job_id="",
            prose_id=node.id,
            quote=drift.quote,
            start=drift.start,
            against_id=drift.intent.id,
            against_quote=drift.intent.text,
            settled=drift.deliberate,
        )


def _packed(finding: Finding, subject_id: str | None) -> PortableEntry:
    fields = {
        "kind": str(finding.kind),
        "settled": finding.settled,
        "start": finding.start,
        "against_quote": finding.against_quote[: limits.NOTE] or None,
        "against_start": finding.against_start,
        "question": finding.question or None,
        "odds": finding.odds or None,
    }
    named = zip(_LINKS, (finding.prose_id, finding.against_id, subject_id), strict=True)
    links = {column: key for column, key in named if key}
    return PortableEntry(finding.id, finding.quote, fields, links)


def compared(
    db: Db, project_id: str | None, portable: PortableProject
) -> Iterator[tuple[str, PortableEntry, bool]]:
    """Each, with its noun and whether the project lacks it."""
    query = select(Finding.kind, Finding.quote, Finding.against_quote)
    known = set(map(tuple, db.exec(query.where(Finding.project_id == project_id))))
    for one in portable.findings:
        sign = one.fields["kind"], one.text, one.fields["against_quote"]
        yield Finding.noun, one, sign not in known


def save(db: Db, project: Project, portable: PortableProject, by_key: Mapping[str, Record]) -> None:
    """`by_key` holds what the same import brought or matched. A finding needs all that it names."""
    jobs: dict[tuple[str, str | None], Job] = {}
    for packed in [one for _, one, is_new in compared(db, project.id, portable) if is_new]:
        if not all(key in by_key for key in packed.links.values()):
            continue
        scene, against, subject = (by_key.get(packed.links.get(one, "")) for one in _LINKS)
        which = packed.fields["kind"], subject.id if isinstance(subject, Intent) else None
        jobs[which] = jobs.get(which) or _job(db, project, which[0], subject)
        with blaming(packed.key):
            finding = add(db, _finding(db, jobs[which], packed, scene, against))
        if finding.kind == Move.CHECK and finding.settled:
            finding.settled = False
            if isinstance(scene, Prose) and isinstance(against, Intent):
                reports.set_deliberate(db, scene, against, finding.quote, deliberate=True)


def _job(db: Db, project: Project, kind: str, subject: Record | None) -> Job:
    """Every finding has one. As old as the project, it vouches for none of the manuscript."""
    job = Job(kind=kind, project_id=project.id, state=JobState.DONE, created=project.created)
    if kind == BookPass.CONSEQUENCES and isinstance(subject, Intent):
        job.subject_id, job.request = subject.id, {"wording": subject.text}
    return add(db, job)


def _finding(
    db: Db, job: Job, packed: PortableEntry, scene: Record | None, against: Record | None
) -> Finding:
    fields: dict[str, Any] = packed.fields | {"quote": packed.text}
    for name in ("quote", "against_quote", "question"):
        limits.checked(fields[name], "A finding", limits.PROSE, may_be_empty=True)
    fields |= {"project_id": job.project_id, "job_id": job.id}
    if job.subject_id:
        fields["subject_id"] = findings.list_id(db, job.subject_id)
    if isinstance(scene, Prose):
        fields |= {"prose_id": scene.id, "start": _start(db, scene, packed.text, fields["start"])}
    if against and against.noun in set(AgainstKind):
        fields |= {"against_id": against.id, "against_kind": against.noun}
    if isinstance(against, Prose):
        near = fields["against_start"]
        fields["against_start"] = _start(db, against, fields["against_quote"], near)
    return Finding.model_validate(fields)


def _start(db: Db, scene: Prose, quote: str, near: int | None) -> int | None:
    """In the text that the project has, which need not be the file's."""
    here = anchors.placed(db, Anchor(scene.id, quote, near))
    return here.start if here else None
