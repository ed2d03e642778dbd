"""Telling a piece of the work from talk about it. The judge does this, and never the generator."""

from app.core.watch import Silent, Watch
from app.engine.abilities import Judge

_PROSE = "This is descriptive narrative prose."
_SURE = 0.8


def is_prose(sentence: str, judge: Judge, watch: Watch) -> bool:
    """What follows a colon is also weighed alone, since that is how a line is offered."""
    parts = dict.fromkeys([sentence, sentence.rpartition(": ")[2]])
    verdicts = judge.weigh([(part, _PROSE) for part in parts], Silent(watch))
    return any(verdict.supports >= _SURE for verdict in verdicts)
