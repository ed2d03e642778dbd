"""Answering a question from the manuscript, with its own sentences as evidence."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass

from app.context.book import Book, Quote
from app.context.book_search import BookSearch, Hit
from app.context.places import stretch_named
from app.context.project_state import ProjectState, SessionTurn
from app.core.english import keywords
from app.core.languages import ENGLISH, language_of
from app.core.mentions import NameFinder
from app.core.text import excerpt
from app.core.watch import Watch
from app.core.words import Move, Role, Stance
from app.engine.abilities import Models
from app.engine.shapes import Text
from app.moves.asking import Ask, answer
from app.moves.interrogate import session
from app.moves.interrogate.sought import sought
from app.moves.interrogate.whereabouts import whereabouts
from app.moves.odds import odds_for
from app.moves.results import Reply
from app.voice_card.forms import require_whole
from app.voice_card.gate import Gate

_ANSWER = Ask("moves/interrogate", "from_the_book")
_DECLINES = "Not said"
_DECLINES_IN_OTHER_WORDS = "It is not specified."
NOT_SAID = "I could not find that in the manuscript."

# The ranker's log-odds, as found on the questions for tuning.
_WORTH_READING, _SURELY_THE_BOOK = -6.0, 7.0
_READ_WITHIN, _QUOTED_WITHIN = 3.0, 6.0
_TOUCHED = 2.0
# The judge's.
_BORNE_OUT = -3.0
_SURELY_DECLINES = 1.5
_MOST_PASSAGES = 3
_MOST_NOTES = 10
_MOST_CHARACTERS = 400


def from_the_book(
    project_state: ProjectState,
    turns: Sequence[SessionTurn],
    book: Book,
    models: Models,
    watch: Watch,
    say: Callable[[str], None],
) -> Reply | None:
    """The reply to the last turn, a question. None if that is not about the manuscript."""
    *earlier, question = (
        excerpt(text, _MOST_CHARACTERS) for text in session.said_by(Role.WRITER, turns)
    )
    stretch = stretch_named(question, book.outline)
    within = book.within(stretch.rows) if stretch else None
    asking = _Asking(project_state, book, within, models, watch)
    reply = asking.reply(stretch.rest if stretch else question, "".join(earlier[-1:]))
    if reply:
        say(reply.text)
    return reply


def touched_by(idea: str, book: Book, models: Models, watch: Watch) -> tuple[Quote, ...]:
    """The sentence of the manuscript that an idea is plainly about, if there is one."""
    search, idea = BookSearch(book, models.judge, watch), excerpt(idea, _MOST_CHARACTERS)
    hits = search.passages(idea, None, most=8) if book.language == ENGLISH else []
    near = (hit for hit in hits[:1] if hit.relevance >= _TOUCHED)
    return tuple(book.quote(search.best_sentence(idea, hit.passage)) for hit in near)


def _united(stretches: Iterable[range]) -> list[range]:
    """In reading order, and with those that overlap made one."""
    united: list[range] = []
    for one in sorted(stretches, key=lambda one: one.start):
        if united and one.start < united[-1].stop:
            united[-1] = range(united[-1].start, max(united[-1].stop, one.stop))
        else:
            united.append(one)
    return united


@dataclass(frozen=True)
class _Asking:
    project_state: ProjectState
    book: Book
    within: Container[str] | None
    models: Models
    watch: Watch

    @property
    def _search(self) -> BookSearch:
        return BookSearch(self.book, self.models.judge, self.watch)

    def reply(self, question: str, earlier: str) -> Reply | None:
        wanted = sought(question, self.models, self.watch)
        if wanted.order:
            bible, judge = self.project_state.bible, self.models.judge
            if place := whereabouts(wanted, self.within, bible, self.book, judge, self.watch):
                return place
        hits = self._hits(question)
        if not wanted.is_advice and not hits and earlier:
            question = f"{earlier} {question}"
            hits = self._hits(question)
        relevance = hits[0].relevance if hits else _WORTH_READING
        if wanted.is_advice and relevance < _SURELY_THE_BOOK and self.within is None:
            return None
        if (of_the_notes := self._of_the_notes(question)) > relevance:
            return None
        reply = self._answer(question, hits) if hits else None
        if not reply and of_the_notes > 0:
            return None
        return reply or self._declining(question, hits)

    def _declining(self, question: str, hits: Sequence[Hit]) -> Reply:
        """The model may have overlooked the answer, so the writer is shown where to look."""
        places = (
            self._search.best_sentence(question, one.passage) for one in hits[:_MOST_PASSAGES]
        )
        return Reply(NOT_SAID, Stance.ANSWER, nearest=tuple(map(self.book.quote, places)))

    def _hits(self, query: str) -> list[Hit]:
        hits = self._search.passages(query, self.within)
        return [hit for hit in hits if hit.relevance > _WORTH_READING]

    def _of_the_notes(self, question: str) -> float:
        """The relevance of the best note, intent or fact of the story bible."""
        state = self.project_state
        matching = set(state.matching[:_MOST_NOTES])
        texts = [excerpt(one.text, 1000) for one in state.entries if one.id in matching]
        named = NameFinder({name: one for one in state.bible for name in one.names}).find(question)
        texts += [fact.text for one, *_ in named for fact in one.facts if not fact.quote]
        return max(self._search.rank(question, texts), default=_WORTH_READING)

    def _answer(self, question: str, hits: Sequence[Hit]) -> Reply | None:
        best, hits = hits[0].relevance, hits[:_MOST_PASSAGES]
        read = _united(
            self._search.with_its_sequel(question, hit.passage, self.within)
            for hit in hits
            if hit.relevance >= best - _READ_WITHIN
        )
        passages = [self.book.join(passage) for passage in read]
        text = self._written(question, passages)
        if self._declines(question, text):
            return None
        support = [0.0] * len(read)
        if self.models.judge.reads(self.book.language):
            # The question names those whom a passage only calls "she" or "the old wife".
            pairs = [(f"{question} {one}", text) for one in passages]
            support = odds_for(pairs, self.models.judge, self.watch)
        if max(support) < _BORNE_OUT:
            return None
        first = read[support.index(max(support))] if max(support) > 0 else hits[0].passage
        others = (hit.passage for hit in hits if hit.relevance >= best - _QUOTED_WITHIN)
        quoted = dict.fromkeys(self._search.best_sentence(text, one) for one in (first, *others))
        return Reply(
            text, Stance.ANSWER, quotes=tuple(map(self.book.quote, quoted))[:_MOST_PASSAGES]
        )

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
