"""Any other OpenAI-compatible server. It applies the template itself, and takes no grammar."""

import math
import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing

import httpx

from app.core.errors import ModelError
from app.core.prompts import prompt as fill
from app.core.watch import Watch
from app.engine.abilities import Prompt
from app.engine.chat import TOP_P, alternating, with_tail
from app.engine.remote.connection import Connection, Json, ServerRefused
from app.engine.remote.forms import description, without_thinking
from app.engine.shapes import Shape

_PATH = "/v1/chat/completions"
_NO_THINKING: Json = {
    "chat_template_kwargs": {"enable_thinking": False},  # vLLM and SGLang
    "reasoning_effort": "none",  # Ollama
}
_LOGPROBS: Json = {"logprobs": True, "top_logprobs": 20}
_MALFORMED = (httpx.codes.BAD_REQUEST, httpx.codes.UNPROCESSABLE_ENTITY)
_INSIDE_A_TAG = re.compile(r"(?<=<)(?=[^\s<>]{1,64}>)|(?<=\[)(?=/?[A-Z_]{3,64}\])")
_ZERO_WIDTH_SPACE = "\u200b"


class ChatServer:
    def __init__(self, connection: Connection, model: str, window: int) -> None:
        self.window = window
        self._connection = connection
        self._model = model
        self._unwelcome: set[str] = set()
        """Optional fields that this server has refused."""

    def count(self, text: str) -> int:
        """There is no common way to ask. This is too many for prose, which is the safe side."""
        return math.ceil(len(text.encode(errors="replace")) / 3)

    def forget(self) -> None:
        """Nothing is kept on this side."""

    def read_ahead(self, prompt: Prompt, watch: Watch) -> None:
        """Not done: this server may keep nothing of it, and may charge for it."""

    def write(
        self, prompt: Prompt, shape: Shape, seed: int, temperature: float, watch: Watch
    ) -> Generator[str, None, None]:
        form = fill("engine", "shape", form=description(shape))
        request = {"temperature": temperature, "top_p": TOP_P, "max_tokens": self._longest_reply}
        extras = _NO_THINKING | {"seed": seed}
        choices = self._choices(with_tail(prompt, f"\n\n{form}"), request, extras, watch)
        with closing(choices):
            yield from without_thinking(map(_text, choices))

    def weigh(self, prompt: Prompt, labels: Sequence[str], watch: Watch) -> list[float]:
        """From the first token's probabilities, or failing those, from what the model says."""
        request = {"temperature": 0, "max_tokens": 16}
        choices = list(self._choices(prompt, request, _NO_THINKING | _LOGPROBS, watch))
        tokens = [
            t for choice in choices for t in (choice.get("logprobs") or {}).get("content") or ()
        ]
        odds = [0.0] * len(labels)
        for top in tokens[0].get("top_logprobs", ()) if tokens else ():
            for index in _meant(top["token"], labels):
                odds[index] += math.exp(top["logprob"])
        if not any(odds):
            said = re.search(r"\w+", "".join(without_thinking(map(_text, choices))))
            for index in _meant(said[0] if said else "", labels):
                odds[index] = 1
        return odds

    @property
    def _longest_reply(self) -> int:
        return min(1024, self.window // 8)

    def _choices(
        self, prompt: Prompt, request: Json, extras: Json, watch: Watch
    ) -> Generator[Json, None, None]:
        """A request that is refused is sent again without the extras that the server objects to."""
        messages = [
            {"role": message.role, "content": _INSIDE_A_TAG.sub(_ZERO_WIDTH_SPACE, message.text)}
            for message in alternating(prompt)
        ]
        request = request | {"model": self._model, "messages": messages}
        unwelcome = set(self._unwelcome)
        while True:
            welcome = {key: value for key, value in extras.items() if key not in unwelcome}
            try:
                with closing(self._connection.events(_PATH, request | welcome, watch)) as events:
                    for choice in self._until_finished(events):
                        self._unwelcome = unwelcome
                        yield choice
                return
            except ServerRefused as refusal:
                if refusal.status not in _MALFORMED or not welcome:
                    raise
                unwelcome |= {key for key in welcome if key in str(refusal)} or set(welcome)

    def _until_finished(self, events: Iterator[Json]) -> Iterator[Json]:
        for event in events:
            for choice in event["choices"][:1]:
                yield choice
                if choice.get("finish_reason"):
                    return
        raise ModelError(f"{self._connection.name} broke off partway through.")


def _text(choice: Json) -> str:
    return str((choice.get("delta") or {}).get("content") or "")


def _meant(start: str, labels: Sequence[str]) -> list[int]:
    """The one label that a reply with this start means, if there is just one."""
    start = start.strip().lower()
    names = [label.strip().lower() for label in labels]
    found = [index for index, name in enumerate(names) if name == start] or [
        index for index, name in enumerate(names) if start and name.startswith(start)
    ]
    return found if len(found) == 1 else []
