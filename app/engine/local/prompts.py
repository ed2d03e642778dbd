"""A prompt as tokens, under the model's own chat template."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NoReturn

import jinja2.sandbox

from app.core.errors import ModelError
from app.engine.abilities import Prompt
from app.engine.chat import Joints
from app.engine.local.tokens import Tokens
from app.engine.local.vocabulary import Vocabulary

_LAST_WORD = re.compile(r"\s*\S{0,24}\s*\Z")


@dataclass(frozen=True)
class Encoded:
    tokens: Tokens
    """The whole prompt, up to where the reply starts."""
    settled: int
    """How many of them stay the same when the last message grows."""
    anchor: int
    """The same for the system message, where sessions and moves part ways. Zero without one."""
    examples: int
    """How many come before the last message's own."""


class Encoder:
    def __init__(self, vocabulary: Vocabulary, template: str) -> None:
        self._vocabulary = vocabulary
        self._template = template
        self._joints = Joints.of(self._render)
        self._text = lru_cache(128)(vocabulary.text)

    def encode(self, prompt: Prompt) -> Encoded:
        framed = self._joints.frame(prompt)
        tokens: list[int] = []
        anchor = settled = examples = 0
        for markup, message in framed:
            joint = self._vocabulary.markup(markup)
            if not tokens and self._vocabulary.wants_first:
                first = (self._vocabulary.first,)
                joint = joint if joint[:1] == first else first + joint
            tokens += joint
            examples, text = len(tokens), self._text(message.text)
            settled = len(tokens) + len(text) - self._unsettled(message.text, text)
            anchor = settled if message.role == "system" else anchor
            tokens += text
        tokens += self._vocabulary.markup(self._joints.before_reply)
        return Encoded(tuple(tokens), settled, anchor, examples)

    def forget(self) -> None:
        self._text.cache_clear()

    def _unsettled(self, text: str, tokens: Tokens) -> int:
        """How many tokens the last word takes, which more text may cause to be split otherwise."""
        left = len(_LAST_WORD.findall(text[-64:])[0].encode(errors="replace"))
        count = 0
        while left > 0 and count < len(tokens):
            count += 1
            left -= len(self._vocabulary.piece(tokens[-count]))
        return count

    def _render(self, messages: list[dict[str, str]]) -> str:
        # The template comes from the model file, so it is kept in the sandbox.
        environment = jinja2.sandbox.ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        first, last = (
            self._vocabulary.piece(token).decode(errors="replace") if token >= 0 else ""
            for token in (self._vocabulary.first, self._vocabulary.last)
        )
        # Marks for training, which only the transformers library understands.
        template = re.sub(r"{%-?\s*(end)?generation\s*-?%}", "", self._template)
        try:
            return environment.from_string(template).render(
                messages=messages,
                add_generation_prompt=True,
                enable_thinking=False,
                bos_token=first,
                eos_token=last,
                raise_exception=_refuse,
                strftime_now=lambda _: "",  # A date would change the prompt's start every day.
            )
        except (jinja2.TemplateError, TypeError) as error:
            _refuse(str(error))


def _refuse(reason: str) -> NoReturn:
    raise ModelError(f"The model's chat template cannot be used: {reason}")
