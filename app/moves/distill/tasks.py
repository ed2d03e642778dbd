"""What the writer committed to do. Grammar suspects a line, and the models confirm and word it."""

from collections.abc import Container, Iterator, Sequence
from datetime import date

from app.context.places import prose_named
from app.context.project_state import ProjectState
from app.core.dates import day_meant
from app.core.languages import language_of
from app.core.text import excerpt
from app.core.watch import Watch
from app.core.words import Move, ProposalKind
from app.engine.abilities import Models
from app.engine.shapes import Text
from app.moves.asking import Ask, NoAnswer, answer, chances
from app.moves.changes import TaskTerms
from app.moves.distill import cues
from app.moves.distill.spotting import promise, stands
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
_PUTS_OFF = "The speaker is putting off a decision."
_OWN_PLAN = cues.compiled(
    r"""\b(?P<must>(?:(?:I|we)(?:'ve| have)? (?:\w+ )?|^(?:and |so |but )?)
    (?:need to|have to|must|got to|gotta)|remind me to|note to self)\b
    |\b(?:I|we)(?:'ll| will|(?:'m|'re| am| are) (?:going to|gonna))\b[^,;.]*"""
)
_INTENDED, _PLAINLY_NONE = 2.0, -1.5
_ABOUT_IT = 0.3
_LINES_BEFORE = 2
_MOST_CHARACTERS = 400


def task_lines(
    transcript: SessionLines, settled: Container[Line], models: Models, watch: Watch
) -> Iterator[Line]:
    """ "I'll make her a widow" settles the story. With a day, it would be a task all the same."""
    unquoted = {one: quotes.QUOTED.sub("", cues.plain(one.text)) for one in transcript.writers}
    plans = {line: plan for line, text in unquoted.items() if (plan := _OWN_PLAN.search(text))}
    promising = promise(transcript, watch) if plans else {}
    for line, plan in plans.items():
        is_work = plan["must"] or line not in settled or day_meant(plan[0], _day(line))
        if not is_work or is_question(line.text):
            continue
        pairs = [(plan.string[plan.start() :], act) for act in (_INTENDS, _PUTS_OFF)]
        intends, puts_off = odds_for(pairs, models.judge, watch)
        if intends < _INTENDED or puts_off > _INTENDED:
            continue
        asked = _ERRAND(**_shown(line, transcript))
        *_, a_task = chances(asked, ("story", "dropped", "task"), models.writer, watch)
        if (
            log_odds(a_task) > _PLAINLY_NONE
            and stands(line, transcript, promising, models.judge, watch) > 0
        ):
            yield line


def _day(line: Line) -> date:
    return line.day or date.today()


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
        day_meant(when, _day(line)),
        prose_named(f"{line.text} {text}", project_state.outline),
    )
    return Suggestion(ProposalKind.TASK, text, (line.text,), change=terms)


def _shown(line: Line, transcript: SessionLines) -> dict[str, str]:
    before = transcript.lines[max(0, line.number - _LINES_BEFORE) : line.number]
    return {"before": _joined(before), "sentence": excerpt(line.text, _MOST_CHARACTERS)}


def _joined(lines: Sequence[Line]) -> str:
    return excerpt(" ".join(one.text for one in lines), _MOST_CHARACTERS)
