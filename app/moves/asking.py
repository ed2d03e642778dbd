"""One narrow job for the language model: examples in, one short typed answer out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import cycle, islice
from typing import TypeVar

from app.core import prompts
from app.core.errors import ModelError
from app.core.watch import Silent, Watch
from app.engine.abilities import Message, Prompt, Writer
from app.engine.shapes import MOST_PIECES, Shape, Text
from app.voice_card.gate import Refused
from app.voice_card.release import Release

T = TypeVar("T")

ATTEMPTS = 3
_RETRY_TEMPERATURE = 0.7
_MOST_ECHOED = 400


class NoAnswer(ModelError):
    def __init__(self, wanted: str, fault: str) -> None:
        super().__init__(f"The model gave no {wanted} that can be used: {fault}. Try again.")


@dataclass(frozen=True)
class Ask:
    """The file `app/<layer>/prompts/<name>.md`."""

    layer: str
    name: str

    def __call__(self, **values: object) -> list[Message]:
        return _as_messages(prompts.sections(self.layer, self.name, **values))

    @property
    def examples(self) -> list[Message]:
        """What every use of it starts with."""
        return _as_messages(prompts.examples(self.layer, self.name))


def _as_messages(sections: Sequence[str]) -> list[Message]:
    instruction, *exchanges = (text.strip() for text in sections)
    if not exchanges:
        return [Message("user", instruction)]
    turns = zip(cycle((True, False)), exchanges, strict=False)
    return [
        Message("system", instruction),
        *(Message("user" if asked else "assistant", text) for asked, text in turns),
    ]


def chances(asked: Prompt, labels: Sequence[str], writer: Writer, watch: Watch) -> list[float]:
    """How likely the model is to answer with each label."""
    rows = list(writer.choose(asked, [""], labels, Silent(watch)))
    if len(rows) != 1 or len(rows[0]) != len(labels) or not all(0 <= one <= 1 for one in rows[0]):
        raise ModelError("The model gave no answer that could be read. Try again.")
    return rows[0]


def likeliest(asked: Prompt, labels: Sequence[str], writer: Writer, watch: Watch) -> int:
    row = chances(asked, labels, writer, watch)
    return row.index(max(row))


def written(asked: Prompt, shape: Shape, writer: Writer, watch: Watch, attempt: int = 0) -> str:
    """A first attempt is the model's likeliest answer. Later ones vary."""
    pieces = writer.write(
        asked, shape, watch, seed=attempt, temperature=_RETRY_TEMPERATURE * bool(attempt)
    )
    with closing(pieces):
        return "".join(islice(pieces, MOST_PIECES)).strip()


def answer(
    asked: Prompt, shape: Shape, read: Callable[[str], T], wanted: str, writer: Writer, watch: Watch
) -> T:
    """The model's answer, as `read` understands it. If that raises `Refused`, the model is told
    the fault and tries again. `wanted` names the answer, for the writer, when none will do."""
    again = asked
    for attempt in range(ATTEMPTS):
        reply = written(again, shape, writer, watch, attempt)
        try:
            return read(reply)
        except Refused as refusal:
            fault = str(refusal)
            again = _objecting(asked, reply, fault)
    raise NoAnswer(wanted, fault)


def speak(
    asked: Prompt,
    lead_in: Shape,
    release: Release,
    wanted: str,
    writer: Writer,
    watch: Watch,
    *,
    most: int,
    temperature: float,
) -> None:
    """As `answer`, for a line that the writer reads as it comes. They never see its `lead_in`,
    which ends in a label."""
    again = asked
    for attempt in range(ATTEMPTS):
        heard: list[str] = []
        pieces = writer.write(
            again,
            (*lead_in, Text(most)),
            watch,
            seed=len(asked) * ATTEMPTS + attempt,
            temperature=max(temperature, _RETRY_TEMPERATURE) if attempt else temperature,
        )
        with closing(pieces):
            release.take(_after(str(lead_in[-1]), pieces, heard))
        if release.enough:
            return
        again = _objecting(asked, "".join(heard), release.rejections[-1])
    raise NoAnswer(wanted, release.rejections[-1])


def _after(label: str, pieces: Iterable[str], heard: list[str]) -> Iterator[str]:
    """What follows the label. All that was read of `pieces` is added to `heard`."""
    is_shown = False
    for piece in islice(pieces, MOST_PIECES):
        heard.append(piece)
        if is_shown:
            yield piece
        else:
            _, found, rest = "".join(heard).partition(label.rstrip())
            if is_shown := bool(found):
                yield rest


def _objecting(asked: Prompt, reply: str, fault: str) -> Prompt:
    objection = prompts.prompt("moves", "again", fault=fault)
    return [*asked, Message("assistant", reply[:_MOST_ECHOED]), Message("user", objection)]
