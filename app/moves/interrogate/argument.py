"""The weakest steps of a draft's argument, each with a question."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest

from app.context.book import Book, Quote
from app.context.project_state import ProjectState
from app.core.text import count_words, excerpt
from app.core.watch import Share, Silent, Watch
from app.engine.abilities import Models
from app.moves.asking import Ask
from app.moves.interrogate.move import question_about
from app.moves.odds import log_odds, odds_for
from app.moves.remembered import chances

_STEP = Ask("moves/interrogate", "step")
_SWEEPS = "This is a sweeping claim."
_LIKE_A_CLAIM = ("Everyone knows that this is always so.", "Therefore we must, and it will work.")
_STEPS, _READ_BY_THE_MODEL, _READ_BY_THE_JUDGE = 3, 16, 150
_WORTH_OF_THE_JUDGE = 0.3
_LEAST_WORDS = 5
_MOST_CHARACTERS = 300


@dataclass(frozen=True)
class WeakStep:
    quote: Quote
    question: str
    odds: float


def weakest_steps(
    project_state: ProjectState, book: Book, models: Models, watch: Watch
) -> Iterator[WeakStep]:
    """The weakest first, and no two side by side."""
    odds = _weaknesses(book, models, Share(watch, 0, 1, 2))
    chosen: list[int] = []
    for at in sorted(odds, key=lambda at: -odds[at]):
        if len(chosen) < _STEPS and not {at - 1, at + 1}.intersection(chosen):
            chosen.append(at)
    asked: list[str] = []
    for at in chosen:
        Share(watch, 1, 1, 2).progress(len(asked), len(chosen))
        step = f"{_before(at, book)} {book.texts[at]}".strip()
        asked.append(question_about(step, project_state, asked, models, Silent(watch)))
        yield WeakStep(book.quote(at), asked[-1], odds[at])


def _weaknesses(book: Book, models: Models, watch: Watch) -> dict[int, float]:
    quiet, claims = Silent(watch), _claims(book, models, Silent(watch))
    sweeping = odds_for([(book.texts[at], _SWEEPS) for at in claims], models.judge, quiet)
    suspects = nlargest(_READ_BY_THE_MODEL, zip(sweeping, claims, strict=True))
    found: dict[int, float] = {}
    for suspicion, at in suspects:
        watch.progress(len(found), len(suspects))
        asked = _STEP(before=_before(at, book), step=excerpt(book.texts[at], _MOST_CHARACTERS))
        weak, _ = chances(asked, ("weak", "supported"), models, quiet)
        found[at] = log_odds(weak) + _WORTH_OF_THE_JUDGE * suspicion
    return found


def _claims(book: Book, models: Models, watch: Watch) -> Sequence[int]:
    """The author's own statements. Of a long draft, those that are most like a claim."""
    own = [
        at
        for at, one in enumerate(book.sentences)
        if not (one.heading or one.is_only_speech or one.text.endswith("?"))
        and count_words(one.text) >= _LEAST_WORDS
    ]
    rows = models.judge.nearness([book.texts[at] for at in own], _LIKE_A_CLAIM, watch)
    return [at for _, at in nlargest(_READ_BY_THE_JUDGE, zip(map(max, rows), own, strict=True))]


def _before(at: int, book: Book) -> str:
    return excerpt(book.before(at, 1), _MOST_CHARACTERS)
