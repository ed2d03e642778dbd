"""Comments in the margin."""

from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from app.core import limits
from app.store import comments, revisions
from app.store.database import find, get
from app.store.outline import Outline
from app.store.tables import Comment, Project, Prose
from app.web.depends import Write
from app.web.page import Field, Page
from app.web.paging import Paging, Skip

router = APIRouter()

_AT_ONCE = 50


@router.get("/projects/{id}/comments")
def list_comments(id: str, page: Page, skip: Skip = 0) -> Response:
    project, outline = get(page.db, Project, id), Outline.of(page.db, id)
    every = comments.of(page.db, id, outline)
    paging = Paging(len(every), _AT_ONCE, skip)
    return page.show(
        "comments.html", project, outline=outline, comments=paging.of(every), paging=paging
    )


@router.post("/prose/{id}/comments")
def make(
    id: str,
    page: Page,
    write: Write,
    text: Field = "",
    quote: Field = "",
    start: Annotated[int, Form(ge=0, le=limits.PROSE)] = 0,
) -> Response:
    write(lambda db: comments.make(db, get(db, Prose, id), text, quote, start))
    return page.stay()


@router.get("/comments/{id}")
def show_comment(id: str, page: Page) -> Response:
    db, comment = page.db, find(page.db, Comment, id)
    if comment.removed:
        return page.go(f"/projects/{comment.project_id}/comments")
    return page.show(
        "comment.html",
        find(db, Project, comment.project_id),
        comment=comment,
        outline=Outline.of(db, comment.project_id),
        history=revisions.wordings(db, id),
    )


@router.post("/comments/{id}")
def edit(
    id: str, page: Page, write: Write, revision: Annotated[int, Form()], text: Field = ""
) -> Response:
    write(lambda db: comments.edit(db, get(db, Comment, id), base=revision, text=text))
    return page.stay()


@router.post("/comments/{id}/trash")
def trash(id: str, page: Page, write: Write) -> Response:
    write(lambda db: comments.trash(db, get(db, Comment, id)))
    return page.stay()
