"""Search pairs sentences, and the judge weighs a pair: first as written, then in plain words."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from app.context.book import Book, Quote, Scene
from app.context.details import focus
from app.core.english import place_of
from app.core.watch import Silent, Watch
from app.engine.abilities import Models
from app.moves.check.continuity.deaths import Deaths
from app.moves.check.continuity.names import misnamings
from app.moves.check.continuity.pairing import Pair, Pairing, Side
from app.moves.check.continuity.weighing import odds_of_a_slip
from app.moves.check.move import DRIFT
from app.moves.odds import odds_against
from app.moves.parallel import in_parallel
from app.moves.stated_fact import is_lasting, stated_fact
from app.moves.untruth import is_untrue

# Sums of log-odds and closeness, as found on the novels for tuning.
_WORTH_OF_CLOSENESS = 6
_SUSPECT_BY_A_VALUE, _SUSPECT_BY_DETAIL, _SUSPECT_BY_SUBJECT = 4.5, 7.5, 11.0
_MISNAMED = 3.0
_SURE = 2.0
"""A book has thousands of pairs, so a model that leads must be surer than in a check."""


@dataclass(frozen=True)
class Premise:
    """A sentence of a note, or a fact of the story bible."""

    id: str
    text: str
    scenes: Container[str] | None = None
    """The ids of those in which it holds. With None, it holds in all."""


@dataclass(frozen=True)
class Contradiction:
    quote: Quote
    against: Quote | Premise
    odds: float


class Continuity:
    """Holds each scene against all that comes before it, and against the premises."""

    def __init__(
        self, book: Book, premises: Sequence[Premise], models: Models, watch: Watch
    ) -> None:
        self._book, self._premises = book, premises
        self._models, self._watch = models, Silent(watch)
        real = (text * book.scene_of(at).is_real for at, text in enumerate(book.texts))
        self._texts = [*(premise.text for premise in premises), *real]
        self._pairing = Pairing(self._texts, len(premises), models.judge, self._watch)
        self._known: dict[int, list[tuple[int, float]]] = defaultdict(list)
        """For a sentence, each earlier one that it forgets a name or a death of, with the odds."""
        for name in misnamings(self._texts):
            self._known[name.at].append((name.usual_at, _MISNAMED))
        self._deaths = Deaths(book, models, self._watch)

    def of(self, scene: Scene, watch: Watch) -> Iterator[Contradiction]:
        """Each sentence once, against one thing that it contradicts."""
        apart, passages = len(self._premises), self._book.passages_of(scene)
        for one in self._deaths.new_revivals(scene):
            self._known[apart + one.at].append((apart + one.death_at, one.odds))
        each = in_parallel(lambda one: list(self._in(one, scene)), passages, self._models.writer)
        for done, found in enumerate(each, 1):
            yield from found
            watch.progress(done, len(passages))

    def _in(self, passage: range, scene: Scene) -> Iterator[Contradiction]:
        apart = len(self._premises)
        stretch = range(passage.start + apart, passage.stop + apart)
        surest: dict[int, tuple[float, int]] = {}
        for later, earlier, odds in self._slips(stretch, scene.id):
            surest[later] = max((odds, earlier), surest.get(later, (odds, earlier)))
        for later, (odds, earlier) in sorted(surest.items()):
            if not self._is_untrue(later) and not self._is_untrue(earlier):
                against = self._premises[earlier] if earlier < apart else self._quote(earlier)
                yield Contradiction(self._quote(later), against, odds)

    def _slips(self, stretch: range, prose_id: str) -> Iterator[tuple[int, int, float]]:
        for at in stretch:
            yield from ((at, earlier, odds) for earlier, odds in self._known.get(at, ()))
        pairs = [
            one for one in self._pairing.pairs(stretch) if self._holds(one.earlier.at, prose_id)
        ]
        if DRIFT.trust(self._models).leads:
            yield from self._by_the_model(pairs)
            return
        slips: set[int] = set()
        for pair in self._suspects(pairs):
            # A sentence's closest partner comes first, and is the likeliest to be its source.
            if pair.later.at not in slips and (odds := self._in_plain_words(pair)) > 0:
                slips.add(pair.later.at)
                yield pair.later.at, pair.earlier.at, odds

    def _by_the_model(self, pairs: Sequence[Pair]) -> Iterator[tuple[int, int, float]]:
        """A model that judges drift better than the judge reads every pair, both ways round."""
        for one, other in ((pair.earlier.at, pair.later.at) for pair in pairs):
            if (odds := self._doubt(one, other)) > _SURE and self._doubt(other, one) > _SURE:
                yield other, one, odds

    def _doubt(self, stated: int, at: int) -> float:
        """The model's log-odds that the passage around one sentence makes another false."""
        asked = {"passage": self._around(at), "intent": self._texts[stated]}
        return DRIFT.opinion(self._models, self._watch, **asked)

    def _around(self, at: int) -> str:
        apart = len(self._premises)
        return self._texts[at] if at < apart else self._book.join(self._book.window(at - apart))

    def _holds(self, at: int, prose_id: str) -> bool:
        scenes = self._premises[at].scenes if at < len(self._premises) else None
        return scenes is None or prose_id in scenes

    def _suspects(self, pairs: Sequence[Pair]) -> list[Pair]:
        """A real contradiction holds both ways. The second is tried only where the first does."""
        for backwards in (True, False):
            words = [(self._words(pair.earlier), self._words(pair.later)) for pair in pairs]
            asked = [(later, earlier) for earlier, later in words] if backwards else words
            against = odds_against(asked, self._models.judge, self._watch)
            pairs = [pair for pair, odds in zip(pairs, against, strict=True) if odds >= _bar(pair)]
        return list(pairs)

    def _in_plain_words(self, pair: Pair) -> float:
        """Above zero if the facts that the two sentences give cannot both be true."""
        was, now = pair.earlier.detail, pair.later.detail
        if was and now:
            later = self._fact(pair.later.at, now.start, now.end)
            earlier = later and self._fact(pair.earlier.at, was.start, was.end)
        else:
            earlier, later = self._a_fact_and_a_sentence(pair)
        if not earlier or not later:
            return 0
        values = (was.value, now.value) if was and now and now.of else None
        return odds_of_a_slip(earlier, later, values, self._models.judge, self._watch)

    def _a_fact_and_a_sentence(self, pair: Pair) -> tuple[str | None, str | None]:
        """Two passing events never contradict each other, but one can contradict a lasting fact."""
        subject, sides = self._pairing.subject(pair), (pair.earlier.at, pair.later.at)
        earlier, later = ((at, *place_of(subject, self._texts[at])) for at in sides)
        fact = self._fact(*earlier)
        if fact and (earlier[0] < len(self._premises) or is_lasting(fact)):
            return fact, focus(self._texts[later[0]], later[1])
        fact = self._fact(*later)
        return focus(self._texts[earlier[0]], earlier[1]), fact if is_lasting(fact or "") else None

    def _fact(self, at: int, start: int, end: int) -> str | None:
        """What some words of a sentence tell. A premise is plain already."""
        apart, text = len(self._premises), self._texts[at]
        if at < apart:
            return text
        before = self._book.before(at - apart)
        return stated_fact(before, focus(text, start), text[start:end], self._models, self._watch)

    def _words(self, side: Side) -> str:
        text = self._texts[side.at]
        return focus(text, side.detail.start) if side.detail else text

    def _is_untrue(self, at: int) -> bool:
        if at < len(self._premises):
            return False
        return is_untrue(self._around(at), self._texts[at], self._models, self._watch)

    def _quote(self, at: int) -> Quote:
        return self._book.quote(at - len(self._premises))


def _bar(pair: Pair) -> float:
    detail = pair.later.detail
    by_detail = _SUSPECT_BY_A_VALUE if detail and detail.of else _SUSPECT_BY_DETAIL
    least = by_detail if detail else _SUSPECT_BY_SUBJECT
    return least - _WORTH_OF_CLOSENESS * pair.closeness
