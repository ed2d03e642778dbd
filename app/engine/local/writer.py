"""The server's handle on a local model."""

import copy
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache
from pathlib import Path

from app.core.watch import Watch
from app.engine.abilities import Prompt
from app.engine.model_lock import ModelLock, Preempted
from app.engine.process import ModelProcess
from app.engine.shapes import Shape


class LocalWriter:
    """A `Writer` for the GGUF file at `path`, loaded by the time that the constructor returns.

    Checkpoints are saved in `cache`, which belongs to one model at a time: another's are deleted.
    `window` replaces the window that would be fitted to this machine's memory.
    """

    key: str
    window: int
    slots = 1
    device: str
    """Where the model runs, in words for the page."""

    def __init__(self, path: Path, cache: Path | None, window: int | None = None) -> None:
        self._model_lock, self._is_ahead = ModelLock(), False
        self._model = ModelProcess("The model", "app.engine.local.model:Model", path, cache, window)
        # Counting has a process to itself, with no weights, so that it never waits for the model.
        self._counter = ModelProcess("The tokenizer", "app.engine.local.vocabulary:Counter", path)
        self._count = lru_cache(4096)(lambda text: self._counter.call("count", text, watch=Watch()))
        try:
            with ThreadPoolExecutor(1) as meanwhile:
                meanwhile.submit(self._count, "")
                self.key, self.window, self.device = self._model.call("describe", watch=Watch())
        except BaseException:
            self.close()
            raise

    @cached_property
    def ahead(self) -> "LocalWriter":
        ahead = copy.copy(self)
        ahead._is_ahead = True
        return ahead

    def count(self, text: str) -> int:
        return int(self._count(text))

    def write(
        self, prompt: Prompt, shape: Shape, watch: Watch, *, seed: int = 0, temperature: float = 0.7
    ) -> Generator[str, None, None]:
        request = tuple(prompt), tuple(shape), seed, temperature
        pieces = self._model.stream("write", *request, self._is_ahead, watch=watch)
        return self._model_lock.foreground(pieces, watch)

    def choose(
        self, prompt: Prompt, tails: Sequence[str], labels: Sequence[str], watch: Watch
    ) -> Iterator[list[float]]:
        rows = self._model.stream("choose", tuple(prompt), list(tails), list(labels), watch=watch)
        return self._model_lock.foreground(rows, watch)

    def read_ahead(self, prompt: Prompt, watch: Watch, *, keep: bool = False) -> bool:
        try:
            self._model.call(
                "read_ahead", tuple(prompt), keep, watch=self._model_lock.background(watch)
            )
        except Preempted:
            return False
        return True

    def seconds_to_read(self, prompt: Prompt, watch: Watch) -> float:
        estimate = self._model.stream("seconds_to_read", tuple(prompt), watch=watch)
        [seconds] = self._model_lock.foreground(estimate, watch)
        return float(seconds)

    def forget(self, text: str | None) -> None:
        self._count.cache_clear()
        self._model_lock.interrupt()
        self._model.call("forget", text, watch=Watch())

    def close(self) -> None:
        self._model.close()
        self._counter.close()
