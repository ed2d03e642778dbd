"""What the writer committed to do: the judge suspects a line, and the model sorts and words it."""

from collections.abc import Iterator, Sequence
from datetime import date

from app.context.places import prose_named
from app.context.project_state import ProjectState
from app.core.dates import day_meant
from app.core.languages import language_of
from app.core.text import count_words, excerpt
from app.core.watch import Watch
from app.core.words import Move, ProposalKind
from app.engine.abilities import Models
from app.engine.shapes import Text
from app.moves.asking import Ask, NoAnswer, answer, chances
from app.moves.changes import TaskTerms
from app.moves.distill.transcript import Line, SessionLines
from app.moves.odds import log_odds, odds_for
from app.moves.results import Suggestion
from app.voice_card import quotes
from app.voice_card.forms import is_question, require_language
from app.voice_card.gate import Gate, Refused

_ERRAND = Ask("moves/distill", "errand")
_TASK = Ask("moves/distill", "task")
_SHAPE = ("Task: ", Text(200), "When: ", Text(60))
_INTENDS = "The speaker intends to do a task."
_GIVES_UP = "The speaker decides not to do it after all."
_SUSPECTED, _WORTH_OF_THE_JUDGE, _A_TASK, _GIVEN_UP = 0.0, 0.3, 2.0, 2.0
_ABOUT_IT = 0.3
_LINES_BEFORE, _LINES_AFTER = 2, 3
_MOST_CHARACTERS = 400


def task_lines(transcript: SessionLines, models: Models, watch: Watch) -> Iterator[Line]:
    lines = [
        one for one in transcript.writers if not is_question(one.text) and count_words(one.text) > 2
    ]
    suspicions = odds_for([(one.text, _INTENDS) for one in lines], models.judge, watch)
    for line, suspicion in zip(lines, suspicions, strict=True):
        if suspicion > _SUSPECTED:
            asked = _ERRAND(**_shown(line, transcript))
            *_, task = chances(asked, ("story", "dropped", "task"), models.writer, watch)
            odds = log_odds(task) + _WORTH_OF_THE_JUDGE * suspicion
            if odds > _A_TASK and not _is_given_up(line, transcript, models, watch):
                yield line


def task(
    line: Line, transcript: SessionLines, project_state: ProjectState, models: Models, watch: Watch
) -> Suggestion:
    """If the model gives no wording that will do, the writer's sentence stands as they said it."""
    shown = _shown(line, transcript)
    gate = Gate(project_state.voice, Move.DISTILL, [*shown.values()])

    def read(reply: str) -> tuple[str, str]:
        text, _, when = reply.removeprefix("Task: ").partition("\nWhen:")
        text = gate.vet(text)
        require_language(text, language_of(line.text))
        [row] = models.judge.nearness([text], [*shown.values()], watch)
        if max(row) < _ABOUT_IT:
            raise Refused("it was not what the writer said")
        return text, quotes.find(when, [line.text]) or ""

    try:
        text, when = answer(_TASK(**shown), _SHAPE, read, "task", models.writer, watch)
    except NoAnswer:
        text, when = line.text, ""
    terms = TaskTerms(
        day_meant(when, line.day or date.today()),
        prose_named(f"{line.text} {text}", project_state.outline),
    )
    return Suggestion(ProposalKind.TASK, text, (line.text,), change=terms)


def _shown(line: Line, transcript: SessionLines) -> dict[str, str]:
    before = transcript.lines[max(0, line.number - _LINES_BEFORE) : line.number]
    return {"before": _joined(before), "sentence": excerpt(line.text, _MOST_CHARACTERS)}


def _is_given_up(line: Line, transcript: SessionLines, models: Models, watch: Watch) -> bool:
    after = transcript.onward(line, _LINES_AFTER)
    pairs = [(f"{line.text} {one.text}", _GIVES_UP) for one in after]
    return any(odds > _GIVEN_UP for odds in odds_for(pairs, models.judge, watch))


def _joined(lines: Sequence[Line]) -> str:
    return excerpt(" ".join(one.text for one in lines), _MOST_CHARACTERS)
