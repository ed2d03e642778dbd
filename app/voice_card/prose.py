"""Telling a piece of the work from talk about it. The judge does this, and never the generator."""

from app.core.text import count_words
from app.core.watch import Silent, Watch
from app.engine.abilities import Judge
from app.voice_card.forms import is_question

_PROSE = "This is descriptive narrative prose."
_ACTION = "This describes what a character physically does in a scene."
_SURE, _LIKELY = 0.8, 0.5
_SHORT = 20
"""Words. A longer sentence has room for more of the book, and gets less benefit of the doubt."""


def is_prose(sentence: str, judge: Judge, watch: Watch) -> bool:
    """What follows a colon is also weighed alone, since that is how a line is offered."""
    claims = [_PROSE] if is_question(sentence) else [_PROSE, _ACTION]
    parts = dict.fromkeys([sentence, sentence.rpartition(": ")[2]])
    verdicts = judge.weigh([(part, claim) for part in parts for claim in claims], Silent(watch))
    enough = _SURE if count_words(sentence) <= _SHORT else _LIKELY
    return any(verdict.supports >= enough for verdict in verdicts)
