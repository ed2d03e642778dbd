"""`Writer`, for a model that a server runs."""

import hashlib
import json
import math
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import chain

from app.core.errors import ModelError
from app.core.watch import Watch
from app.engine.abilities import Prompt
from app.engine.chat import with_tail
from app.engine.model_lock import ModelLock, Preempted
from app.engine.servers.address import key_from_environment, model_wanted
from app.engine.servers.connection import Connection
from app.engine.servers.forms import held
from app.engine.servers.listing import list_models
from app.engine.servers.server import estimated_tokens
from app.engine.shapes import Shape


class ServedWriter:
    """A `Writer` for the server at `url`, whose model is loaded when the constructor returns.

    `model` is needed where the server offers several, or one in the cloud. `window` replaces the
    server's own, as far as the server allows.
    """

    ahead = None

    def __init__(
        self,
        url: str,
        model: str | None = None,
        api_key: str | None = None,
        window: int | None = None,
        watch: Watch | None = None,
    ) -> None:
        self._connection, watch = Connection(url, api_key), watch or Watch()
        try:
            with self._connection.understanding():
                listing = list_models(self._connection, watch)
                served = listing.pick(model)
                self._server = listing.start(self._connection, served, window, watch)
        except BaseException:
            self.close()
            raise
        self.model, self.window, self.slots = served.name, self._server.window, self._server.slots
        self.device = f"the server at {self._connection.host}"
        identity = json.dumps([self._connection.name, self.model, served.weights])
        self.key = hashlib.sha256(identity.encode()).hexdigest()[:32]
        self._model_lock = ModelLock(self.slots)

    @classmethod
    def at(cls, address: str, window: int | None, watch: Watch) -> "ServedWriter":
        """With the model that the address names, and the key that the environment gives."""
        return cls(address, model_wanted(address), key_from_environment(), window, watch)

    def count(self, text: str) -> int:
        """Another machine is never asked, since what is typed and not yet sent is counted too."""
        if not self._connection.loopback:
            return estimated_tokens(text)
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

    def seconds_to_read(self, prompt: Prompt, watch: Watch) -> float:
        """A server does not say what it has cached."""
        return 0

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
