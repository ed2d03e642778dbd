"""A job while it runs."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

from app.core.errors import Cancelled
from app.core.watch import Watch
from app.core.words import JobState, Phase
from app.jobs.change_counter import ChangeCounter
from app.jobs.pace import Pace
from app.store.database import Db, Store, find
from app.store.tables import Job

Finish: TypeAlias = Callable[[Db], dict[str, Any]]
"""Stores what a job made and gives its result, in the transaction that marks the job done."""

_KEEPING_SECONDS = 30
_STRIDE = 0.02
"""Headway is stored after so many seconds, or after this share of the work."""


class Run(Watch):
    """Phase and progress live here, in memory. What the writer has been shown is on disk."""

    def __init__(self, job: Job, store: Store, change_counter: ChangeCounter) -> None:
        self.job = job
        self.store = store
        self.phase = Phase.READING
        self.fraction: float | None = None
        self.stop = threading.Event()
        self._change_counter = change_counter
        self._pace = Pace()
        self._headway = job.headway
        self._next_keeping = 0.0

    @property
    def seconds_left(self) -> int | None:
        return None if self.fraction is None else self._pace.seconds_left()

    def poll(self) -> None:
        if self.stop.is_set():
            raise Cancelled

    def progress(self, done: int, total: int) -> None:
        self.poll()
        self.fraction = done / total if total else None
        if self.fraction is not None:
            self._pace.add(self.fraction)
            self._keep_headway(self.fraction)
        self._change_counter.bump_soon()

    def _keep_headway(self, fraction: float) -> None:
        """Getting further than every earlier attempt counts as starting afresh."""
        if fraction <= self._headway:
            return
        now, is_a_stride = time.monotonic(), fraction >= self._headway + _STRIDE
        if is_a_stride or now >= self._next_keeping:
            self._headway, self._next_keeping = fraction, now + _KEEPING_SECONDS
            fields = {"headway": fraction, "attempts": 0}
            # Deferred, since progress may be reported from inside a transaction.
            self.store.defer(
                lambda db: (job := db.get(Job, self.job.id)) and job.sqlmodel_update(fields)
            )

    def writing(self) -> None:
        self.poll()
        if self.phase is not Phase.WRITING:
            self.phase, self.fraction = Phase.WRITING, None
            self._change_counter.bump()

    @contextmanager
    def saving(self) -> Iterator[Db]:
        """A transaction that is refused once the job has been cancelled or deleted."""
        with self.store.write() as db:
            if not ((job := db.get(Job, self.job.id)) and job.live):
                raise Cancelled
            yield db

    def begin(self, model: str | None = None) -> None:
        with self.saving() as db:
            job = find(db, Job, self.job.id)
            job.state, job.model = JobState.RUNNING, model
            job.attempts += 1

    def release(self, db: Db, piece: str) -> str:
        """Add to what the writer has been shown, and return all of it."""
        self.phase = Phase.WRITING
        job = find(db, Job, self.job.id)
        job.said += piece
        return job.said

    def say(self, piece: str) -> None:
        with self.saving() as db:
            self.release(db, piece)
