"""A few words to know a note by."""

from app.core.languages import language_of
from app.core.text import count_words, excerpt
from app.core.watch import Silent, Watch
from app.core.words import Move
from app.engine.abilities import Models
from app.engine.shapes import Text
from app.moves.asking import Ask, NoAnswer, answer
from app.voice_card.card import Card
from app.voice_card.forms import require_language
from app.voice_card.gate import Gate, Refused

_ASK = Ask("moves/propose", "title")
_LABEL = "Title: "
_ITS_OWN_TITLE = 14
"""A note of so few words needs no other."""
_MOST_CHARACTERS = 80
_READ_CHARACTERS = 1500
_ABOUT_IT = 0.2


def title(text: str, voice: Card, models: Models, watch: Watch) -> str:
    """Empty where none is needed, or the model gives none that will do."""
    if count_words(text) <= _ITS_OWN_TITLE:
        return ""
    note, quiet = excerpt(text, _READ_CHARACTERS), Silent(watch)

    def read(reply: str) -> str:
        line = reply.removeprefix(_LABEL.rstrip()).strip('"“”*#.。 ')
        if len(line) >= _MOST_CHARACTERS - 1 or "\n" in line:
            raise Refused("it was too long")
        line = Gate(voice, Move.PROPOSE, [text]).vet(line)
        require_language(line, language_of(note))
        if models.judge.nearness([line], [note], quiet)[0][0] < _ABOUT_IT:
            raise Refused("it was not about the note")
        return line

    try:
        shape = (_LABEL, Text(_MOST_CHARACTERS))
        return answer(_ASK(note=note), shape, read, "title", models.writer, quiet)
    except NoAnswer:
        return ""
