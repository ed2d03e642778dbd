"""The composition root: `open_services` builds the store, the models and the job runner.

`mentat serve` and the tests open it, and every route reaches them through `Services`.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from app.core.errors import StoreError
from app.core.settings import Settings
from app.core.words import BookPass, Move
from app.engine.abilities import Models
from app.exchange.uploads import Uploads
from app.jobs import (
    argument,
    checking,
    conflict_recheck,
    consequences,
    continuity,
    distilling,
    examining,
    importing,
    interrogating,
    priorities,
    proposing,
)
from app.jobs.change_counter import ChangeCounter
from app.jobs.erasing import Eraser
from app.jobs.model_loader import Loader
from app.jobs.model_manager import ModelManager
from app.jobs.prefetch import Prefetcher
from app.jobs.propose import bible, dictation
from app.jobs.propose import tool as tool_job
from app.jobs.reopening import Reopening
from app.jobs.retry_seeds import reseeded
from app.jobs.run import Finish, Run
from app.jobs.runner import JobKind, Runner
from app.jobs.scheduled_models import scheduled
from app.jobs.scheduler import Scheduler
from app.jobs.transcribing import FILE, LIVE, Dictating
from app.proposals import conflicting_intents
from app.proposals import tool as tool_proposal
from app.speech.speech_service import SpeechService
from app.store import index
from app.store.backups import Backups
from app.store.database import Store, get
from app.store.folder import open_folder
from app.store.recordings import Recordings
from app.store.tables import Project
from app.tools.toolbox import Toolbox


@dataclass(frozen=True)
class Services:
    data: Path
    settings: Settings
    store: Store
    backups: Backups
    change_counter: ChangeCounter
    model_manager: ModelManager
    scheduler: Scheduler
    runner: Runner
    prefetcher: Prefetcher
    uploads: Uploads
    toolbox: Toolbox
    speech_service: SpeechService
    dictating: Dictating
    eraser: Eraser
    reopening: Reopening = field(default_factory=Reopening)


def _kinds(
    model_manager: ModelManager, uploads: Uploads, toolbox: Toolbox, dictating: Dictating
) -> dict[str, JobKind]:
    def on_models(move: Callable[[Run, Models], Finish]) -> JobKind:
        def task(run: Run) -> Finish:
            with model_manager.use(run, run.give_back_the_model) as loaded:
                run.begin(loaded.name)
                if run.job.project_id:
                    with run.store.read() as db:
                        get(db, Project, run.job.project_id)  # Refused if it is now in the trash.
                models = reseeded(loaded.models, run.job.request.get("retries", 0))
                return move(run, scheduled(models, run.claim))

        return JobKind(task, lambda: model_manager.ready or model_manager.settled)

    return {
        Move.INTERROGATE: on_models(partial(interrogating.task, toolbox)),
        Move.DISTILL: on_models(distilling.task),
        Move.PROPOSE: on_models(partial(proposing.task, toolbox)),
        Move.CHECK: on_models(checking.task),
        BookPass.BIBLE: on_models(bible.task),
        BookPass.CONTINUITY: on_models(continuity.task),
        BookPass.CONSEQUENCES: on_models(consequences.task),
        BookPass.ARGUMENT: on_models(argument.task),
        dictation.KIND: on_models(dictation.task),
        conflicting_intents.JOB: on_models(conflict_recheck.task),
        # If a change of model is under way, it is the new one that sits the exam.
        examining.KIND: JobKind(
            partial(examining.task, model_manager), lambda: model_manager.settled
        ),
        tool_proposal.JOB: JobKind(partial(tool_job.run_task, toolbox)),
        importing.KIND: JobKind(partial(importing.task, uploads)),
        LIVE: JobKind(dictating.task),
        FILE: JobKind(dictating.task),
    }


@contextmanager
def open_services(data: Path, loader: Loader) -> Iterator[Services]:
    """Open a data folder and start the background work. No model is loaded until one is chosen."""
    with ExitStack() as stack:
        folder = stack.enter_context(open_folder(data))
        settings, backups, store = folder.settings, folder.backups, folder.store
        change_counter, uploads = ChangeCounter(), Uploads(data / "uploads")
        with store.read() as db:
            uploads.sweep(importing.in_use(db))
        store.defer(tool_job.abandon)
        toolbox = Toolbox(data, store)
        # On a full disk, tools are read again before one is used, and the index at the next start.
        with suppress(StoreError):
            toolbox.read()
        with suppress(StoreError), store.write() as db:
            index.renew(db)

        model_manager = ModelManager(loader, settings, change_counter)
        stack.callback(model_manager.close)
        speech_service = SpeechService(loader.library)
        scheduler = Scheduler(on_pause_or_resume=change_counter.bump)
        prefetcher = Prefetcher(store, model_manager, change_counter, scheduler)
        dictating = Dictating(
            store, Recordings(data), speech_service, scheduler, prefetcher.expect_turn
        )
        kinds = _kinds(model_manager, uploads, toolbox, dictating)
        runner = Runner(store, change_counter, scheduler, kinds, priorities.plan)
        eraser = Eraser(store, backups, dictating.recordings, uploads, model_manager, prefetcher)
        eraser.resume()
        store.on_commit(backups.changed)
        for listener in (runner.wake, prefetcher.wake, change_counter.bump):
            store.on_commit(listener)
            model_manager.on_change(listener)
        for worker in (backups, dictating, runner, prefetcher):
            worker.start()
            stack.callback(worker.close)
        yield Services(
            data,
            settings,
            store,
            backups,
            change_counter,
            model_manager,
            scheduler,
            runner,
            prefetcher,
            uploads,
            toolbox,
            speech_service,
            dictating,
            eraser,
        )
