"""A counter that goes up whenever something that a page shows may have changed.

Requests with `?after=` wait on it. The API and the pages call its value `pulse`.
"""

import asyncio
import threading
import time
from contextlib import suppress

_PROGRESS_INTERVAL_SECONDS = 0.5


class ChangeCounter:
    def __init__(self) -> None:
        # Starting from the time keeps a page left open across a restart from matching by chance.
        self.count = time.time_ns() // 1_000_000
        self._last = 0.0
        self._lock = threading.Lock()
        self._waiters: set[tuple[asyncio.AbstractEventLoop, asyncio.Event]] = set()

    def bump(self) -> None:
        with self._lock:
            self.count += 1
            self._last = time.monotonic()
            for loop, event in self._waiters:
                loop.call_soon_threadsafe(event.set)

    def bump_soon(self) -> None:
        """Beat, unless that was just done: for progress, which changes all the time."""
        if time.monotonic() - self._last > _PROGRESS_INTERVAL_SECONDS:
            self.bump()

    async def passes(self, count: int, seconds: float) -> None:
        """Wait until the count is no longer `count`, or for so many seconds."""
        waiter = (asyncio.get_running_loop(), asyncio.Event())
        with self._lock:
            if self.count != count:
                return
            self._waiters.add(waiter)
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(waiter[1].wait(), seconds)
        finally:
            with self._lock:
                self._waiters.remove(waiter)
