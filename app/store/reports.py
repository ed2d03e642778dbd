"""What the latest check of each scene found, as it bears on the text and intents of today."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from sqlmodel import col, func, select

from app.core.text import digest
from app.store import intents, revisions
from app.store.database import Db, add, find
from app.store.outline import Node, Outline
from app.store.tables import CheckReport, Deliberate, Intent, Prose, Revision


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


def flagged(db: Db, project_id: str) -> set[str]:
    """The ids of the prose in which the latest check found something."""
    query = select(CheckReport.prose_id).join(Prose).where(Prose.project_id == project_id)
    return set(db.exec(query.where(func.json_array_length(CheckReport.findings) > 0)))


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
        self._deliberate = self._find_deliberate(db)

    def _find_deliberate(self, db: Db) -> set[tuple[str, str]]:
        """The prose and the mark of each finding that the writer meant."""
        made, by_id = set(db.exec(select(Deliberate.digest))), {one.id: one for one in self.intents}
        return {
            (prose_id, mark)
            for prose_id, (report, _) in self._checked.items()
            for found in report.findings
            if (intent := by_id.get(found["intent_id"]))
            and (mark := _mark(intent, found["quote"])) in made
            and _marks(db, prose_id, intent, found["quote"])
        }

    def report(self, node: Node) -> CheckReport | None:
        return self._checked.get(node.id, (None, ""))[0]

    def in_force(self, node: Node) -> list[Intent]:
        return [one for one in self.intents if not intents.exemption(one, node, self.outline)]

    def row(self, node: Node) -> list[Cell]:
        report, text = self._checked.get(node.id, (None, ""))
        gap = _gap(report, text)
        return [self._cell(node, intent, report, text, gap) for intent in self.intents]

    def _cell(
        self, node: Node, intent: Intent, report: CheckReport | None, text: str, gap: str
    ) -> Cell:
        if reason := intents.exemption(intent, node, self.outline):
            return Cell(intent, Standing.EXEMPT, reason)
        if report is None:
            return Cell(intent, Standing.UNCHECKED, gap)
        if report.intents.get(intent.id) != intent.text:
            return Cell(intent, Standing.UNCHECKED, "The intent is newer than the last check.")
        reason = gap or report.unchecked.get(intent.id, "")
        drifts = tuple(self._drifts(report, intent, text))
        if any(not drift.deliberate for drift in drifts):
            return Cell(intent, Standing.DRIFTS, reason, drifts)
        return Cell(intent, Standing.UNCHECKED if reason else Standing.CLEAR, reason, drifts)

    def _drifts(self, report: CheckReport, intent: Intent, text: str) -> Sequence[Drift]:
        """The findings whose sentence is still there, wherever edits have pushed it."""
        drifts = []
        for found in report.findings:
            if found["intent_id"] != intent.id:
                continue
            quote, start = found["quote"], found["start"]
            start = start if text.startswith(quote, start) else text.find(quote)
            if start >= 0:
                deliberate = (report.prose_id, _mark(intent, quote)) in self._deliberate
                drifts.append(Drift(intent, quote, start, start + len(quote), deliberate))
        return drifts


def _gap(report: CheckReport | None, text: str) -> str:
    """Why a report cannot vouch for the whole of this text, if it cannot."""
    if report is None:
        return "This scene has not been checked."
    if not report.complete:
        return "The check did not reach the end of this scene."
    return "" if report.digest == digest(text) else "The scene has changed since it was checked."
