"""Whether a question is about the manuscript, and where in it to look for the answer."""

from collections.abc import Callable, Sequence

from app.context.book import Book, Quote
from app.context.book_search import BookSearch, Hit
from app.context.places import stretch_named
from app.context.project_state import ProjectState, SessionTurn
from app.core.languages import ENGLISH
from app.core.mentions import NameFinder
from app.core.text import excerpt
from app.core.watch import Watch
from app.core.words import Role, Stance
from app.engine.abilities import Models
from app.moves.interrogate import session
from app.moves.interrogate.answering import MOST_PASSAGES, Answering
from app.moves.interrogate.sought import sought
from app.moves.interrogate.whereabouts import whereabouts
from app.moves.results import Reply

NOT_SAID = "I could not find that in the manuscript."

# The ranker's log-odds, as found on the questions for tuning.
_WORTH_READING, _SURELY_THE_BOOK, _TOUCHED = -6.0, 7.0, 2.0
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


class _Asking(Answering):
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
        reply = self.from_hits(question, hits) if hits else None
        if not reply and of_the_notes > 0:
            return None
        return reply or self._declining(question, hits)

    def _declining(self, question: str, hits: Sequence[Hit]) -> Reply:
        """The model may have overlooked the answer, so the writer is shown where to look."""
        places = (self._search.best_sentence(question, one.passage) for one in hits[:MOST_PASSAGES])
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
