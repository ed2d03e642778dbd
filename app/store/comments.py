"""Comments in the margin: the writer's own, and those that an editor made in a file."""

from sqlmodel import col, select

from app.core import limits
from app.core.anchor import Anchor
from app.store import anchors, revisions
from app.store.database import Db
from app.store.outline import Outline
from app.store.tables import Comment, Prose


def _text(text: str) -> str:
    return limits.checked(text, "A comment", limits.NOTE).strip()


def make(
    db: Db, prose: Prose, text: str, quote: str = "", start: int | None = 0, author: str = ""
) -> Comment:
    """On the words of the prose that are nearest to `start`, or with no quote on all of it."""
    quote = limits.checked(quote, "A quotation", limits.PROSE, may_be_empty=True)
    at = anchors.placed(db, Anchor(prose.id, quote, start)) if quote and start is not None else None
    comment = Comment(
        project_id=prose.project_id,
        prose_id=prose.id,
        quote=quote,
        start=at.start if at else None,
        author=limits.checked(author, "A name", limits.TITLE, may_be_empty=True),
        text=_text(text),
    )
    return revisions.create(db, comment)


def edit(db: Db, comment: Comment, *, base: int | None = None, text: str | None = None) -> Comment:
    return revisions.revise(
        db, comment, base=base, text=comment.text if text is None else _text(text)
    )


def trash(db: Db, comment: Comment) -> Comment:
    return revisions.revise(db, comment, removed=True)


def hand_over(db: Db, source: Prose, taker: Prose) -> None:
    """From prose that is merged away with no words for its comments to follow."""
    if not source.text.strip():
        for comment in db.exec(select(Comment).where(Comment.prose_id == source.id)).all():
            comment.prose_id = taker.id


def on(db: Db, prose_id: str) -> list[Comment]:
    """In the order of the text."""
    query = select(Comment).where(Comment.prose_id == prose_id, ~col(Comment.removed))
    return list(db.exec(query.order_by(col(Comment.start), col(Comment.created))))


def of(db: Db, project_id: str, outline: Outline, *, with_resolved: bool = False) -> list[Comment]:
    """In reading order, less those on prose that is in the trash."""
    query = select(Comment).where(Comment.project_id == project_id)
    if not with_resolved:
        query = query.where(~col(Comment.removed))
    every = db.exec(query.order_by(col(Comment.start), col(Comment.created)))
    found = (one for one in every if outline.get(one.prose_id))
    return sorted(found, key=lambda one: outline[one.prose_id].index)
