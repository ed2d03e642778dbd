"""Whether an idea holds. Only a model that the exam has found able to tell may say."""

from collections.abc import Sequence

from app.context.project_state import SessionTurn
from app.core.text import excerpt
from app.core.watch import Watch
from app.core.words import Role, Stance
from app.engine.abilities import Models
from app.moves.asking import Ask
from app.moves.interrogate import session
from app.moves.judgement import Judgement
from app.moves.phrases import VERDICT_PHRASES
from app.voice_card.card import Card, Occasion

SOUNDNESS = Judgement(Ask("moves/interrogate", "soundness"), ("sound", "weak"))
_OCCASIONS = {Stance.HOLDS: Occasion.HOLDS, Stance.NOT_YET: Occasion.NOT_YET}
_PLAINLY_WEAK = -2.0
_TURNS_WEIGHED = 4


def verdict(turns: Sequence[SessionTurn], models: Models, watch: Watch) -> Stance | None:
    """An idea gets its questions before it is told "not yet"."""
    said = session.said_by(Role.WRITER, session.since_the_last_verdict(turns))
    idea = " ".join(excerpt(text, 400) for text in said[-_TURNS_WEIGHED:])
    odds = SOUNDNESS.odds(0, models, watch, idea=idea)
    if odds > 0:
        return Stance.HOLDS
    return Stance.NOT_YET if odds < _PLAINLY_WEAK and session.next_steps_are_due(turns) else None


def phrase(stance: Stance, voice: Card, turns: Sequence[SessionTurn]) -> str:
    """The card's own wordings take turns."""
    wordings = voice.phrases_for(_OCCASIONS[stance]) or [VERDICT_PHRASES[stance]]
    return wordings[sum(turn.stance is stance for turn in turns) % len(wordings)]
