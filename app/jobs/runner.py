"""Takes stored jobs in order and sees each to its end."""

import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from app.core.errors import Cancelled, StoreError, foreseen
from app.core.words import JobState
from app.jobs import records
from app.jobs.change_counter import ChangeCounter
from app.jobs.run import Finish, Run
from app.store.database import Store, find
from app.store.tables import Job

log = logging.getLogger(__name__)

Task: TypeAlias = Callable[[Run], Finish]
"""Calls `run.begin` once it has what it needs. Until then the job counts as queued."""


@dataclass(frozen=True)
class Lane:
    """Kinds of job that wait for one another. A reply never waits behind a novel's check."""

    tasks: Mapping[str, Task]
    is_open: Callable[[], bool] = lambda: True


_STORE_RETRY_SECONDS = 2


class Runner:
    def __init__(self, store: Store, change_counter: ChangeCounter, lanes: Sequence[Lane]) -> None:
        self.running: dict[str, Run] = {}
        self._store, self._change_counter = store, change_counter
        self._closing = threading.Event()
        self._bells = [threading.Event() for _ in lanes]
        self._threads = [
            threading.Thread(target=self._serve, args=work, name="jobs", daemon=True)
            for work in zip(lanes, self._bells, strict=True)
        ]

    def start(self) -> None:
        self._store.defer(records.recover)
        self._store.catch_up()
        for thread in self._threads:
            thread.start()

    def wake(self) -> None:
        for bell in self._bells:
            bell.set()

    def cancel(self, job_id: str) -> Job:
        """Nothing that the job makes afterwards is kept. It needs no room on the disk."""
        with self._store.read() as db:
            job = find(db, Job, job_id)
        if not job.live:
            return job
        self._store.defer(lambda db: (now := db.get(Job, job_id)) and records.cancel(now))
        if run := self.running.get(job_id):
            run.stop.set()
        self._store.catch_up()
        with self._store.read() as db:
            return find(db, Job, job_id)

    def close(self) -> None:
        """Running jobs stay marked as running, for the next start to take up."""
        self._closing.set()
        for run in list(self.running.values()):
            run.stop.set()
        self.wake()
        for thread in self._threads:
            thread.join()

    def _serve(self, lane: Lane, bell: threading.Event) -> None:
        while not self._closing.is_set():
            bell.clear()
            try:
                if not self._take_next(lane) and not self._closing.is_set():
                    bell.wait()
            except StoreError as error:
                log.warning("%s", error)
                self._closing.wait(_STORE_RETRY_SECONDS)

    def _take_next(self, lane: Lane) -> bool:
        """Whether there was a job to run."""
        with self._store.read() as db:
            job = next((job for job in records.live(db) if job.kind in lane.tasks), None)
        if job is None or not lane.is_open():
            return False
        run = self.running[job.id] = Run(job, self._store, self._change_counter)
        try:
            self._see_through(run, lane.tasks[job.kind])
        finally:
            del self.running[job.id]
        return True

    def _see_through(self, run: Run, task: Task) -> None:
        try:
            if self._closing.is_set():
                raise Cancelled
            if run.job.state is JobState.RUNNING:
                raise StoreError("This could not be saved. Is the disk full?")
            finish = task(run)
            with run.saving() as db:
                run.poll()
                job = find(db, Job, run.job.id)
                job.result, job.state = finish(db), JobState.DONE
        except Cancelled:
            pass
        except Exception as error:
            if not (known := foreseen(error)):
                log.exception("A %s job failed", run.job.kind)
            self._fail(
                run, str(known or f"mentat hit a fault of its own ({type(error).__name__}).")
            )

    def _fail(self, run: Run, reason: str) -> None:
        with self._store.write() as db:
            if (job := db.get(Job, run.job.id)) and job.live:
                job.state, job.error = JobState.FAILED, reason
