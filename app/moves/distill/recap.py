"""What is worth keeping of a turn once a long session has to be cut down."""

from functools import lru_cache

from app.core.text import sentences
from app.moves.distill import cues

_TELLING = (cues.seals, cues.resolves, cues.retracts, cues.defers, cues.keeps_open, cues.asks)


@lru_cache(maxsize=8192)
def marked(turn: str) -> tuple[str, ...]:
    """The writer's own sentences that decide something, take it back or leave it open."""
    said = [span.text for span in sentences(turn)]
    return tuple(
        sentence
        for sentence, following in zip(said, [*said[1:], ""], strict=False)
        # "That's decided." says nothing without the sentence before it.
        if cues.only_seals(following) or any(cue(sentence) for cue in _TELLING)
    )
