"""Comments in the margin."""

from datetime import datetime

from fastapi import APIRouter
from pydantic import BaseModel, Field

from app.core import limits
from app.store import comments
from app.store.database import get
from app.store.outline import Outline
from app.store.tables import Comment, Project, Prose
from app.web.bodies import EditBody, TextBody
from app.web.depends import ReadOnlyDb, Write

router = APIRouter()


class NewComment(TextBody):
    quote: str = ""
    start: int = Field(default=0, ge=0, le=limits.PROSE)
    """About where the quote is, in code points."""


class CommentView(BaseModel, from_attributes=True):
    id: str
    created: datetime
    revision: int
    prose_id: str
    quote: str
    start: int | None
    author: str
    text: str


view = CommentView.model_validate


@router.get("/projects/{id}/comments")
def list_comments(id: str, db: ReadOnlyDb) -> list[CommentView]:
    return [view(one) for one in comments.of(db, get(db, Project, id).id, Outline.of(db, id))]


@router.post("/prose/{id}/comments", status_code=201)
def make_comment(id: str, body: NewComment, write: Write) -> CommentView:
    return view(write(lambda db: comments.make(db, get(db, Prose, id), **body.model_dump())))


@router.patch("/comments/{id}")
def edit_comment(id: str, body: EditBody, write: Write) -> CommentView:
    return view(write(lambda db: comments.edit(db, get(db, Comment, id), **body.arguments())))


@router.delete("/comments/{id}")
def trash_comment(id: str, write: Write) -> CommentView:
    return view(write(lambda db: comments.trash(db, get(db, Comment, id))))
