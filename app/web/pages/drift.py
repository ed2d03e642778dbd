"""Checks: how each intent stands, and one scene's findings at their sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from app.core.text import paragraphs
from app.core.words import Move
from app.jobs import checking, records
from app.store import intent_statuses, reports
from app.store.database import Db, find, get
from app.store.intent_statuses import Status
from app.store.outline import Node, Outline
from app.store.reports import Cell, Drift, Standings
from app.store.tables import CheckReport, Intent, Job, Project, Prose
from app.web.depends import Write
from app.web.page import Field, Page
from app.web.paging import Skip

router = APIRouter()

_ROWS = 40


@dataclass(frozen=True)
class ProseStatus:
    """How one piece of prose stands, leaving aside any that it holds."""

    outline: Outline
    cells: list[Cell]
    report: CheckReport | None
    job: Job | None

    @classmethod
    def of(cls, db: Db, scene: Prose) -> "ProseStatus":
        standings = Standings(db, scene.project_id, scene.id, lambda scenes: scenes[:1])
        node = standings.outline[scene.id]
        job = checking.latest(db, standings, node)
        return cls(standings.outline, standings.row(node), standings.report(node), job)

    @property
    def drifts(self) -> list[Drift]:
        """In the order of the text, with those that are deliberate."""
        return sorted((one for cell in self.cells for one in cell.drifts), key=lambda d: d.start)


@dataclass(frozen=True)
class MarkedParagraph:
    runs: list[tuple[str, bool]]
    """Its text in pieces, each with whether it is part of a finding."""
    drifts: list[Drift]


def _paragraphs(text: str, drifts: Sequence[Drift]) -> Iterator[MarkedParagraph]:
    for span in paragraphs(text):
        start, end = span.start, span.end
        here = [one for one in drifts if start <= one.start < end]
        marked = [(one.start, min(one.end, end)) for one in here if not one.deliberate]
        cuts = sorted({start, end, *(edge for mark in marked for edge in mark)})
        runs = [
            (text[left:right], any(low <= left < high for low, high in marked))
            for left, right in pairwise(cuts)
        ]
        yield MarkedParagraph(runs, here)


@router.get("/projects/{id}/drift")
def drift_map(id: str, page: Page, under: str | None = None) -> Response:
    project, outline = get(page.db, Project, id), Outline.of(page.db, id)
    statuses = intent_statuses.of(page.db, id, outline, under)
    return page.show(
        "drift.html",
        project,
        outline=outline,
        groups={status: [one for one in statuses if one.status is status] for status in Status},
        job=records.latest(page.db, Move.CHECK, id),
        under=outline.get(under),
    )


@router.get("/intents/{id}/drift")
def scenes_by_standing(id: str, page: Page, flagged: bool = False, skip: Skip = 0) -> Response:
    intent = get(page.db, Intent, id)
    project = get(page.db, Project, intent.project_id)
    found = {key for key, _ in reports.drifts(page.db, [intent], Prose.project_id == project.id)}

    def pick(scenes: list[Node]) -> list[Node]:
        return [node for node in scenes if node.id in found or not flagged][skip:][: _ROWS + 1]

    standings = Standings(page.db, project.id, pick=pick)
    return page.show(
        "intent_drift.html",
        project,
        intent=intent,
        outline=standings.outline,
        rows=[(node, standings.cell(node, intent)) for node in standings.scenes[:_ROWS]],
        flagged=flagged,
        earlier=max(skip - _ROWS, 0) if skip else None,
        later=skip + _ROWS if len(standings.scenes) > _ROWS else None,
    )


@router.post("/projects/{id}/check")
def check_manuscript(id: str, page: Page, write: Write) -> Response:
    write(lambda db: checking.start(db, get(db, Project, id).id))
    return page.stay()


@router.get("/prose/{id}/drift")
def findings(id: str, page: Page) -> Response:
    scene = get(page.db, Prose, id)
    verdict = ProseStatus.of(page.db, scene)
    return page.show(
        "findings.html",
        find(page.db, Project, scene.project_id),
        scene=scene,
        verdict=verdict,
        paragraphs=_paragraphs(scene.text, verdict.drifts),
    )


@router.post("/prose/{id}/check")
def check(id: str, page: Page, write: Write) -> Response:
    job = write(lambda db: checking.start(db, get(db, Prose, id).project_id, id))
    if len(Outline.of(page.db, job.project_id or "").under(id)) > 1:
        return page.go(f"/projects/{job.project_id}/drift?under={id}")
    return page.stay()


@router.post("/prose/{id}/deliberate")
def deliberate(
    id: str,
    page: Page,
    write: Write,
    intent_id: Field,
    quote: Field,
    meant: Annotated[bool, Form()],
) -> Response:
    def mark(db: Db) -> Prose:
        scene = get(db, Prose, id)
        reports.set_deliberate(db, scene, get(db, Intent, intent_id), quote, meant)
        return scene

    write(mark)
    return page.stay()
