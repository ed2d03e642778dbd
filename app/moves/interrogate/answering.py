"""The answer that some passages give to a question, with their own sentences as evidence."""

import math
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass

from app.context.book import Book
from app.context.book_search import BookSearch, Hit
from app.context.project_state import ProjectState
from app.core.english import keywords
from app.core.languages import ENGLISH, language_of
from app.core.watch import Silent, Watch
from app.core.words import Move, Stance
from app.engine.abilities import Answer, Models
from app.engine.shapes import Text
from app.moves.asking import Ask, answer
from app.moves.odds import odds_for
from app.moves.results import Reply
from app.voice_card.forms import require_whole
from app.voice_card.gate import Gate

_ANSWER = Ask("moves/interrogate", "from_the_book")
_DECLINES = "Not said"
_DECLINES_IN_OTHER_WORDS = "It is not specified."

MOST_PASSAGES, _MOST_SEARCHED = 3, 6
_MOST_CHARACTERS = 400
# The ranker's log-odds, as found on the questions for tuning.
_READ_WITHIN, _QUOTED_WITHIN, _ON_THE_SUBJECT = 3.0, 10.0, 4.0
# The answer finder's.
_HOLDS_NO_ANSWER, _SURELY_THE_ANSWER, _WORTH_OF_AN_ANSWER = -6.0, 3.0, 0.8
# The judge's.
_BORNE_OUT, _SURELY_DECLINES = -3.0, 1.5


@dataclass(frozen=True)
class _Reading:
    passage: range
    relevance: float
    answer: Answer

    @property
    def score(self) -> float:
        return self.relevance + _WORTH_OF_AN_ANSWER * self.answer.odds

    @property
    def is_sure(self) -> bool:
        """Any name will do for "What is her name?", so the passage has to be the right one too."""
        return self.answer.odds >= _SURELY_THE_ANSWER and self.relevance >= _ON_THE_SUBJECT


@dataclass(frozen=True)
class Answering:
    project_state: ProjectState
    book: Book
    within: Container[str] | None
    models: Models
    watch: Watch

    @property
    def _search(self) -> BookSearch:
        return BookSearch(self.book, self.models.judge, self.watch)

    def from_hits(self, question: str, hits: Sequence[Hit]) -> Reply | None:
        """The model's own sentence if the passages show it, or else the words that answer."""
        readings = self._readings(question, hits[:_MOST_SEARCHED])
        best = readings[0]
        if all(one.answer.odds < _HOLDS_NO_ANSWER for one in readings):
            return None
        near = [one for one in readings[:MOST_PASSAGES] if one.score >= best.score - _READ_WITHIN]
        read = _united(one.passage for one in near)
        text = self._written(question, [self.book.join(passage) for passage in read])
        support, first = self._support(question, text, read)
        if support <= 0 and best.is_sure:
            text, first = f"The manuscript says “{self._words_of(best)}”.", best.passage
        elif support < _BORNE_OUT:
            return None
        elif support <= 0:
            first = best.passage
        others = (one.passage for one in readings if one.score >= best.score - _QUOTED_WITHIN)
        quoted = dict.fromkeys(self._search.best_sentence(text, one) for one in (first, *others))
        return Reply(
            text, Stance.ANSWER, quotes=tuple(map(self.book.quote, quoted))[:MOST_PASSAGES]
        )

    def _readings(self, question: str, hits: Sequence[Hit]) -> list[_Reading]:
        """The best first."""
        passages = [
            self._search.with_its_sequel(question, one.passage, self.within) for one in hits
        ]
        answers = [Answer(0, 0, 0.0)] * len(hits)
        if self.book.language == language_of(question) == ENGLISH:
            texts = [*map(self.book.join, passages)]
            answers = self.models.judge.answers(question, texts, Silent(self.watch))
        readings = map(_Reading, passages, (hit.relevance for hit in hits), answers)
        return sorted(readings, key=lambda one: -one.score)

    def _words_of(self, reading: _Reading) -> str:
        words = self.book.join(reading.passage)[reading.answer.start : reading.answer.end]
        return " ".join(words.split()).strip(' .,;:"“”')

    def _support(self, question: str, text: str, read: Sequence[range]) -> tuple[float, range]:
        """The log-odds that an answer follows from a passage, and the likeliest passage."""
        if self._declines(question, text):
            return -math.inf, read[0]
        if not self.models.judge.reads(self.book.language):
            return 0, read[0]
        # The question names those whom a passage only calls "she" or "the old wife".
        pairs = [(f"{question} {self.book.join(one)}", text) for one in read]
        support = odds_for(pairs, self.models.judge, self.watch)
        return max(zip(support, read, strict=True), key=lambda each: each[0])

    def _written(self, question: str, passages: Sequence[str]) -> str:
        voice, language = self.project_state.voice, language_of(question)
        asked = _ANSWER(
            voice=voice.guidance(None),
            passages=passages,
            question=question if language == ENGLISH else f"{question} (Answer in {language}.)",
        )
        gate = Gate(voice, Move.INTERROGATE, [*passages, question])

        def read(reply: str) -> str:
            if not reply.startswith(_DECLINES):
                require_whole(reply)
            return gate.vet(reply)

        shape = (Text(_MOST_CHARACTERS),)
        return answer(asked, shape, read, "answer", self.models.writer, self.watch)

    def _declines(self, question: str, text: str) -> bool:
        """So does a reply that only says the question over again."""
        if text.startswith(_DECLINES) or keywords(text) <= keywords(question):
            return True
        [odds] = odds_for([(text, _DECLINES_IN_OTHER_WORDS)], self.models.judge, self.watch)
        return odds >= _SURELY_DECLINES


def _united(stretches: Iterable[range]) -> list[range]:
    """In reading order, and with those that overlap made one."""
    united: list[range] = []
    for one in sorted(stretches, key=lambda one: one.start):
        if united and one.start < united[-1].stop:
            united[-1] = range(united[-1].start, max(united[-1].stop, one.stop))
        else:
            united.append(one)
    return united
