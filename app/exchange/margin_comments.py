"""A project's comments on their way in. An import adds those that the project lacks."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass

from sqlmodel import select

from app.core.anchor import Anchor, Edit, follow
from app.core.folding import fold
from app.exchange.blocks import PortableComment
from app.exchange.matching import IncomingRecord, Matches, Record, in_order
from app.exchange.placing import Placer
from app.exchange.portable_project import PortableProject
from app.store import comments
from app.store.database import Db
from app.store.tables import Comment, Prose


@dataclass
class IncomingComment:
    source: PortableComment
    piece: IncomingRecord
    at: Anchor
    """In the piece's text, as the source has it."""
    is_new: bool = True


def compared(
    db: Db, project_id: str | None, portable: PortableProject, matches: Matches
) -> list[IncomingComment]:
    pieces = list(in_order(matches.roots))
    if not portable.comments:
        return []
    placer, numbers = Placer([one.text for one in pieces]), {p.key: n for n, p in enumerate(pieces)}
    incoming = [_placed(one, pieces, placer, numbers.get(one.within)) for one in portable.comments]
    _mark_known(incoming, list(db.exec(select(Comment).where(Comment.project_id == project_id))))
    return incoming


def _placed(
    comment: PortableComment, pieces: list[IncomingRecord], placer: Placer, within: int | None
) -> IncomingComment:
    """One whose words are in no text is on a title, or else on the whole of the first piece."""
    if comment.is_exact and within is not None:
        return IncomingComment(comment, pieces[within], Anchor("", comment.quote, comment.start))
    heading = fold(comment.line).split()
    titled = (n for n, one in enumerate(pieces) if heading and fold(one.title).split() == heading)
    if within is None and (number := next(titled, None)) is not None:
        return IncomingComment(comment, pieces[number], Anchor("", "", None))
    if place := placer.place(comment, within):
        piece = pieces[place.text]
        at = Anchor("", piece.text[place.start : place.end], place.start)
        return IncomingComment(comment, piece, at)
    return IncomingComment(comment, pieces[within or 0], Anchor("", comment.quote, None))


def _mark_known(incoming: list[IncomingComment], existing: list[Comment]) -> None:
    """A comment that went out and has come back is the same one, even if it is resolved since.

    Each of the project's stands for one of the source's: on the same words, or else in the same
    scene, or else on no words at all.
    """

    def scene_of(one: IncomingComment) -> str | None:
        return one.piece.held.record.id if one.piece.held else None

    signs: list[tuple[Callable[[IncomingComment], Hashable], Callable[[Comment], Hashable]]] = [
        (lambda one: _words(one.at.quote), lambda known: _words(known.quote)),
        (scene_of, lambda known: known.prose_id),
        (lambda one: None, lambda known: known.start),
    ]
    for of_incoming, of_known in signs:
        alike = defaultdict(list)
        for known in existing:
            alike[" ".join(known.text.split()), of_known(known)].append(known)
        for one in (one for one in incoming if one.is_new):
            if found := alike[" ".join(one.source.text.split()), of_incoming(one)]:
                one.is_new = not found.pop()
        existing = [known for some in alike.values() for known in some]


def _words(text: str) -> str:
    return " ".join(fold(text).split())


def save(db: Db, incoming: list[IncomingComment], made: Mapping[IncomingRecord, Record]) -> None:
    """Where the project keeps its own text, a comment goes to the same words in that."""
    edits: dict[IncomingRecord, Edit] = {}
    for one in (one for one in incoming if one.is_new):
        prose = one.piece.held.record if one.piece.held else made[one.piece]
        assert isinstance(prose, Prose)
        edit = edits.setdefault(one.piece, Edit(one.piece.text, prose.text))
        at = one.at if one.at.start is None else one.at.within(one.piece.text)
        at = follow(at, {"": edit}, may_be_reworded=True)
        comment = comments.make(db, prose, one.source.text, at.quote, at.start, one.source.author)
        comment.created = one.source.created or comment.created
