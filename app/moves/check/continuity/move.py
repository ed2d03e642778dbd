"""Search pairs sentences, and the judge weighs a pair: first as written, then in plain words."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from app.context.book import Book, Quote, Scene
from app.context.details import focus
from app.core.english import place_of
from app.core.watch import Silent, Watch
from app.engine.abilities import Models
from app.moves.check.continuity.deaths import revivals
from app.moves.check.continuity.names import misnamings
from app.moves.check.continuity.pairing import Pair, Pairing, Side
from app.moves.check.continuity.weighing import odds_of_a_slip
from app.moves.odds import odds_against
from app.moves.parallel import in_parallel
from app.moves.stated_fact import is_lasting, stated_fact
from app.moves.untruth import is_untrue

# Sums of log-odds and closeness, as found on the novels for tuning.
_WORTH_OF_CLOSENESS = 6
_SUSPECT_BY_A_VALUE, _SUSPECT_BY_DETAIL, _SUSPECT_BY_SUBJECT = 5.0, 8.5, 11.0
_MISNAMED = 3.0


@dataclass(frozen=True)
class Claim:
    """A sentence of a note, or a fact of the story bible."""

    id: str
    text: str
    scenes: Container[str] | None = None
    """The ids of those in which it holds. With None, it holds in all."""


@dataclass(frozen=True)
class Contradiction:
    quote: Quote
    against: Quote | Claim
    odds: float


class Continuity:
    """Holds each scene against all that comes before it, and against the claims."""

    def __init__(self, book: Book, claims: Sequence[Claim], models: Models, watch: Watch) -> None:
        self._book, self._claims, self._models, self._watch = book, claims, models, Silent(watch)
        real = (text * book.scene_of(at).is_real for at, text in enumerate(book.texts))
        self._texts = [*(claim.text for claim in claims), *real]
        self._pairing = Pairing(self._texts, len(claims), models.judge, self._watch)
        self._known: dict[int, list[tuple[int, float]]] = defaultdict(list)
        """For a sentence, each earlier one that it forgets a name or a death of, with the odds."""
        for name in misnamings(self._texts):
            self._known[name.at].append((name.usual_at, _MISNAMED))
        for one in revivals(book, models, self._watch):
            self._known[len(claims) + one.at].append((len(claims) + one.death_at, one.odds))

    def of(self, scene: Scene, watch: Watch) -> Iterator[Contradiction]:
        """Each sentence once, against what it most surely contradicts."""
        passages = list(self._book.passages_of(scene))
        each = in_parallel(lambda one: list(self._in(one, scene)), passages, self._models.writer)
        for done, found in enumerate(each, 1):
            yield from found
            watch.progress(done, len(passages))

    def _in(self, passage: range, scene: Scene) -> Iterator[Contradiction]:
        apart = len(self._claims)
        stretch = range(passage.start + apart, passage.stop + apart)
        surest: dict[int, tuple[float, int]] = {}
        for later, earlier, odds in self._slips(stretch, scene.id):
            surest[later] = max((odds, earlier), surest.get(later, (odds, earlier)))
        for later, (odds, earlier) in sorted(surest.items()):
            if not self._is_untrue(later) and not self._is_untrue(earlier):
                against = self._claims[earlier] if earlier < apart else self._quote(earlier)
                yield Contradiction(self._quote(later), against, odds)

    def _slips(self, stretch: range, prose_id: str) -> Iterator[tuple[int, int, float]]:
        for at in stretch:
            yield from ((at, earlier, odds) for earlier, odds in self._known.get(at, ()))
        pairs = [
            one for one in self._pairing.pairs(stretch) if self._holds(one.earlier.at, prose_id)
        ]
        for pair in self._suspects(pairs):
            if (odds := self._in_plain_words(pair)) > 0:
                yield pair.later.at, pair.earlier.at, odds

    def _holds(self, at: int, prose_id: str) -> bool:
        scenes = self._claims[at].scenes if at < len(self._claims) else None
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
        if fact and (earlier[0] < len(self._claims) or is_lasting(fact)):
            return fact, focus(self._texts[later[0]], later[1])
        fact = self._fact(*later)
        return focus(self._texts[earlier[0]], earlier[1]), fact if is_lasting(fact or "") else None

    def _fact(self, at: int, start: int, end: int) -> str | None:
        """What some words of a sentence tell. A claim is plain already."""
        apart, text = len(self._claims), self._texts[at]
        if at < apart:
            return text
        before = self._book.before(at - apart)
        return stated_fact(before, focus(text, start), text[start:end], self._models, self._watch)

    def _words(self, side: Side) -> str:
        text = self._texts[side.at]
        return focus(text, side.detail.start) if side.detail else text

    def _is_untrue(self, at: int) -> bool:
        if (at := at - len(self._claims)) < 0:
            return False
        passage = self._book.join(self._book.window(at))
        return is_untrue(passage, self._book.texts[at], self._models, self._watch)

    def _quote(self, at: int) -> Quote:
        return self._book.quote(at - len(self._claims))


def _bar(pair: Pair) -> float:
    detail = pair.later.detail
    by_detail = _SUSPECT_BY_A_VALUE if detail and detail.of else _SUSPECT_BY_DETAIL
    least = by_detail if detail else _SUSPECT_BY_SUBJECT
    return least - _WORTH_OF_CLOSENESS * pair.closeness
