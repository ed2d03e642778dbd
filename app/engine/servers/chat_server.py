"""A server that takes messages. It applies the template itself, and takes no grammar."""

import math
import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from typing import Protocol

from app.core.errors import ModelError, TooMuch
from app.core.prompts import prompt as fill
from app.core.watch import Watch
from app.engine.abilities import Prompt
from app.engine.chat import alternating, with_tail
from app.engine.sampling import Sampling
from app.engine.servers.connection import Json
from app.engine.servers.forms import description, without_thinking
from app.engine.servers.line_forms import LineForms, line_forms
from app.engine.servers.server import estimated_tokens
from app.engine.shapes import Shape

LIKELIEST = 10
"""How many of the likeliest tokens a verdict asks for. mlx-lm hangs up at more than 11."""
LONGEST_VERDICT = 16

_INSIDE_A_TAG = re.compile(r"(?<=<)(?=[^\s<>]{1,64}>)|(?<=\[)(?=/?[A-Z_]{3,64}\])")
_ZERO_WIDTH_SPACE = "\u200b"
_SPELLED_SPACES = "Ġ▁"
"""How vocabularies spell a leading space. mlx-lm gives tokens as they are spelled there."""
_ONLY_THOUGHT = (
    "The model spent its whole reply on thinking, and gave no answer. "
    "Turn its thinking off in the server, or choose a model that does not think."
)
_CUT_OFF = "The model ran out of room for its reply, and the server cut it off."


@dataclass(frozen=True)
class Piece:
    """Part of a reply."""

    text: str
    has_thought: bool = False
    likeliest: Sequence[Json] = ()
    """For its first token, each likely `token` with its `logprob`."""
    is_cut_off: bool = False
    """The reply ends here because it has reached a limit on its tokens."""


class Chat(Protocol):
    """A way to put messages to one model. Thinking is asked to be off."""

    def stream(
        self, messages: list[Json], sampling: Json, longest: int, schema: Json | None, watch: Watch
    ) -> Generator[Piece, None, None]:
        """A reply of at most `longest` tokens, in the JSON `schema` if the server takes one."""

    def verdict(self, messages: list[Json], watch: Watch) -> list[Piece]:
        """The start of the likeliest reply, with probabilities if the server gives any."""


@dataclass
class ChatServer:
    chat: Chat
    sampling: Sampling
    window: int
    slots: int = 1

    def count(self, text: str) -> int:
        """There is no common way to ask."""
        return estimated_tokens(text)

    def forget(self) -> None:
        """Nothing is kept on this side."""

    def read_ahead(self, prompt: Prompt, watch: Watch) -> None:
        """Not done: this server may keep nothing of it, and may charge for it."""

    def write(
        self, prompt: Prompt, shape: Shape, seed: int, temperature: float, watch: Watch
    ) -> Generator[str, None, None]:
        lines = line_forms(shape)
        messages = _messages(with_tail(prompt, f"\n\n{_instruction(shape, lines)}"))
        sampling = asdict(self.sampling.at(temperature)) | {
            "temperature": temperature,
            "seed": seed,
        }
        longest, schema = min(1024, self.window // 8), lines.schema if lines else None
        heard: list[Piece] = []
        with closing(self.chat.stream(messages, sampling, longest, schema, watch)) as pieces:
            said = _said(pieces, heard)
            yield from [lines.read("".join(said))] if lines else said
        # A reply whose shape was complete before the cut is not read this far.
        if any(piece.is_cut_off for piece in heard):
            raise TooMuch(_CUT_OFF)

    def weigh(self, prompt: Prompt, labels: Sequence[str], watch: Watch) -> list[float]:
        """From the first token's probabilities, or failing those, from what the model says."""
        pieces = self.chat.verdict(_messages(prompt), watch)
        said = re.search(r"\w+", "".join(_said(pieces, [])))
        odds = [0.0] * len(labels)
        opens_a_thought = pieces[0].has_thought or pieces[0].text.lstrip().startswith("<")
        for top in () if opens_a_thought else pieces[0].likeliest:
            for index in _meant(top["token"], labels):
                odds[index] += math.exp(top["logprob"])
        if not any(odds):
            for index in _meant(said[0] if said else "", labels):
                odds[index] = 1
        return odds


def _instruction(shape: Shape, lines: LineForms | None) -> str:
    if lines:
        return fill("engine", "lines", forms=lines.description)
    return fill("engine", "shape", form=description(shape))


def _messages(prompt: Prompt) -> list[Json]:
    return [
        {"role": message.role, "content": _INSIDE_A_TAG.sub(_ZERO_WIDTH_SPACE, message.text)}
        for message in alternating(prompt)
    ]


def _said(pieces: Iterable[Piece], heard: list[Piece]) -> Iterator[str]:
    """A reply without its thinking, which comes apart from its text or at the start of it.

    Each piece that it reads is added to `heard`.
    """

    def texts() -> Iterator[str]:
        for piece in pieces:
            heard.append(piece)
            yield piece.text

    has_answered = False
    for text in without_thinking(texts()):
        has_answered = True
        yield text
    if not has_answered and any(piece.has_thought or piece.text.strip() for piece in heard):
        raise ModelError(_ONLY_THOUGHT)


def _meant(start: str, labels: Sequence[str]) -> list[int]:
    """The one label that a reply with this start means, if there is just one."""
    start = start.lstrip(_SPELLED_SPACES).strip().lower()
    names = [label.strip().lower() for label in labels]
    found = [index for index, name in enumerate(names) if name == start] or [
        index for index, name in enumerate(names) if start and name.startswith(start)
    ]
    return found if len(found) == 1 else []
