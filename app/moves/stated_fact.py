"""The fact that a sentence gives, in a few plain words. The story bible and continuity share it.

The judge loses its way in a novelist's sentence, and is sure-footed on "Oona has green eyes."
"""

from app.core.english import tag
from app.core.watch import Watch
from app.engine.abilities import Models
from app.engine.shapes import Shape, Text, either
from app.moves.asking import Ask
from app.moves.remembered import line

_ASK = Ask("moves", "fact")
_NOTHING = "Nothing"
_MOST_CHARACTERS = 110
_WORDS_BEFORE = 30


def stated_fact(
    before: str, sentence: str, words: str, models: Models, watch: Watch, *, opening: Shape = ()
) -> str | None:
    """What `words` of the sentence tell. None if that is nothing lasting, or nothing brief."""
    lead_up = " ".join(before.split()[-_WORDS_BEFORE:])
    asked = _ASK(before=lead_up, line=sentence, words=words)
    free = Text(_MOST_CHARACTERS)
    shape = (either((_NOTHING,), (*opening, free)),) if opening else (free,)
    fact = line(asked, shape, models, watch)
    return fact if fact.endswith(".") and not fact.startswith(_NOTHING) else None


def is_lasting(fact: str) -> bool:
    """Whether it tells how things are ("is", "has", "cannot"), and not what someone does."""
    words = tag(fact)
    verb = next((word for word in words if word.is_finite), None)
    return bool(verb and verb.tag[1] in "BHM") and all(word.tag != "VVG" for word in words)
