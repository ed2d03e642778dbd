"""The reply to a turn that requests no proposal. Nothing here writes to the database."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from app.context.book import Book
from app.context.project_state import Entry, SessionTurn
from app.core.english import FUNCTION_WORDS
from app.core.watch import Watch
from app.engine.abilities import Models
from app.jobs import books, project_states
from app.jobs.project_states import LoadedState
from app.moves.interrogate import Expects, from_the_book, interrogate, touched_by
from app.moves.results import Reply
from app.store import search
from app.store.database import Db, find
from app.store.tables import Note, Session, Turn

_MOST_RECALLED = 40


@dataclass(frozen=True)
class Replying:
    taken: LoadedState
    typed: Sequence[SessionTurn]
    turns: Sequence[SessionTurn]
    """With what they pull in."""
    book: Book
    expects: Expects
    note: Entry | None

    @classmethod
    def to(
        cls, db: Db, project_id: str, so_far: Sequence[Turn], expects: Expects, window: int
    ) -> "Replying":
        """The last turn is the writer's. It need not be stored, and nor need its session."""
        session = db.get(Session, so_far[-1].session_id)
        note = find(db, Note, session.note_id) if session and session.note_id else None
        taken, book = project_states.take(db, project_id), books.of(db, project_id)
        words = (word for word in so_far[-1].text.lower().split() if word not in FUNCTION_WORDS)
        project_state = replace(
            taken.project_state,
            matching=tuple(search.notes_with_any(db, project_id, words, _MOST_RECALLED)),
            bible=books.bible(db, project_id) if _asks(book, expects) else (),
        )
        return cls(
            replace(taken, project_state=project_state),
            project_states.turns(so_far),
            project_states.conversation(db, project_id, so_far, window),
            book,
            expects,
            project_states.entry(note) if note else None,
        )

    def reply(self, models: Models, watch: Watch, say: Callable[[str], None]) -> Reply:
        state, book = self.taken.project_state, self.book
        if _asks(book, self.expects) and (
            reply := from_the_book(state, self.typed, book, models, watch, say)
        ):
            return reply
        reply = interrogate(
            state, self.turns, models, watch, say, expects=self.expects, note=self.note
        )
        return replace(reply, quotes=touched_by(self.typed[-1].text, book, models, watch))


def _asks(book: Book, expects: Expects) -> bool:
    return expects is Expects.ANSWER and bool(book.scenes)
