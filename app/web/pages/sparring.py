"""A sparring draft beside the writer's text."""

from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from app.core.text import excerpt
from app.core.words import ProposalState, Request
from app.jobs import proposing
from app.proposals import review
from app.store import sessions, sparring
from app.store.database import Db, find, get
from app.store.tables import Job, Project, Proposal, Prose
from app.web.depends import Write
from app.web.page import Field, Page

router = APIRouter()


@router.get("/prose/{id}/sparring")
def show_draft(id: str, draft: str, page: Page) -> Response:
    """For the editor's pane. `draft` is the id of the job, which has no proposal until it ends."""
    db, scene = page.db, get(page.db, Prose, id)
    proposal = sparring.made_by(db, draft)
    return page.show(
        "sparring.html",
        get(db, Project, scene.project_id),
        scene=scene,
        job=find(db, Job, draft),
        draft=proposal,
        rewrite=sparring.rewrite_of(db, proposal).text if proposal else "",
        remarks=sparring.remarks(db, proposal) if proposal else [],
    )


@router.post("/prose/{id}/spar")
def ask(id: str, page: Page, write: Write, text: Field = "") -> Response:
    def start(db: Db) -> Job:
        session = sessions.start(db, get(db, Prose, id).project_id)
        session.title = excerpt(text)
        return proposing.start(db, session, text, Request.SPAR)

    return page.go(f"/prose/{id}/sparring?draft={write(start).id}")


@router.post("/drafts/{id}/remarks")
def remark(id: str, page: Page, write: Write, quote: Field = "", text: Field = "") -> Response:
    write(lambda db: sparring.remark(db, sparring.draft(db, id), quote, text))
    return page.stay()


@router.post("/drafts/{id}/adopt")
def adopt(
    id: str,
    page: Page,
    write: Write,
    prose_id: Field,
    text: Field,
    after_line: Annotated[int | None, Form(ge=0)] = None,
) -> Response:
    """`text` is the rewrite as the writer sees it, whatever another tab has made of it since."""

    def approve(db: Db) -> Proposal:
        proposal = sparring.draft(db, id)
        if proposal.state is ProposalState.PENDING:
            proposal.payload = {"prose_id": prose_id, "after_line": after_line}
        return review.approve(db, proposal, text)

    write(approve)
    return page.stay()
