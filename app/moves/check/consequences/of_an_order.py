"""The paragraphs that, in a new order of scenes, would look back to something still to come."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import islice

from app.context.book import Book
from app.context.book_search import BookSearch
from app.context.names import Name, names_in
from app.core.text import count_words, excerpt
from app.core.watch import Share, Silent, Watch
from app.engine.abilities import Judge, Models
from app.moves.asking import Ask
from app.moves.check.move import has_a_say
from app.moves.judgement import Judgement
from app.moves.results import Consequence

_REFERS = Judgement(Ask("moves/check", "refers"), ("yes", "no"))

_LEAST_WORDS = 6
_SOURCES, _MOST_READ = 3, 24
# Fitted on the changes for tuning.
_RELATED, _WORTH_OF_NEARNESS, _LOOKS_BACK = 0.35, 4.0, 2.8
_UNINTRODUCED = 2.0
_LEAST_MENTIONS = 3
_MOST_CHARACTERS = 400


@dataclass(frozen=True)
class _Suspect:
    nearness: float
    at: int
    source: int
    """The sentence that it most resembles, which it would now come before."""


def broken_by_an_order(
    before: Sequence[str], after: Sequence[str], book: Book, models: Models, watch: Watch
) -> Iterator[Consequence]:
    """The orders are of ids, and the book may be in either. Each paragraph comes once."""
    order = _Reordering(before, after, book)
    listed = set()
    for at, source in _unintroduced(order, book):
        if book.paragraph_of(at) not in listed:
            listed.add(book.paragraph_of(at))
            yield Consequence(book.quote(at), _UNINTRODUCED, book.quote(source))
    every = _suspects(order, book, models.judge, Share(watch, 0, 1, 2))
    suspects = nlargest(_MOST_READ, every, key=lambda one: one.nearness)
    for done, suspect in enumerate(suspects):
        Share(watch, 1, 1, 2).progress(done, len(suspects))
        if book.paragraph_of(suspect.at) in listed:
            continue
        later = excerpt(book.texts[suspect.at], _MOST_CHARACTERS)
        source = suspect.source
        odds = _WORTH_OF_NEARNESS * suspect.nearness
        if has_a_say(models):
            earlier = book.join(book.window(source))
            odds += _REFERS.opinion(models, Silent(watch), earlier=earlier, later=later)
        if odds > _LOOKS_BACK:
            listed.add(book.paragraph_of(suspect.at))
            yield Consequence(book.quote(suspect.at), odds, book.quote(source))


class _Reordering:
    def __init__(self, before: Sequence[str], after: Sequence[str], book: Book) -> None:
        kept = book.extents.keys() & set(before) & set(after)
        self.before, self.after = (
            {scene: place for place, scene in enumerate(one for one in order if one in kept)}
            for order in (before, after)
        )

    def overtaken_by(self, scene: str) -> set[str]:
        """The scenes that came before this one, and would come after it."""
        was, now = self.before[scene], self.after[scene]
        return {one for one, place in self.before.items() if place < was and self.after[one] > now}


def _unintroduced(order: _Reordering, book: Book) -> Iterator[tuple[int, int]]:
    """Where "Reed" would come before the sentence that introduces "Tom Reed", and that sentence."""
    mentions: dict[str, list[tuple[int, Name]]] = {}
    for name, found in names_in(book.texts).items():
        kept = ((at, name) for at in found if book.scene_of(at).id in order.before)
        mentions.setdefault(name.short, []).extend(kept)
    for own in mentions.values():
        if len(own) >= _LEAST_MENTIONS:
            was, in_full = min(
                own, key=lambda one: (order.before[book.scene_of(one[0]).id], one[0])
            )
            now, called = min(own, key=lambda one: (order.after[book.scene_of(one[0]).id], one[0]))
            if len(str(called)) < len(str(in_full)):
                yield now, was


def _suspects(order: _Reordering, book: Book, judge: Judge, watch: Watch) -> Iterator[_Suspect]:
    """Each sentence that would overtake a scene, with the nearest sentence of those scenes.

    It counts for less if something that would still come before it is near too.
    """
    search = BookSearch(book, judge, watch)

    def nearest(text: str, passages: Sequence[range], scenes: set[str]) -> tuple[float, int]:
        theirs = (one for one in passages if book.scene_of(one.start).id in scenes)
        places = [at for one in islice(theirs, _SOURCES) for at in one]
        [near] = judge.nearness([text], [book.texts[at] for at in places], Silent(watch))
        return max(zip(near, places, strict=True), default=(0.0, 0))

    for scene, place in order.before.items():
        watch.progress(place, len(order.before))
        overtaken = order.overtaken_by(scene)
        earlier = {one for one, other in order.before.items() if other < place}
        others = earlier - overtaken
        for at in book.extents[scene] if overtaken else ():
            watch.poll()
            text = book.texts[at]
            if count_words(text) >= _LEAST_WORDS:
                passages = search.likeliest_passages(text, earlier)
                near, source = nearest(text, passages, overtaken)
                if near >= _RELATED:
                    yield _Suspect(near - nearest(text, passages, others)[0] / 2, at, source)
