"""The lock on the language model. Jobs and the prefetcher wait for it, in order.

Changing prompts is costly, so a call holds it until it has finished.
"""

import threading
import time
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import takewhile
from typing import TypeVar

from app.core.watch import Watch
from app.engine.process import TICK

T = TypeVar("T")

LINGER = 0.5
"""Seconds for which a stream that nobody is reading still holds up the calls behind it."""


class Preempted(Exception):
    """Background work has stopped for another call."""


@dataclass(eq=False)
class _Claim:
    thread: int = field(default_factory=threading.get_ident)
    unread_since: float | None = None

    @property
    def holds(self) -> bool:
        since = self.unread_since
        lapsed = since is not None and time.monotonic() - since > LINGER
        return not lapsed and self.thread != threading.get_ident()


class ModelLock:
    """Takes no lock, as the garbage collector may close a stream anywhere.

    As many calls as there are `slots` hold it at once.
    """

    def __init__(self, slots: int = 1) -> None:
        self._slots = slots
        self._claims: list[_Claim] = []
        self._background: Watch | None = None

    def foreground(
        self, stream: Generator[T, None, None], watch: Watch
    ) -> Generator[T, None, None]:
        claim = _Claim()
        self._claims.append(claim)
        self._background = None
        try:
            with closing(stream):
                self._wait(claim, watch)
                for item in stream:
                    claim.unread_since = time.monotonic()
                    yield item
                    claim.unread_since = None
                    self._wait(claim, watch)
        finally:
            self._claims.remove(claim)

    def background(self, watch: Watch) -> Watch:
        """A watch that also raises `Preempted` as soon as there is any other call."""
        self._background = _Yielding(self, watch)
        return self._background

    def interrupt(self) -> None:
        self._background = None

    def left_to(self, watch: Watch) -> bool:
        return self._background is watch and not self._claims

    def _wait(self, claim: _Claim, watch: Watch) -> None:
        while self._holders_ahead_of(claim) >= self._slots:
            watch.poll()
            time.sleep(TICK)

    def _holders_ahead_of(self, claim: _Claim) -> int:
        return sum(ahead.holds for ahead in takewhile(lambda c: c is not claim, self._claims[:]))


class _Yielding(Watch):
    def __init__(self, lock: ModelLock, outer: Watch) -> None:
        self._model_lock = lock
        self._outer = outer

    def poll(self) -> None:
        self._outer.poll()
        if not self._model_lock.left_to(self):
            raise Preempted

    def progress(self, done: int, total: int) -> None:
        self._outer.progress(done, total)
        self.poll()
