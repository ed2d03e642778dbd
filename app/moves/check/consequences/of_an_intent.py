"""The paragraphs that would have to be rewritten for an intent to hold.

A writer ticks this list off, so it leans further towards finding than a check does. A model
that is no better than the judge adds nothing to it, and is not asked.
"""

import math
from collections.abc import Iterator, Sequence, Set
from heapq import nlargest

from app.context.book import Book
from app.context.book_search import BookSearch, telling_words
from app.context.places import stretch_named
from app.context.word_index import WordIndex
from app.core.errors import ModelError
from app.core.languages import language_of
from app.core.text import count_words, excerpt
from app.core.watch import Silent, Watch
from app.engine.abilities import Models
from app.moves.asking import Ask
from app.moves.check.claims import claim
from app.moves.check.move import DRIFT
from app.moves.judgement import Judgement
from app.moves.odds import odds_against, odds_for
from app.moves.results import Consequence

_BREAKS = Judgement(Ask("moves/check", "breaks"), ("yes", "no"))

_MOST_READ = 45
# Fitted on the changes for tuning.
_TOPIC_IN_THE_SEARCH, _WORDS_IN_THE_SEARCH = 1.5, 0.04
_WORTH_OF_A_CLASH, _WORTH_OF_THE_OLD_STORY, _WORTH_OF_RELEVANCE = 0.19, 0.1, 0.16
_WORTH_OF_THE_TOPIC, _WORTH_OF_LENGTH, _BIAS = 1.95, 0.58, -1.3
_WORTH_OF_THE_MODEL = 0.35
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
    change = _Change(intent, replaced, book, models, Silent(watch))
    suspects, listed = change.suspects(scenes), set()
    for done, (at, on_topic) in enumerate(suspects):
        watch.progress(done, len(suspects))
        if book.paragraph_of(at) not in listed and (odds := change.odds(at, on_topic)) > 0:
            listed.add(book.paragraph_of(at))
            yield Consequence(book.quote(at), odds)


class _Change:
    def __init__(
        self, intent: str, replaced: str, book: Book, models: Models, watch: Watch
    ) -> None:
        self._intent, self._book, self._models, self._watch = intent, book, models, watch
        self._wordings = [one for one in (intent, replaced) if one]
        self._old_story = replaced or claim(intent).breach
        self._search = BookSearch(book, models.judge, watch)

    def suspects(self, scenes: Set[str]) -> list[tuple[int, float]]:
        """The sentences to read, the likeliest first, each with its nearness to the topic.

        Names would drown what is said of them, so each wording is mostly sought without its names.
        """
        book, topics = self._book, [claim(one).topic for one in self._wordings]
        places = [
            at
            for at, text in enumerate(book.texts)
            if book.scene_of(at).id in scenes and count_words(text) >= _LEAST_WORDS
        ]
        texts = [book.texts[at] for at in places]
        nearness = self._models.judge.nearness([*self._wordings, *topics], texts, self._watch)
        near, on_topic = _highest(nearness[: len(topics)]), _highest(nearness[len(topics) :])
        matched = WordIndex(texts).with_any(" ".join(telling_words(" ".join(topics))))

        def bearing(row: int) -> float:
            by_words = _WORDS_IN_THE_SEARCH * matched.get(row, 0)
            return near[row] + _TOPIC_IN_THE_SEARCH * on_topic[row] + by_words

        rows = nlargest(_MOST_READ, range(len(places)), key=bearing)
        return [(places[row], on_topic[row]) for row in rows]

    def odds(self, at: int, on_topic: float) -> float:
        """Above zero if the sentence has to change. A longer one takes more for granted."""
        judge, watch, around = self._models.judge, self._watch, _around(at, self._book)
        [clash] = odds_against([(around, claim(self._intent).text)], judge, watch)
        [old_story] = odds_for([(around, self._old_story)], judge, watch)
        relevance = max(self._search.rank(one, [around])[0] for one in self._wordings)
        line = excerpt(self._book.texts[at], _MOST_CHARACTERS)
        odds = _BIAS + _WORTH_OF_A_CLASH * clash + _WORTH_OF_THE_OLD_STORY * old_story
        odds += _WORTH_OF_RELEVANCE * relevance + _WORTH_OF_THE_TOPIC * on_topic
        odds += _WORTH_OF_LENGTH * math.log1p(count_words(line))
        if DRIFT.trust(self._models).leads:
            asked = {"fact": self._intent, "line": line}
            odds += _WORTH_OF_THE_MODEL * _BREAKS.opinion(self._models, watch, **asked)
        return odds


def _highest(rows: Sequence[Sequence[float]]) -> list[float]:
    return [max(column) for column in zip(*rows, strict=True)]


def _around(at: int, book: Book) -> str:
    """A sentence with its neighbours in its paragraph."""
    own = [one for one in book.window(at) if book.paragraph_of(one) == book.paragraph_of(at)]
    return book.join(range(own[0], own[-1] + 1))
