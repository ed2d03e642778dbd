"""The exam's baseline: the model asked as in a chat window, with one message and no harness."""

from collections.abc import Sequence
from contextlib import closing
from string import ascii_uppercase

from app.core.prompts import prompt
from app.core.watch import Watch
from app.engine.abilities import Message, Writer
from app.engine.shapes import Shape, Text, optional

_LINE = Text(400)
_MOST_LINES = 4


def say(writer: Writer, watch: Watch, name: str, **values: object) -> str:
    """The model's free reply to the prompt `name`, up to a few lines of it."""
    shape: Shape = ()
    for _ in range(_MOST_LINES - 1):
        shape = (optional(optional("\n"), _LINE, *shape),)
    asked = [Message("user", prompt("exam", name, **values))]
    with closing(writer.write(asked, (_LINE, *shape), watch, temperature=0)) as reply:
        return "".join(reply).strip()


def pick(writer: Writer, watch: Watch, options: Sequence[str], name: str, **values: object) -> int:
    """Which of the options the model finds likeliest, as its answer to the prompt `name`."""
    letters = list(ascii_uppercase[: len(options)])
    question = Message("user", prompt("exam", name, **values))
    tail = prompt("exam", "options", options=zip(letters, options, strict=True))
    [chances] = writer.choose([question], [tail], letters, watch)
    return chances.index(max(chances))
