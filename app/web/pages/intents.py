"""Intents: a project's list, and one intent with where it came from."""

from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from app.proposals import scope
from app.proposals.preview import preview
from app.store import intents, revisions
from app.store.database import Db, find, get
from app.store.intents import Scope
from app.store.outline import Outline
from app.store.tables import Intent, Note, Project, Proposal
from app.web.depends import Write
from app.web.page import Field, Page

router = APIRouter()


@router.get("/projects/{id}/intents")
def list_intents(id: str, page: Page) -> Response:
    return page.show(
        "intents.html",
        get(page.db, Project, id),
        intents=intents.of(page.db, id)[::-1],
        retired=intents.of(page.db, id, retired=True)[::-1],
        outline=Outline.of(page.db, id),
        offers=[preview(page.db, one) for one in scope.waiting(page.db, id)],
    )


@router.post("/projects/{id}/intents")
def commit(id: str, page: Page, write: Write, text: Field = "") -> Response:
    write(lambda db: scope.offer(db, intents.commit(db, id, text)))
    return page.stay()


@router.get("/intents/{id}")
def show_intent(id: str, page: Page) -> Response:
    db, intent = page.db, get(page.db, Intent, id)
    return page.show(
        "intent.html",
        find(db, Project, intent.project_id),
        intent=intent,
        outline=Outline.of(db, intent.project_id),
        proposal=db.get(Proposal, intent.proposal_id) if intent.proposal_id else None,
        note=find(db, Note, intent.note_id) if intent.note_id else None,
        superseded=find(db, Intent, intent.supersedes_id) if intent.supersedes_id else None,
        offers=[
            preview(db, one) for one in scope.waiting(db, intent.project_id) if id in one.bases
        ],
        history=revisions.wordings(db, id),
    )


@router.post("/intents/{id}")
def edit(
    id: str,
    page: Page,
    write: Write,
    revision: Annotated[int, Form()],
    text: Field = "",
    tag: Field = "",
    from_id: Field = "",
    until_id: Field = "",
) -> Response:
    def change(db: Db) -> Intent:
        intent, applies = get(db, Intent, id), Scope(tag, from_id, until_id)
        return scope.offer(db, intents.edit(db, intent, base=revision, text=text, scope=applies))

    write(change)
    return page.stay()


@router.post("/intents/{id}/retire")
def retire(id: str, page: Page, write: Write, retired: Annotated[bool, Form()]) -> Response:
    write(lambda db: scope.offer(db, intents.edit(db, get(db, Intent, id), retired=retired)))
    return page.stay()
