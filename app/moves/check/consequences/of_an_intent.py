"""The paragraphs that would have to be rewritten for an intent to hold.

A writer ticks this list off, so it leans further towards finding than a check does.
"""

from collections.abc import Iterator, Sequence, Set
from heapq import nlargest

from app.context.book import Book
from app.context.book_search import BookSearch
from app.context.places import stretch_named
from app.core.errors import ModelError
from app.core.languages import language_of
from app.core.text import count_words, excerpt
from app.core.watch import Silent, Watch
from app.engine.abilities import Models
from app.moves.asking import Ask
from app.moves.check.claims import claim
from app.moves.check.move import has_a_say
from app.moves.judgement import Judgement
from app.moves.odds import odds_against
from app.moves.results import Consequence

_BREAKS = Judgement(Ask("moves/check", "breaks"), ("yes", "no"))

_NEAREST, _PASSAGES, _MOST_READ = 30, 8, 40
# Fitted on the changes for tuning.
_WORTH_OF_RELEVANCE, _WORTH_OF_THE_JUDGE, _WORTH_OF_THE_MODEL, _BIAS = 0.3, 0.1, 0.35, 0.7
_WORTH_ALONE, _WORTH_ASKING = 0.25, -1.0
_LEAST_WORDS = 4
_MOST_CHARACTERS = 400


def broken_by_an_intent(
    intent: str, replaced: str, scenes: Set[str], book: Book, models: Models, watch: Watch
) -> Iterator[Consequence]:
    """Each paragraph once. The intent that it replaces, if any, says what the draft has now."""
    for language in (book.language, language_of(intent)):
        if not models.judge.reads(language):
            raise ModelError(f"The judge cannot read {language}, so nothing was checked.")
    if (stretch := stretch_named(intent, book.outline)) and stretch.is_a_limit:
        intent, scenes = stretch.rest, scenes & book.within(stretch.rows)
    wordings = [one for one in (intent, replaced) if one]
    relevance = _bearing_on(wordings, scenes, book, models, Silent(watch))
    suspects, listed = nlargest(_MOST_READ, relevance, key=relevance.__getitem__), set()
    for done, at in enumerate(suspects):
        watch.progress(done, len(suspects))
        if book.paragraph_of(at) in listed:
            continue
        if (odds := _odds(intent, at, relevance[at], book, models, Silent(watch))) > 0:
            listed.add(book.paragraph_of(at))
            yield Consequence(book.quote(at), odds)


def _bearing_on(
    wordings: Sequence[str], scenes: Set[str], book: Book, models: Models, watch: Watch
) -> dict[int, float]:
    """The sentences to read, each with the relevance of the lines around it.

    Names would drown what is said of them, so each wording is also sought without its names.
    """
    search = BookSearch(book, models.judge, watch)
    places = [
        at
        for at, text in enumerate(book.texts)
        if book.scene_of(at).id in scenes and count_words(text) >= _LEAST_WORDS
    ]
    sentences, found = [book.texts[at] for at in places], set()
    for wording in wordings:
        whole, topic = models.judge.nearness([wording, claim(wording).topic], sentences, watch)
        near = dict(zip(places, map(sum, zip(whole, topic, strict=True)), strict=True))
        found.update(nlargest(_NEAREST, near, key=near.__getitem__))
        for hit in search.passages(wording, scenes)[:_PASSAGES]:
            found.update(nlargest(2, near.keys() & set(hit.passage), key=near.__getitem__))
    nearest = sorted(found)

    def ranked(texts: list[str]) -> Iterator[float]:
        return map(max, zip(*(search.rank(one, texts) for one in wordings), strict=True))

    in_place = ranked([_around(at, book) for at in nearest])
    alone = ranked([book.texts[at] for at in nearest])
    both = zip(nearest, in_place, alone, strict=True)
    return {at: around + _WORTH_ALONE * (own - around) for at, around, own in both}


def _around(at: int, book: Book) -> str:
    """A sentence with its neighbours in its paragraph."""
    own = [one for one in book.window(at) if book.paragraph_of(one) == book.paragraph_of(at)]
    return book.join(range(own[0], own[-1] + 1))


def _odds(
    intent: str, at: int, relevance: float, book: Book, models: Models, watch: Watch
) -> float:
    pair = _around(at, book), claim(intent).text
    [against] = odds_against([pair], models.judge, watch)
    odds = _WORTH_OF_RELEVANCE * relevance + _WORTH_OF_THE_JUDGE * against + _BIAS
    if not has_a_say(models):
        return min(odds, against)
    if odds < _WORTH_ASKING:
        return odds
    line = excerpt(book.texts[at], _MOST_CHARACTERS)
    return odds + _WORTH_OF_THE_MODEL * _BREAKS.opinion(models, watch, fact=intent, line=line)
