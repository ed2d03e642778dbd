"""Asking for duplicate notes to be merged."""

from fastapi import APIRouter
from fastapi.responses import Response

from app.core.words import ProposalKind, Request
from app.jobs.propose import common, merge
from app.proposals import queue
from app.store.database import get
from app.store.tables import Project
from app.web.depends import Write
from app.web.page import Page
from app.web.request_status import outcome

router = APIRouter()


@router.get("/projects/{id}/notes/merge")
def show_merging(id: str, page: Page) -> Response:
    db, project = page.db, get(page.db, Project, id)
    job = common.latest(db, Request.MERGE, id)
    merges = queue.of_kind(db, ProposalKind.MERGE, id)
    return page.show("merge.html", project, outcome=outcome(db, job, merges))


@router.post("/projects/{id}/notes/merge")
def ask_for_merging(id: str, page: Page, write: Write) -> Response:
    write(lambda db: merge.start(db, get(db, Project, id)))
    return page.go(f"/projects/{id}/notes/merge")
