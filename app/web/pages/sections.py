"""Asking for an outline to be made from notes, or for a scene to be found for one note."""

from fastapi import APIRouter
from fastapi.responses import Response

from app.core.words import ProposalKind, Request
from app.jobs.propose import common, sections
from app.proposals import queue
from app.store.database import get
from app.store.tables import Note, Project
from app.web.depends import Write
from app.web.page import Page
from app.web.request_status import outcome

router = APIRouter()


@router.get("/projects/{id}/notes/outline")
def show_outlining(id: str, page: Page) -> Response:
    db, project = page.db, get(page.db, Project, id)
    job = common.latest(db, Request.SECTIONS, id)
    outlines = queue.of_kind(db, ProposalKind.SECTIONS, id)
    return page.show("sections.html", project, outcome=outcome(db, job, outlines))


@router.post("/projects/{id}/notes/outline")
def ask_for_outline(id: str, page: Page, write: Write) -> Response:
    write(lambda db: sections.start_outline(db, get(db, Project, id)))
    return page.go(f"/projects/{id}/notes/outline")


@router.post("/notes/{id}/scene")
def ask_for_scene(id: str, page: Page, write: Write) -> Response:
    write(lambda db: sections.start_scene(db, get(db, Note, id)))
    return page.stay()
