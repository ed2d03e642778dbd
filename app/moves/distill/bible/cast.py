"""The people, places and things that a book names: capitals find them, and the model sorts them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from app.context.book import Book
from app.context.names import Name, names_in
from app.context.project_state import Known
from app.core.watch import Silent, Watch
from app.core.words import BibleKind
from app.engine.abilities import Models
from app.engine.shapes import Text
from app.moves.asking import Ask
from app.moves.changes import BibleDraft
from app.moves.distill.bible.aliases import MAN, WOMAN, Bearer, joined
from app.moves.parallel import in_parallel
from app.moves.remembered import chances, line

_KIND = Ask("moves/distill", "kind")
_NICKNAME = Ask("moves/distill", "nickname")
_KINDS = {
    MAN: BibleKind.PERSON,
    WOMAN: BibleKind.PERSON,
    "place": BibleKind.PLACE,
    "thing": BibleKind.THING,
}
_LABELS = (*_KINDS, "none")
_SENTENCES_A_MENTION = 1200
"""A name must occur twice, and once more for every so many sentences."""
_MOST_LEAST_MENTIONS = 4
_MOST_SORTED = 400
_WORDS_BEFORE, _WORDS_AFTER = 4, 6
_MOSTLY_SPOKEN = 0.8
_DOUBT_OF_A_THING = 0.3
"""A model calls any name that it cannot place a thing."""


@dataclass(frozen=True)
class _Usage:
    book: Book
    places: dict[Name, list[int]]

    def context(self, name: Name) -> str:
        """A few words around its first mention by the narrator."""
        places, written = self.places[name], str(name)
        at = next((at for at in places if not self._is_spoken(name, at)), places[0])
        before, _, after = self.book.texts[at].partition(written)
        ahead, behind = (
            before.split(" ")[-_WORDS_BEFORE - 1 :],
            after.split(" ")[: _WORDS_AFTER + 1],
        )
        return f"{' '.join(ahead)}{written}{' '.join(behind)}"

    def is_mostly_spoken(self, name: Name) -> bool:
        return fmean(self._is_spoken(name, at) for at in self.places[name]) >= _MOSTLY_SPOKEN

    def _is_spoken(self, name: Name, at: int) -> bool:
        return str(name) in self.book.sentences[at].speech


def cast(book: Book, approved: Sequence[Known], models: Models, watch: Watch) -> list[BibleDraft]:
    """The most mentioned first, each with its aliases and no facts yet. Then the writer's own."""
    usage = _Usage(book, names_in(book.texts))
    least = min(2 + len(book.texts) // _SENTENCES_A_MENTION, _MOST_LEAST_MENTIONS)
    bearers = [
        Bearer(Counter({name: len(at)}), name.sex or "") for name, at in usage.places.items()
    ]
    misters = {name.surname for name in usage.places if name.rank == "mr"}
    for bearer in bearers:
        if not bearer.kind and str(bearer.usual) in misters:
            bearer.kind = MAN
    unsorted = [one for one in bearers if not one.kind and one.mentions >= least]
    unsorted = sorted(unsorted, key=lambda one: -one.mentions)[:_MOST_SORTED]
    kinds = in_parallel(
        lambda one: _kind(one.usual, usage, models, Silent(watch)), unsorted, models.writer
    )
    for done, kind in enumerate(kinds):
        watch.progress(done, len(unsorted))
        unsorted[done].kind = kind
    found = [one for one in joined(bearers) if one.kind in _KINDS and one.mentions >= least]
    drafts = list(map(_draft, _with_nicknames(found, usage, models, Silent(watch))))
    names = {name for draft in drafts for name in (draft.name, *draft.aliases)}
    own = (entry for entry in approved if names.isdisjoint(entry.names))
    return [*drafts, *(BibleDraft(entry.name, entry.kind, entry.names[1:]) for entry in own)]


def _kind(name: Name, usage: _Usage, models: Models, watch: Watch) -> str:
    row = chances(_KIND(name=name, context=usage.context(name)), _LABELS, models, watch)
    man, woman, place, thing, none = row
    if name.title or man + woman >= max(place, thing * _DOUBT_OF_A_THING, none):
        return MAN if man >= woman else WOMAN
    return _LABELS[row.index(max(place, thing, none))]


def _with_nicknames(
    bearers: Sequence[Bearer], usage: _Usage, models: Models, watch: Watch
) -> list[Bearer]:
    """A name that the narrator uses too is taken to be somebody else's."""
    left = list(bearers)
    for bearer in bearers:
        name = bearer.usual
        if not bearer.is_a_person or name.title or name.words[1:]:
            continue
        namesakes = [one for one in left if one.kind == bearer.kind and one is not bearer]
        if namesakes and usage.is_mostly_spoken(name):
            full = Name("", (line(_NICKNAME(name=name), (Text(30, "\n ,."),), models, watch),))
            if same := next((one for one in namesakes if full in one.names), None):
                same.names += bearer.names
                left.remove(bearer)
    return left


def _draft(bearer: Bearer) -> BibleDraft:
    name, *aliases = (str(name) for name, _ in bearer.names.most_common())
    return BibleDraft(name, _KINDS[bearer.kind], tuple(aliases))
