"""Asking for a new outline, for duplicates to be merged and for the inbox to be sorted."""

from collections.abc import Sequence
from dataclasses import dataclass

from fastapi import APIRouter
from fastapi.responses import Response

from app.core.words import NoteState, ProposalKind, ProposalState, Request
from app.jobs import reshaping
from app.proposals import queue
from app.proposals.preview import Preview, preview
from app.store import intents, notes
from app.store.database import Db, get
from app.store.outline import Outline
from app.store.tables import Job, Project, Proposal
from app.web.depends import Write
from app.web.page import Field, Page

router = APIRouter()

_DECIDED_SHOWN = 5
_IDEAS_OFFERED = 30


@dataclass(frozen=True)
class RequestStatus:
    """The latest request, and the proposals of its kind: all that wait, then a few decided."""

    job: Job | None
    previews: list[Preview]


def outcome(db: Db, job: Job | None, proposals: Sequence[Proposal]) -> RequestStatus:
    waiting = [one for one in proposals if one.state is ProposalState.PENDING]
    waiting.sort(key=lambda one: one.job_id != (job and job.id))
    decided = sorted(
        ((one.decided, one) for one in proposals if one.decided),
        key=lambda pair: pair[0],
        reverse=True,
    )
    shown = [*waiting, *(one for _, one in decided[:_DECIDED_SHOWN])]
    return RequestStatus(job, [preview(db, one) for one in shown])


@router.get("/projects/{id}/restructure")
def show_restructuring(id: str, page: Page) -> Response:
    db, project = page.db, get(page.db, Project, id)
    job = reshaping.latest(db, Request.OUTLINE, id)
    return page.show(
        "restructure.html",
        project,
        outline=Outline.of(db, id),
        ideas=[
            *intents.of(db, id),
            *notes.latest(db, id, _IDEAS_OFFERED, state=NoteState.HARDENED),
        ],
        outcome=outcome(db, job, queue.of_kind(db, ProposalKind.OUTLINE, id)),
    )


@router.post("/projects/{id}/restructure")
def ask_for_outline(id: str, page: Page, write: Write, text: Field = "") -> Response:
    write(lambda db: reshaping.start_outline(db, get(db, Project, id), text))
    return page.stay()


@router.get("/projects/{id}/notes/merge")
def show_merging(id: str, page: Page) -> Response:
    db, project = page.db, get(page.db, Project, id)
    job = reshaping.latest(db, Request.MERGE, id)
    merges = queue.of_kind(db, ProposalKind.MERGE, id)
    return page.show("merge.html", project, outcome=outcome(db, job, merges))


@router.post("/projects/{id}/notes/merge")
def ask_for_merging(id: str, page: Page, write: Write) -> Response:
    write(lambda db: reshaping.start_merging(db, get(db, Project, id)))
    return page.go(f"/projects/{id}/notes/merge")


@router.get("/inbox/sort")
def show_sorting(page: Page) -> Response:
    job = reshaping.latest(page.db, Request.SORT, reshaping.INBOX)
    sortings = queue.of_kind(page.db, ProposalKind.SORTING)
    return page.show("sort.html", outcome=outcome(page.db, job, sortings))


@router.post("/inbox/sort")
def ask_for_sorting(page: Page, write: Write) -> Response:
    write(reshaping.start_sorting)
    return page.go("/inbox/sort")
