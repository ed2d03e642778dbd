"""Where the manuscript keeps an intent. Only a sentence that confirms it earns a tick."""

from collections.abc import Set
from dataclasses import dataclass

from app.context.book import Book, Quote
from app.context.book_search import BookSearch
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
_READ_BY_THE_JUDGE, _READ_BY_THE_MODEL = 36, 3
_WORTH_OF_THE_JUDGE, _BIAS = 0.3, 0.9
_WORTH_OF_NEARNESS = 20
_LEAST_WORDS = 5
_WORTH_ASKING, _SURE_ALONE = -3.0, 5.0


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
    search = BookSearch(book, models.judge, watch)
    hits = search.passages_about(event.text, event.topic, scenes)[:_READ_BY_THE_JUDGE]
    support = odds_for([(book.join(hit.passage), event.text) for hit in hits], models.judge, watch)
    likeliest = sorted(
        zip(support, hits, strict=True), key=lambda each: -each[0] - each[1].relevance / 2
    )
    for odds, hit in likeliest[:_READ_BY_THE_MODEL]:
        passage = book.join(hit.passage)
        if _shows(passage, event.text, odds, models, watch):
            at = _telling_sentence(event, hit.passage, book, models, watch)
            if not is_untrue(passage, book.texts[at], models, watch, intent=event.text):
                return at
    return None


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
    if not has_a_say(models):
        return support >= _SURE_ALONE
    if support < _WORTH_ASKING and not DRIFT.trust(models).leads:
        return False
    opinion = _KEPT.opinion(models, watch, event=event, passage=passage)
    return opinion + _WORTH_OF_THE_JUDGE * support + _BIAS > 0
