"""Decides which work may use the processor, since two models at once slow each other badly.

Work holds a `ProcessorClaim` while it lasts. The scheduler has no thread: it only marks who may
run, and work that may not finds that out at its next poll.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from enum import IntEnum
from typing import TypeVar

from app.core.watch import Watch

T = TypeVar("T")

SLICE_SECONDS = 20
"""How long work runs before its equal does. Each change costs the reading of another prompt."""
_LONGEST_HANDOVER_SECONDS = 1


class Priority(IntEnum):
    """Work pauses for as long as there is any of a priority above it."""

    NOW = 0
    """Never paused, and runs beside its equals."""
    SOON = 1
    LONG = 2


class _Preempted(Exception):
    """A model's call has been stopped for other work."""


class _Stopwatch:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._counted = 0.0
        self._since: float | None = None

    @property
    def seconds(self) -> float:
        return self._counted + (0 if self._since is None else self._clock() - self._since)

    def run_if(self, runs: bool) -> None:
        self._counted = self.seconds
        self._since = self._clock() if runs else None


class Scheduler:
    def __init__(
        self,
        clock: Callable[[], float] = time.monotonic,
        on_pause_or_resume: Callable[[], None] = lambda: None,
    ) -> None:
        self.clock, self._on_pause_or_resume = clock, on_pause_or_resume
        self.changed = threading.Condition()
        self._claims: list[ProcessorClaim] = []
        """Of equals below `NOW`, the first runs."""

    @property
    def highest(self) -> Priority | None:
        with self.changed:
            return min((claim.priority for claim in self._claims), default=None)

    def claim(self, priority: Priority, *, first: bool = True) -> "ProcessorClaim":
        """With `first` it goes ahead of its equals, so that new work shows headway at once."""
        claim = ProcessorClaim(self, priority)
        self.place(claim, first=first)
        return claim

    def place(self, claim: "ProcessorClaim", *, first: bool) -> None:
        with self.changed:
            others = [one for one in self._claims if one is not claim]
            self._arrange([claim, *others] if first else [*others, claim])

    def release(self, claim: "ProcessorClaim") -> None:
        with self.changed:
            self._arrange([one for one in self._claims if one is not claim])

    def wait_for_handover(self) -> None:
        """Until paused work has let go of the models, which takes it a moment."""
        with self.changed:
            self.changed.wait_for(
                lambda: not any(one.calls and not one.may_run for one in self._claims),
                _LONGEST_HANDOVER_SECONDS,
            )

    def _arrange(self, claims: list["ProcessorClaim"]) -> None:
        before = {claim: claim.may_run for claim in self._claims}
        self._claims = claims
        leader = min(claims, key=lambda claim: claim.priority, default=None)
        for claim in claims:
            is_outranked = leader is not None and claim.priority > leader.priority
            claim.mark(claim is leader or claim.priority is Priority.NOW, is_outranked)
        self.changed.notify_all()
        if any(before[claim] != claim.may_run for claim in claims if claim in before):
            self._on_pause_or_resume()


class ProcessorClaim:
    """One piece of work's place with the scheduler. Safe to use from any thread."""

    def __init__(self, scheduler: Scheduler, priority: Priority) -> None:
        self.priority = priority
        self.may_run = False
        self.calls = 0
        """How many calls to a model it has under way."""
        self._scheduler, self._changed = scheduler, scheduler.changed
        self._elapsed, self._running = _Stopwatch(scheduler.clock), _Stopwatch(scheduler.clock)
        self._slice_end: float = SLICE_SECONDS
        self._reason_to_stop: type[Exception] | None = None
        self._this_thread = threading.local()

    def mark(self, may_run: bool, is_outranked: bool) -> None:
        self.may_run = may_run
        self._running.run_if(may_run)
        self._elapsed.run_if(not is_outranked)

    def seconds(self) -> float:
        """How long it has lasted, less its pauses for work of a higher priority."""
        with self._changed:
            return self._elapsed.seconds

    def seconds_at_work(self) -> float:
        """As `seconds`, less the slices of its equals too."""
        with self._changed:
            return self._running.seconds

    def lower(self, priority: Priority) -> None:
        self.priority = priority
        self._scheduler.place(self, first=True)

    def stop(self, reason: type[Exception]) -> None:
        """Raise `reason` in the work, whether it is paused or not."""
        with self._changed:
            self._reason_to_stop = reason
            self._changed.notify_all()

    def close(self) -> None:
        self._scheduler.release(self)

    def poll(self) -> None:
        """Pause here for as long as other work runs, unless this thread is `unpaused`."""
        if not getattr(self._this_thread, "is_unpaused", False):
            with self._changed:
                self.end_a_spent_slice()
                self._changed.wait_for(lambda: self.may_run or self._reason_to_stop)
        if self._reason_to_stop:
            raise self._reason_to_stop

    @contextmanager
    def unpaused(self) -> Iterator[None]:
        """For a thread that holds a lock which other work may need."""
        before = getattr(self._this_thread, "is_unpaused", False)
        self._this_thread.is_unpaused = True
        try:
            yield
        finally:
            self._this_thread.is_unpaused = before

    def end_a_spent_slice(self) -> None:
        with self._changed:
            if self.may_run and self._running.seconds >= self._slice_end:
                self._slice_end = self._running.seconds + SLICE_SECONDS
                self._scheduler.place(self, first=False)

    def call(
        self,
        model: Callable[[Watch], T],
        watch: Watch,
        *,
        resumes: bool = False,
        while_paused: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> T:
        """Call a model. If other work preempts it, pause, and then call it again.

        An equal preempts only a call that `resumes` where it stopped. Any other that outlasted a
        slice would never end.
        """
        preemptible = _Preemptible(self, watch, resumes)
        self.poll()
        while True:
            try:
                with self._calling():
                    return model(preemptible)
            except _Preempted:
                with while_paused():
                    self.poll()

    @contextmanager
    def _calling(self) -> Iterator[None]:
        with self._changed:
            self.calls += 1
        try:
            yield
        finally:
            with self._changed:
                self.calls -= 1
                if not self.may_run:
                    self._changed.notify_all()


class _Preemptible(Watch):
    """Raises where the outer watch would pause, since a model is locked while it is called."""

    def __init__(self, claim: ProcessorClaim, outer: Watch, resumes: bool) -> None:
        self._claim, self._outer, self._resumes = claim, outer, resumes
        self._whole = 0

    def poll(self) -> None:
        self._relay(self._outer.poll)

    def progress(self, done: int, total: int) -> None:
        """A call that is made again counts only what was left, and the bar must not go back."""
        whole = self._whole = max(self._whole, total)
        self._relay(lambda: self._outer.progress(whole - total + done, whole))

    def writing(self) -> None:
        self._relay(self._outer.writing)

    def _relay(self, report: Callable[[], None]) -> None:
        with self._claim.unpaused():
            report()
        if self._resumes:
            self._claim.end_a_spent_slice()
        if not self._claim.may_run:
            raise _Preempted
