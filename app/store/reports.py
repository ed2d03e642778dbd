"""What the latest check of each scene found, as it bears on the text and intents of today."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from sqlmodel import col, func, select

from app.core.anchor import Anchor
from app.core.text import digest
from app.core.words import Move
from app.store import anchors, findings, intents, revisions
from app.store.database import Db, add, find
from app.store.findings import Against
from app.store.outline import Node, Outline
from app.store.tables import (
    AgainstKind,
    CheckReport,
    Deliberate,
    Finding,
    Intent,
    IntentReport,
    Job,
    Prose,
    Revision,
)


class Standing(StrEnum):
    """How one scene stands against one intent."""

    DRIFTS = "drifts"
    CLEAR = "clear"
    UNCHECKED = "unchecked"
    EXEMPT = "exempt"


@dataclass(frozen=True)
class Drift:
    intent: Intent
    quote: str
    start: int
    end: int
    deliberate: bool


@dataclass(frozen=True)
class Cell:
    intent: Intent
    standing: Standing
    reason: str = ""
    drifts: tuple[Drift, ...] = ()


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _mark(intent: Intent, quote: str) -> str:
    return digest(intent.id, intent.text, _spaced(quote))


def _marks(db: Db, prose_id: str, intent: Intent, quote: str) -> list[Deliberate]:
    """Those made in this prose, or in any that the sentence has left for it, as by a split."""
    query = select(Deliberate, Prose).join(Prose).where(Deliberate.digest == _mark(intent, quote))

    def holds(prose: Prose | None) -> bool:
        return bool(prose and not prose.removed and _spaced(quote) in _spaced(prose.text))

    def has_moved_here(mark: Deliberate, where: Prose) -> bool:
        """A twin that was here already when the mark was made is another sentence."""
        then = select(func.max(Revision.clock)).where(
            Revision.record_id == prose_id, Revision.created <= mark.created
        )
        here_then = revisions.as_of(db, find(db, Prose, prose_id), db.exec(then).one() or 0)
        return not holds(where) and not holds(here_then)

    found = db.exec(query).all()
    return [mark for mark, where in found if where.id == prose_id or has_moved_here(mark, where)]


def set_deliberate(db: Db, prose: Prose, intent: Intent, quote: str, deliberate: bool) -> None:
    for earlier in _marks(db, prose.id, intent, quote):
        db.delete(earlier)
    if deliberate:
        add(db, Deliberate(prose_id=prose.id, intent_id=intent.id, digest=_mark(intent, quote)))


def add_drift(db: Db, job: Job, at: Anchor, intent_id: str, wording: str) -> None:
    """Store a sentence that a check found to drift from an intent that had this wording."""
    if db.get(Intent, intent_id):
        findings.add(db, job, at, Against(intent_id, AgainstKind.INTENT, wording))


def begin(db: Db, report: CheckReport) -> None:
    """Store a scene's report before it is checked, in place of the last one and its findings."""
    db.merge(report)
    for one in db.exec(select(Finding).filter_by(kind=Move.CHECK, prose_id=report.prose_id)):
        db.delete(one)


def record_keeping(
    db: Db, intent_id: str, wording: str, kept: Anchor | None, *, is_promise: bool
) -> None:
    """Store what a check of the whole manuscript found for an intent that had this wording.

    `kept` is a sentence that keeps it. With none, a promise is "not found" and any other intent
    is "clear".
    """
    if db.get(Intent, intent_id):
        here = kept and anchors.placed(db, kept)
        report = IntentReport(intent_id=intent_id, wording=wording, is_promise=is_promise)
        db.merge(report.sqlmodel_update(asdict(here) if here else {}))


def flagged(db: Db, project_id: str) -> set[str]:
    """The ids of the prose that drifts, going by its latest check."""
    found = drifts(db, intents.of(db, project_id), Prose.project_id == project_id)
    return {prose_id for prose_id, drift in found if not drift.deliberate}


def drifts(db: Db, among: Sequence[Intent], where: Any) -> Iterator[tuple[str, Drift]]:
    """The findings whose sentence and intent are unchanged, in the prose that meets a condition."""
    by_id, marks = {one.id: one for one in among}, set(db.exec(select(Deliberate.digest)))
    query = select(Prose.id, Finding).join(Finding).where(Finding.kind == Move.CHECK, where)
    for prose_id, found in db.exec(query.order_by(col(Finding.start))).all():
        intent, quote, start = by_id.get(found.against_id or ""), found.quote, found.start
        if intent and intent.text == found.against_quote and start is not None:
            meant = _mark(intent, quote) in marks and bool(_marks(db, prose_id, intent, quote))
            yield prose_id, Drift(intent, quote, start, start + len(quote), meant)


class Standings:
    """The standing of some of a project's scenes against all its intents."""

    def __init__(
        self,
        db: Db,
        project_id: str,
        prose_id: str | None = None,
        pick: Callable[[list[Node]], list[Node]] = list,
    ) -> None:
        """`pick` narrows the scenes under `prose_id` before any of their text is read."""
        self.outline = Outline.of(db, project_id)
        self.intents = intents.of(db, project_id)
        self.scenes = pick([node for node in self.outline.under(prose_id) if node.own_words])
        wanted = col(Prose.id).in_([node.id for node in self.scenes])
        checked = db.exec(select(CheckReport, Prose.text).join(Prose).where(wanted))
        self._checked = {report.prose_id: (report, text) for report, text in checked}
        self._found: dict[tuple[str | None, str | None], list[Drift]] = defaultdict(list)
        for prose_id, drift in drifts(db, self.intents, wanted):
            self._found[prose_id, drift.intent.id].append(drift)

    def report(self, node: Node) -> CheckReport | None:
        return self._checked.get(node.id, (None, ""))[0]

    def in_force(self, node: Node) -> list[Intent]:
        return [one for one in self.intents if not intents.exemption(one, node, self.outline)]

    def row(self, node: Node) -> list[Cell]:
        report, text = self._checked.get(node.id, (None, ""))
        gap = _gap(report, text)
        return [self._cell(node, intent, report, gap) for intent in self.intents]

    def cell(self, node: Node, intent: Intent) -> Cell:
        report, text = self._checked.get(node.id, (None, ""))
        return self._cell(node, intent, report, _gap(report, text))

    def _cell(self, node: Node, intent: Intent, report: CheckReport | None, gap: str) -> Cell:
        if reason := intents.exemption(intent, node, self.outline):
            return Cell(intent, Standing.EXEMPT, reason)
        if report is None:
            reason = gap
        elif report.intents.get(intent.id) != intent.text:
            reason = "The intent is newer than the last check."
        else:
            reason = gap or report.unchecked.get(intent.id, "")
        found = tuple(self._found.get((node.id, intent.id), ()))
        if any(not drift.deliberate for drift in found):
            return Cell(intent, Standing.DRIFTS, reason, found)
        return Cell(intent, Standing.UNCHECKED if reason else Standing.CLEAR, reason, found)


def _gap(report: CheckReport | None, text: str) -> str:
    """Why a report cannot vouch for the whole of this text, if it cannot."""
    if report is None:
        return "It has not been checked."
    if not report.complete:
        return "The check did not reach its end."
    return "" if report.digest == digest(text) else "It has changed since it was checked."
