"""Where the manuscript keeps an intent. Only a sentence that confirms it earns a tick."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

from app.context.book import Book, Quote
from app.context.book_search import BookSearch, Hit
from app.context.places import stretch_named
from app.core.languages import language_of
from app.core.text import count_words
from app.core.watch import Silent, Watch
from app.engine.abilities import Models
from app.moves.asking import Ask
from app.moves.check.claims import Claim, claim
from app.moves.check.move import DRIFT, has_a_say
from app.moves.judgement import Judgement
from app.moves.odds import odds_for
from app.moves.remembered import chances
from app.moves.untruth import is_untrue

_KIND = Ask("moves/check", "promise")
_KEPT = Judgement(Ask("moves/check", "kept"), ("yes", "no"))

# As found on the promises for tuning.
_A_PROMISE = 0.6
_READ_BY_THE_JUDGE, _READ_BY_THE_MODEL, _READ_WIDELY = 36, 3, 3
_WORTH_OF_THE_JUDGE, _BIAS = 0.3, 0.9
_WORTH_OF_NEARNESS = 20
_LEAST_WORDS = 5
_WORTH_ASKING, _SURE_ALONE = -3.0, 3.0


@dataclass(frozen=True)
class Keeping:
    is_promise: bool
    """Something must happen, so a manuscript in which it does not has broken the intent."""
    quote: Quote | None = None


def keeping(intent: str, scenes: Set[str], book: Book, models: Models, watch: Watch) -> Keeping:
    """`scenes` are those to which the intent applies. Its wording may narrow them further."""
    event, fact, rule = chances(_KIND(intent=intent), ("event", "fact", "rule"), models, watch)
    is_promise = event >= _A_PROMISE
    can_be_read = all(map(models.judge.reads, (book.language, language_of(intent))))
    if not can_be_read or (not is_promise and rule >= fact):
        return Keeping(is_promise=False)
    if stretch := stretch_named(intent, book.outline):
        intent, scenes = stretch.rest, scenes & book.within(stretch.rows)
    at = _keeping_sentence(claim(intent), scenes, book, models, watch)
    return Keeping(is_promise, None if at is None else book.quote(at))


def _keeping_sentence(
    event: Claim, scenes: Set[str], book: Book, models: Models, watch: Watch
) -> int | None:
    hits = BookSearch(book, models.judge, watch).passages_about(event.text, event.topic, scenes)
    for stretch in _showing(event.text, hits[:_READ_BY_THE_JUDGE], book, models, watch):
        at = _telling_sentence(event, stretch, book, models, watch)
        if not is_untrue(book.join(stretch), book.texts[at], models, watch, intent=event.text):
            return at
    return None


def _showing(
    event: str, hits: Sequence[Hit], book: Book, models: Models, watch: Watch
) -> Iterator[range]:
    """An event can take longer than a passage, so the best are read again with their neighbours."""
    support = odds_for([(book.join(hit.passage), event) for hit in hits], models.judge, watch)
    likeliest = sorted(
        zip(support, hits, strict=True), key=lambda each: -each[0] - each[1].relevance / 2
    )
    for odds, hit in likeliest[:_READ_BY_THE_MODEL]:
        if _shows(book.join(hit.passage), event, odds, models, watch):
            yield hit.passage
    wider = [book.with_neighbours(hit.passage) for hit in hits[:_READ_WIDELY]]
    support = odds_for([(book.join(one), event) for one in wider], models.judge, watch)
    for stretch, odds in zip(wider, support, strict=True):
        if odds >= _SURE_ALONE and _shows(book.join(stretch), event, odds, models, watch):
            yield stretch


def _telling_sentence(
    event: Claim, passage: range, book: Book, models: Models, watch: Watch
) -> int:
    places = [at for at in passage if count_words(book.texts[at]) >= _LEAST_WORDS] or [*passage]
    texts = [book.texts[at] for at in places]
    [near] = models.judge.nearness([event.topic], texts, Silent(watch))
    support = odds_for([(text, event.text) for text in texts], models.judge, watch)
    scores = [odds + _WORTH_OF_NEARNESS * one for odds, one in zip(support, near, strict=True)]
    return places[scores.index(max(scores))]


def _shows(passage: str, event: str, support: float, models: Models, watch: Watch) -> bool:
    """A model that does not lead is heard only where the judge is in doubt."""
    is_in_doubt = has_a_say(models) and _WORTH_ASKING <= support < _SURE_ALONE
    if not (is_in_doubt or DRIFT.trust(models).leads):
        return support >= _SURE_ALONE
    opinion = _KEPT.opinion(models, watch, event=event, passage=passage)
    return opinion + _WORTH_OF_THE_JUDGE * support + _BIAS > 0
