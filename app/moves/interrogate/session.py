"""Where a session stands, worked out from its turns alone."""

from collections.abc import Sequence
from dataclasses import replace

from app.context.project_state import SessionTurn
from app.core.words import Role, Stance
from app.moves.phrases import NEXT_STEPS
from app.voice_card.forms import is_question
from app.voice_card.stream import whole_sentences

_QUESTIONS_BEFORE_NEXT_STEPS = 3


def said_by(role: Role, turns: Sequence[SessionTurn]) -> list[str]:
    return [turn.text for turn in turns if turn.role is role]


def asked(turns: Sequence[SessionTurn]) -> list[str]:
    replies = said_by(Role.READER, turns)
    return [one for reply in replies for one in whole_sentences([reply]) if is_question(one)]


def since_the_last_verdict(turns: Sequence[SessionTurn]) -> Sequence[SessionTurn]:
    """A verdict or a proposal closes the talk about one idea."""
    closing = (Stance.HOLDS, Stance.NOT_YET, Stance.PROPOSED)
    last = max((at for at, turn in enumerate(turns) if turn.stance in closing), default=-1)
    return turns[last + 1 :]


def next_steps_are_due(turns: Sequence[SessionTurn]) -> bool:
    """Whether three more questions have been answered."""
    answered = len(asked(since_the_last_verdict(turns)))
    return answered > 0 and answered % _QUESTIONS_BEFORE_NEXT_STEPS == 0


def as_written(turns: Sequence[SessionTurn]) -> list[SessionTurn]:
    """The turns as the model wrote them, without the offer that the harness adds."""
    return [
        replace(turn, text=turn.text.removesuffix(f" {NEXT_STEPS}"))
        if turn.role is Role.READER
        else turn
        for turn in turns
    ]
