"""A project's comments on their way in. An import adds those that the project lacks."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias, TypeVar

from sqlmodel import select

from app.core.anchor import Anchor, Edit, follow
from app.core.folding import fold
from app.exchange import footnotes
from app.exchange.blocks import PortableComment
from app.exchange.matching import IncomingRecord, Matches, Record, in_order
from app.exchange.placing import Placer
from app.exchange.portable_project import PortableProject
from app.store import comments
from app.store.database import Db
from app.store.tables import Comment, Prose

_Signed = TypeVar("_Signed")
_Sign: TypeAlias = Callable[[_Signed], Hashable]

_NOWHERE = Anchor("", "", None)


@dataclass
class IncomingComment:
    source: PortableComment
    piece: IncomingRecord
    at: Anchor
    """In the piece's text, as the source has it."""
    is_new: bool = True
    is_on_held_words: bool = False
    """The project's own text of the piece has those words, unchanged."""
    here: Anchor = _NOWHERE
    """In the text that the project has once the import is saved."""

    @property
    def scene_id(self) -> str | None:
        return self.piece.held.record.id if self.piece.held else None


def compared(
    db: Db, project_id: str | None, portable: PortableProject, matches: Matches
) -> list[IncomingComment]:
    if not portable.comments:
        return []
    incoming = list(_placed(portable.comments, list(in_order(matches.roots))))
    _follow_into_project(incoming)
    _mark_known(incoming, list(db.exec(select(Comment).where(Comment.project_id == project_id))))
    return incoming


def _placed(
    every: list[PortableComment], pieces: list[IncomingRecord]
) -> Iterator[IncomingComment]:
    """One whose words are in no text is on a title, or else on the whole of the first piece."""
    placer, numbers = Placer([one.text for one in pieces]), {p.key: n for n, p in enumerate(pieces)}
    titled = {title: one for one in reversed(pieces) if (title := _words(one.title))}
    in_footnotes = cache(lambda: Placer([footnotes.alone(one.text) for one in pieces]))
    for comment in every:
        within = numbers.get(comment.within)
        place = in_footnotes().place(comment, within) if comment.is_in_footnote else None
        if comment.is_exact and within is not None:
            piece, at = pieces[within], Anchor("", comment.quote, comment.start)
            at = at if at.start is None else at.within(piece.text)
        elif not place and within is None and (title := _words(comment.line)) in titled:
            piece, at = titled[title], _NOWHERE
        elif place := place or placer.place(comment, within):
            piece = pieces[place.text]
            at = Anchor("", piece.text[place.start : place.end], place.start)
        else:
            piece, at = pieces[within or 0], Anchor("", comment.quote, None)
        yield IncomingComment(comment, piece, at)


def _follow_into_project(incoming: list[IncomingComment]) -> None:
    """Where the project keeps its own text, a comment goes to the same words in that."""
    edits: dict[IncomingRecord, Edit] = {}
    for one in incoming:
        piece, held = one.piece, one.piece.held
        edit = edits.setdefault(piece, Edit(piece.text, held.record.text if held else piece.text))
        one.here = follow(one.at, {"": edit}, may_be_reworded=True)
        is_unchanged = one.here.start is not None and one.here.quote == one.at.quote
        one.is_on_held_words = bool(held and one.source.quote and is_unchanged)


def _mark_known(incoming: list[IncomingComment], existing: list[Comment]) -> None:
    """A comment that went out and has come back is the same one, even if it is resolved since.

    Each of the project's stands for one of the source's. An editor says "Cut." in many places, so
    where the project still has the words, only a comment on them is the same. Otherwise it is one
    on the same words anywhere, or else in the same scene, or else on no words at all.
    """
    signs: list[tuple[_Sign[IncomingComment], _Sign[Comment]]] = [
        (lambda one: _words(one.at.quote), lambda known: _words(known.quote)),
        (lambda one: one.scene_id, lambda known: known.prose_id),
        (lambda one: None, lambda known: known.start),
    ]
    existing = _without_overlapping(incoming, existing)
    for of_incoming, of_known in signs:
        alike = _by_sign(existing, of_known)
        for one in (one for one in incoming if one.is_new and not one.is_on_held_words):
            if found := alike[_spaced(one.source.text), of_incoming(one)]:
                one.is_new = not found.pop()
        existing = [known for left in alike.values() for known in left]


def _without_overlapping(incoming: list[IncomingComment], existing: list[Comment]) -> list[Comment]:
    """Pair off those that share some of today's text, and give the project's that are left."""
    alike = _by_sign(existing, lambda known: known.prose_id)
    for one in incoming:
        others = alike[_spaced(one.source.text), one.scene_id]
        for number, known in enumerate(others):
            if one.here.overlaps(Anchor("", known.quote, known.start)):
                one.is_new = not others.pop(number)
                break
    return [known for left in alike.values() for known in left]


def _by_sign(existing: list[Comment], sign: _Sign[Comment]) -> dict[Hashable, list[Comment]]:
    alike: dict[Hashable, list[Comment]] = defaultdict(list)
    for known in existing:
        alike[_spaced(known.text), sign(known)].append(known)
    return alike


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _words(text: str) -> str:
    return _spaced(fold(text))


def save(db: Db, incoming: list[IncomingComment], made: Mapping[IncomingRecord, Record]) -> None:
    for one in (one for one in incoming if one.is_new):
        prose = one.piece.held.record if one.piece.held else made[one.piece]
        assert isinstance(prose, Prose)
        at, source = one.here, one.source
        comment = comments.make(db, prose, source.text, at.quote, at.start, source.author)
        comment.created = source.created or comment.created
        if source.resolved:
            comments.trash(db, comment)
