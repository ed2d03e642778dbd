"""A job while it runs."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias

from app.core.errors import Cancelled
from app.core.watch import Watch
from app.core.words import JobState, Phase
from app.jobs.change_counter import ChangeCounter
from app.jobs.pace import Pace
from app.jobs.scheduler import Priority, ProcessorClaim
from app.store.database import Db, Store, find
from app.store.tables import Job

Finish: TypeAlias = Callable[[Db], dict[str, Any]]
"""Stores what a job made and gives its result, in the transaction that marks the job done."""


@dataclass(frozen=True)
class Plan:
    priority: Priority
    lane: Hashable
    """The jobs of one lane run one at a time, oldest first."""


class Requeued(Cancelled):
    """The job has been stopped, and is to start again later."""


class Run(Watch):
    """Phase and progress live here, in memory. What the writer has been shown is on disk."""

    def __init__(
        self,
        job: Job,
        lane: Hashable,
        claim: ProcessorClaim,
        store: Store,
        change_counter: ChangeCounter,
    ) -> None:
        self.job, self.lane, self.claim = job, lane, claim
        self.store = store
        self.phase = Phase.READING
        self.fraction: float | None = None
        self._change_counter = change_counter
        self._pace = Pace(claim.seconds)
        self._is_model_recalled = False
        self._headway = job.headway

    @property
    def is_paused(self) -> bool:
        return not self.claim.may_run

    @property
    def seconds_left(self) -> int | None:
        return None if self.fraction is None else self._pace.seconds_left()

    def poll(self) -> None:
        """Outside a transaction and a model's call, this is where the job pauses."""
        self.claim.poll()

    def stop(self) -> None:
        self.claim.stop(Cancelled)

    def give_back_the_model(self) -> None:
        """A job that can be paused starts again on the next model. Any other soon ends."""
        self._is_model_recalled = True
        if self.claim.priority is not Priority.NOW:
            self.claim.stop(Requeued)

    def become_long(self) -> None:
        """For a job whose size is known only once it has begun. It frees its lane."""
        if self.claim.priority is not Priority.LONG:
            self.lane = self.job.id
            self.claim.lower(Priority.LONG)
            if self._is_model_recalled:
                raise Requeued
            self.store.catch_up()  # Every commit wakes the runner.

    def progress(self, done: int, total: int) -> None:
        self.poll()
        self.fraction = done / total if total else None
        if self.fraction is not None:
            self._pace.add(self.fraction)
            self._keep_headway(self.fraction)
        self._change_counter.bump_soon()

    def _keep_headway(self, fraction: float) -> None:
        """Getting further than every earlier attempt counts as starting afresh."""
        if fraction > self._headway:
            self._headway = fraction
            # Deferred, since progress may be reported from inside a transaction.
            self.store.defer(self._store_headway)

    def _store_headway(self, db: Db) -> None:
        if job := db.get(Job, self.job.id):
            job.headway, job.attempts = self._headway, 0

    def writing(self) -> None:
        self.poll()
        if self.phase is not Phase.WRITING:
            self.phase, self.fraction = Phase.WRITING, None
            self._change_counter.bump()

    @contextmanager
    def saving(self) -> Iterator[Db]:
        """A transaction that is refused once the job has been cancelled or deleted.

        A job that was stopped and asked for again is live, but no longer this run's to change.
        """
        with self.claim.unpaused(), self.store.write() as db:
            self.poll()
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
