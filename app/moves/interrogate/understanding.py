"""What the writer's turn is: an idea to question, a question to answer, or a request."""

from enum import Enum, auto

from app.core.text import excerpt
from app.core.watch import Watch
from app.core.words import Request
from app.engine.abilities import Models, Prompt
from app.moves.asking import Ask, chances
from app.moves.odds import log_odds, odds_for
from app.moves.propose import names_a_sparring_draft, requested

MESSAGE = Ask("moves/interrogate", "message")
_RESOLUTION = Ask("moves/interrogate", "resolution")
_ASKS_FOR_SOMETHING = "The speaker is asking someone to do something."
_WORTH_OF_THE_JUDGE = 0.3
_LEANING_TO_A_REQUEST = 0.8
_SURE = 0.6
_SURELY_A_QUESTION = 0.7
"""A what-if has a question mark too, and is an idea."""
_MOST_CHARACTERS = 600


class Expects(Enum):
    """What a turn that requests no proposal expects in reply."""

    QUESTION = auto()
    ANSWER = auto()
    PROSE = auto()
    """It gets a question, and the offer of a sparring draft."""


def understand(
    turn: str, models: Models, watch: Watch, *, after_a_conflict: bool = False
) -> Expects | Request:
    text = _ends_of(turn)
    if after_a_conflict:
        labels = ("neither", "replace", "both")
        _, replace, both = chances(_RESOLUTION(text=text), labels, models.writer, watch)
        if max(replace, both) >= _SURE:
            return Request.REPLACE if replace > both else Request.KEEP_BOTH
    labels = ("statement", "question", "command")
    statement, question, command = chances(understanding_prompt(turn), labels, models.writer, watch)
    if _may_be_a_request(text, command, models, watch):
        request = requested(text, models, watch)
        if request is Request.SPAR and not names_a_sparring_draft(turn):
            return Expects.PROSE
        if request:
            return request
    return (
        Expects.ANSWER
        if question >= _SURELY_A_QUESTION * (statement + question) > 0
        else Expects.QUESTION
    )


def _may_be_a_request(text: str, command: float, models: Models, watch: Watch) -> bool:
    """The judge knows a polite request when it sees one, but takes a bare order for a statement.
    It is asked only where it could turn the verdict."""
    odds = log_odds(command) + _LEANING_TO_A_REQUEST
    if odds > 0 or odds + _WORTH_OF_THE_JUDGE * log_odds(1) <= 0:
        return odds > 0
    [judged] = odds_for([(text, _ASKS_FOR_SOMETHING)], models.judge, watch)
    return odds + _WORTH_OF_THE_JUDGE * judged > 0


def understanding_prompt(turn: str) -> Prompt:
    """The first thing that the model reads of any turn, which it can begin as the turn is typed."""
    return MESSAGE(text=_ends_of(turn))


def _ends_of(turn: str) -> str:
    """A long turn says what it wants at its start or its end."""
    line, half = " ".join(turn.split()), _MOST_CHARACTERS // 2
    return line if len(line) <= _MOST_CHARACTERS else f"{excerpt(line, half)} {line[-half:]}"
