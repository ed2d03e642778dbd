"""Starts each stored job once its lane is free, and sees it to its end on a thread of its own."""

import logging
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from app.core.errors import Cancelled, StoreError, foreseen
from app.core.words import JobState
from app.jobs import records
from app.jobs.change_counter import ChangeCounter
from app.jobs.run import Finish, Plan, Requeued, Run
from app.jobs.scheduler import Scheduler
from app.store.database import Db, Store, find
from app.store.tables import Job

log = logging.getLogger(__name__)

Task: TypeAlias = Callable[[Run], Finish]
"""Calls `run.begin` once it has what it needs. Until then the job counts as queued."""


@dataclass(frozen=True)
class JobKind:
    task: Task
    can_start: Callable[[], bool] = lambda: True


_STORE_RETRY_SECONDS = 2


class Runner:
    def __init__(
        self,
        store: Store,
        change_counter: ChangeCounter,
        scheduler: Scheduler,
        kinds: Mapping[str, JobKind],
        plan: Callable[[Db, Job], Plan],
    ) -> None:
        self.running: dict[str, Run] = {}
        self._store, self._change_counter, self._scheduler = store, change_counter, scheduler
        self._kinds, self._plan = kinds, plan
        self._queued: dict[str, Plan] = {}
        self._threads: dict[str, threading.Thread] = {}
        self._ended: list[Run] = []
        self._bell, self._closing = threading.Event(), threading.Event()
        self._dispatcher = threading.Thread(target=self._dispatch, name="jobs", daemon=True)

    def start(self) -> None:
        self._store.defer(records.recover)
        self._store.catch_up()
        self._dispatcher.start()
        self.wake()

    def wake(self) -> None:
        self._bell.set()

    def cancel(self, job_id: str) -> Job:
        """Nothing that the job makes afterwards is kept. It needs no room on the disk."""
        with self._store.read() as db:
            job = find(db, Job, job_id)
        if not job.live:
            return job
        self._store.defer(lambda db: (now := db.get(Job, job_id)) and records.cancel(now))
        if run := self.running.get(job_id):
            run.stop()
        self._store.catch_up()
        with self._store.read() as db:
            return find(db, Job, job_id)

    def close(self) -> None:
        """Running jobs stay marked as running, for the next start to take up."""
        self._closing.set()
        self.wake()
        self._dispatcher.join()
        for run in self.running.values():
            run.stop()
        for run in list(self.running.values()):
            self._clear_away(run)
            run.claim.close()

    def _dispatch(self) -> None:
        while self._bell.wait():
            self._bell.clear()
            if self._closing.is_set():
                return
            ended = [self._ended.pop() for _ in range(len(self._ended))]
            for run in ended:
                self._clear_away(run)
            try:
                self._start_what_can()
            except StoreError as error:
                self._wait_out(error)
                self.wake()
            # Only now, or long work would resume for a moment between one job and the next.
            for run in ended:
                run.claim.close()

    def _clear_away(self, run: Run) -> None:
        self._threads.pop(run.job.id).join()
        del self.running[run.job.id]

    def _start_what_can(self) -> None:
        earlier = self._queued
        with self._store.read() as db:
            jobs = [
                job
                for job in records.live(db)
                if job.id not in self.running and job.kind in self._kinds
            ]
            self._queued = {job.id: earlier.get(job.id) or self._plan(db, job) for job in jobs}
        taken = {run.lane for run in self.running.values()}
        for job in jobs:
            lane = self._queued[job.id].lane
            if lane not in taken and self._kinds[job.kind].can_start():
                self._start(job, self._queued.pop(job.id), is_new=job.id not in earlier)
            taken.add(lane)

    def _start(self, job: Job, plan: Plan, *, is_new: bool) -> None:
        """One that was queued behind others goes last, so that a full lane starves no other."""
        claim = self._scheduler.claim(plan.priority, first=is_new)
        run = self.running[job.id] = Run(job, plan.lane, claim, self._store, self._change_counter)
        self._threads[job.id] = threading.Thread(
            target=self._work, args=[run], name=f"{job.kind} job", daemon=True
        )
        self._threads[job.id].start()

    def _work(self, run: Run) -> None:
        try:
            self._see_through(run, self._kinds[run.job.kind].task)
        except StoreError as error:
            run.claim.close()
            self._wait_out(error)
        finally:
            self._ended.append(run)
            self.wake()

    def _wait_out(self, error: StoreError) -> None:
        log.warning("%s", error)
        self._closing.wait(_STORE_RETRY_SECONDS)

    def _see_through(self, run: Run, task: Task) -> None:
        try:
            self._attempt(run, task)
        except Requeued:
            with self._store.write() as db:
                if job := db.get(Job, run.job.id):
                    records.requeue(job)
        except Cancelled:
            pass

    def _attempt(self, run: Run, task: Task) -> None:
        try:
            if run.job.state is JobState.RUNNING:
                raise StoreError("This could not be saved. Is the disk full?")
            run.poll()
            finish = task(run)
            with run.saving() as db:
                job = find(db, Job, run.job.id)
                job.result, job.state = finish(db), JobState.DONE
        except Cancelled:
            raise
        except Exception as error:
            if not (known := foreseen(error)):
                log.exception("A %s job failed", run.job.kind)
            reason = str(known or f"mentat hit a fault of its own ({type(error).__name__}).")
            with run.saving() as db:
                job = find(db, Job, run.job.id)
                job.state, job.error = JobState.FAILED, reason
