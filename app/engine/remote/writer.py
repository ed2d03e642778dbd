"""`Writer`, for a model that a server runs."""

import hashlib
import json
import math
import os
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import chain
from urllib.parse import urlencode

from app.core.errors import ModelError
from app.core.watch import Watch
from app.engine.abilities import Prompt
from app.engine.chat import with_tail
from app.engine.model_lock import ModelLock, Preempted
from app.engine.remote.chat_server import ChatServer
from app.engine.remote.connection import Connection, Json
from app.engine.remote.forms import held
from app.engine.remote.llama_server import LlamaServer
from app.engine.shapes import Shape

UNSTATED_WINDOW = 4096
"""Ollama's default. It does not state its window, and silently cuts a prompt that is longer."""


class RemoteWriter:
    """A `Writer` for the server at `url`, which has answered by the time the constructor returns.

    `model` is needed only where the server offers several.
    """

    def __init__(self, url: str, model: str | None = None, api_key: str | None = None) -> None:
        self._connection = Connection(url, api_key)
        self._model_lock = ModelLock()
        try:
            with self._connection.understanding():
                listing = self._listing(model)
                self.model = str(listing["id"])
                self._server = self._recognise(listing)
        except BaseException:
            self.close()
            raise
        identity = json.dumps([self._connection.name, self.model, listing.get("meta")])
        self.key = hashlib.sha256(identity.encode()).hexdigest()[:32]
        self.window = self._server.window

    @classmethod
    def at(cls, address: str) -> "RemoteWriter":
        """With the model's name and the key that the environment gives."""
        return cls(address, os.environ.get("MENTAT_MODEL_NAME"), os.environ.get("MENTAT_MODEL_KEY"))

    def count(self, text: str) -> int:
        with self._connection.understanding():
            return self._server.count(text)

    def write(
        self, prompt: Prompt, shape: Shape, watch: Watch, *, seed: int = 0, temperature: float = 0.7
    ) -> Generator[str, None, None]:
        pieces = self._server.write(prompt, shape, seed, temperature, watch)
        return self._model_lock.foreground(self._write(pieces, shape, watch), watch)

    def choose(
        self, prompt: Prompt, tails: Sequence[str], labels: Sequence[str], watch: Watch
    ) -> Iterator[list[float]]:
        return self._model_lock.foreground(self._choose(prompt, tails, labels, watch), watch)

    def read_ahead(self, prompt: Prompt, watch: Watch, *, keep: bool = False) -> bool:
        """What the writer has typed and not yet sent never leaves this machine."""
        try:
            if keep or self._connection.loopback:
                with self._connection.understanding():
                    self._server.read_ahead(prompt, self._model_lock.background(watch))
        except Preempted:
            return False
        return True

    def forget(self, text: str | None) -> None:
        """What the server itself has cached is out of reach."""
        self._server.forget()

    def close(self) -> None:
        self._connection.close()

    def _write(
        self, pieces: Generator[str, None, None], shape: Shape, watch: Watch
    ) -> Generator[str, None, None]:
        with closing(pieces), self._connection.understanding():
            first = next(pieces, "")
            watch.writing()
            yield from held(chain([first], pieces), shape)

    def _choose(
        self, prompt: Prompt, tails: Sequence[str], labels: Sequence[str], watch: Watch
    ) -> Generator[list[float], None, None]:
        with self._connection.understanding():
            if len(tails) > 1:
                # On a hybrid model, this leaves the server a checkpoint where the tails part.
                self._server.read_ahead(prompt, watch)
            for tail in tails:
                odds = self._server.weigh(with_tail(prompt, tail), labels, watch)
                if not 0 < (total := sum(odds)) < math.inf:
                    raise ModelError(f"{self._connection.name} gave none of {list(labels)}.")
                yield [share / total for share in odds]

    def _listing(self, model: str | None) -> Json:
        offered = {entry["id"]: entry for entry in self._connection.ask("/v1/models")["data"] or ()}
        if model is None and len(offered) == 1:
            [model] = offered
        if model not in offered:
            wanted = f"has no model called {model}" if model else "needs to be told which model"
            names = ", ".join(list(offered)[:20]) or "none"
            raise ModelError(f"{self._connection.name} {wanted}. It offers: {names}.")
        return dict(offered[model])

    def _recognise(self, listing: Json) -> LlamaServer | ChatServer:
        if listing.get("owned_by") == "llamacpp":
            settings = self._connection.ask(f"/props?{urlencode({'model': self.model})}")
            window = int(settings["default_generation_settings"]["n_ctx"])
            return LlamaServer(self._connection, self.model, window)
        stated = listing.get("max_model_len") or listing.get("context_length")
        return ChatServer(self._connection, self.model, int(stated or UNSTATED_WINDOW))
