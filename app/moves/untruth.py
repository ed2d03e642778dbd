"""A sentence that is only a dream or a lie, and so is neither a fact nor a slip."""

from app.core.watch import Silent, Watch
from app.engine.abilities import Models
from app.moves.asking import Ask
from app.moves.judgement import Judgement
from app.moves.odds import odds_for

UNTRUE = Judgement(Ask("moves", "untrue"), ("imagined", "real"))

_A_DREAM = "Someone is dreaming."
_UNTRUTHS = (_A_DREAM, "Someone tells a lie.")
_PLAINLY = 4.0
_ABOUT_UNTRUTH = 0.3


def is_untrue(
    passage: str, sentence: str, models: Models, watch: Watch, *, intent: str = ""
) -> bool:
    """Whether the passage marks the sentence as a dream or a lie.

    That is no excuse to an intent about dreaming or lying.
    """
    if max(odds_for([(passage, claim) for claim in _UNTRUTHS], models.judge, watch)) <= 0:
        return False
    if (
        intent
        and max(models.judge.nearness([intent], _UNTRUTHS, Silent(watch))[0]) >= _ABOUT_UNTRUTH
    ):
        return False
    if odds_for([(sentence, _A_DREAM)], models.judge, watch)[0] > _PLAINLY:
        return True
    return UNTRUE.odds(0, models, watch, passage=passage, sentence=sentence) > 0
