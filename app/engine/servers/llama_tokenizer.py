"""Text as tokens, by asking llama.cpp's server."""

import json
import re
import time
from functools import lru_cache

from app.core.watch import Watch
from app.engine.servers.connection import Connection, Json
from app.engine.servers.server import estimated_tokens

_INSIDE_A_TAG = re.compile(r"(?<=<)(?=\S)|(?<=\[)(?=[A-Z/])")
"""The server matches added tokens such as <think> even in plain text. Split here, they miss."""
_PATIENCE = 2.0
"""Seconds for which a count waits for the server."""
_RESPITE = 30.0
"""Seconds for which no count waits again, unless the server answers meanwhile."""


class _Late(Exception):
    """The server has not answered by the deadline."""


class _Deadline(Watch):
    def __init__(self, seconds: float) -> None:
        self._at = time.monotonic() + seconds

    def poll(self) -> None:
        if time.monotonic() >= self._at:
            raise _Late


class LlamaTokenizer:
    def __init__(self, connection: Connection, model: str) -> None:
        self._connection, self._model = connection, model
        self._answers = lru_cache(1024)(lambda request: list[tuple[int, ...]]())
        """For each of the latest requests, a list that is empty until the server has answered."""
        self._silent_until = 0.0

    def text(self, text: str, watch: Watch) -> tuple[int, ...]:
        return self._ask({"content": _INSIDE_A_TAG.split(text), "parse_special": False}, watch)

    def markup(self, markup: str, watch: Watch, *, first: bool = False) -> tuple[int, ...]:
        return self._ask({"content": markup, "parse_special": True, "add_special": first}, watch)

    def count(self, text: str) -> int:
        """Nothing can cancel a count, so it is estimated while the server is silent."""
        patience = _PATIENCE if time.monotonic() >= self._silent_until else 0
        try:
            return len(self.text(text, _Deadline(patience)))
        except _Late:
            if patience:
                self._silent_until = time.monotonic() + _RESPITE
            return estimated_tokens(text)

    def forget(self) -> None:
        self._answers.cache_clear()

    def _ask(self, request: Json, watch: Watch) -> tuple[int, ...]:
        if not (answers := self._answers(json.dumps(request))):
            reply = self._connection.complete("/tokenize", request | {"model": self._model}, watch)
            answers.append(tuple(reply["tokens"]))
            self._silent_until = 0.0
        return answers[0]
