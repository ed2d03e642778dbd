"""A project's story bible, and the entries that wait for it."""

from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from app.core.errors import NotFound
from app.core.words import BibleKind, BookPass, ProposalKind, ProposalState
from app.jobs import records
from app.jobs.propose import bible as bible_job
from app.proposals import queue, review
from app.proposals.bible import Ticks, mark
from app.proposals.bible_preview import previews
from app.store import bible, facts
from app.store.database import Db, get
from app.store.outline import Outline
from app.store.tables import Project, Proposal
from app.web.depends import Write
from app.web.page import Field, Page
from app.web.paging import Paging, Skip

router = APIRouter()

_AT_ONCE = 40
_BIBLE = (ProposalKind.BIBLE,)
Fields = Annotated[list[str], Form(default_factory=list)]


@router.get("/projects/{id}/bible")
def show_bible(id: str, page: Page, skip: Skip = 0) -> Response:
    db, project = page.db, get(page.db, Project, id)
    paging = Paging(queue.count_pending(db, id, _BIBLE), _AT_ONCE, skip)
    return page.show(
        "bible.html",
        project,
        job=records.latest(db, BookPass.BIBLE, id),
        has_words=bool(Outline.of(db, id).words),
        waiting=previews(db, id, queue.pending(db, id, _BIBLE, _AT_ONCE, paging.skip)),
        paging=paging,
        decided=queue.decided(db, _AT_ONCE, _BIBLE, id),
        entries=bible.of(db, id),
        fact_counts=facts.counts(db, id),
    )


@router.post("/projects/{id}/distill")
def read_manuscript(id: str, page: Page, write: Write) -> Response:
    write(lambda db: bible_job.start(db, id))
    return page.go(f"/projects/{id}/bible")


@router.post("/projects/{id}/bible")
def add_entry(
    id: str,
    page: Page,
    write: Write,
    name: Field = "",
    kind: Annotated[BibleKind, Form()] = BibleKind.PERSON,
) -> Response:
    return page.go(f"/entries/{write(lambda db: bible.start(db, id, name, kind)).id}")


@router.post("/projects/{id}/bible/approve")
def approve_as_shown(id: str, page: Page, write: Write, offered: Fields) -> Response:
    """Each is a proposal's id, and then the marks of what it held when the page was drawn."""

    def approve(db: Db) -> Project:
        for proposal_id, _, shown in (one.partition(" ") for one in offered):
            review.approve(db, get(db, Proposal, proposal_id), ticks=Ticks(shown.split()))
        return get(db, Project, id)

    write(approve)
    return page.stay()


@router.get("/proposals/{id}/entry")
def show_offer(id: str, page: Page) -> Response:
    db, proposal = page.db, get(page.db, Proposal, id)
    if proposal.kind is not ProposalKind.BIBLE:
        raise NotFound("That proposal is not for the story bible.")
    if proposal.state is not ProposalState.PENDING:
        return page.go(f"/projects/{proposal.home}/bible")
    return page.show(
        "bible_offer.html",
        get(db, Project, proposal.home),
        preview=previews(db, proposal.home, [proposal])[0],
        outline=Outline.of(db, proposal.home),
        mark=mark,
    )


@router.post("/proposals/{id}/entry")
def approve_ticked(
    id: str, page: Page, write: Write, ticked: Fields, name: Field = "", shown: Field = ""
) -> Response:
    ticks = Ticks(shown.split(), set(shown.split()).difference(ticked))
    proposal = write(
        lambda db: review.approve(db, get(db, Proposal, id), name or None, ticks=ticks)
    )
    return page.go(f"/projects/{proposal.project_id}/bible")
