"""Asking for a new outline."""

from fastapi import APIRouter
from fastapi.responses import Response

from app.core.words import NoteState, ProposalKind, Request
from app.jobs.propose import common, outline
from app.proposals import queue
from app.store import intents, notes
from app.store.database import get
from app.store.outline import Outline
from app.store.tables import Project
from app.web.depends import Write
from app.web.page import Field, Page
from app.web.request_status import outcome

router = APIRouter()

_IDEAS_OFFERED = 30


@router.get("/projects/{id}/restructure")
def show_restructuring(id: str, page: Page) -> Response:
    db, project = page.db, get(page.db, Project, id)
    job = common.latest(db, Request.OUTLINE, id)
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
    write(lambda db: outline.start(db, get(db, Project, id), text))
    return page.stay()
