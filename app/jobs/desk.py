"""The one place where mentat's parts are wired together."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from app.core.errors import StoreError
from app.core.settings import Settings
from app.core.words import Move
from app.engine.abilities import Models
from app.exchange.uploads import Uploads
from app.jobs import (
    calling,
    checking,
    distilling,
    examining,
    importing,
    interrogating,
    proposing,
    unravelling,
    weighing,
)
from app.jobs.ahead import ReadAhead
from app.jobs.dictating import Dictating
from app.jobs.erasing import Eraser
from app.jobs.loading import Loader
from app.jobs.pulse import Pulse
from app.jobs.rack import Rack
from app.jobs.reopening import Reopening
from app.jobs.reseeding import reseeded
from app.jobs.run import Finish, Run
from app.jobs.runner import Lane, Runner, Task
from app.proposals import calls, rivals
from app.speech.studio import Studio
from app.store import index
from app.store.backups import Backups
from app.store.database import Store, get
from app.store.folder import open_folder
from app.store.recordings import Recordings
from app.store.tables import Project
from app.tools.toolbox import Toolbox


@dataclass(frozen=True)
class Desk:
    data: Path
    settings: Settings
    store: Store
    backups: Backups
    pulse: Pulse
    rack: Rack
    runner: Runner
    ahead: ReadAhead
    uploads: Uploads
    toolbox: Toolbox
    studio: Studio
    dictating: Dictating
    eraser: Eraser
    reopening: Reopening = field(default_factory=Reopening)


def _lanes(rack: Rack, uploads: Uploads, toolbox: Toolbox) -> list[Lane]:
    def on_models(move: Callable[[Run, Models], Finish]) -> Task:
        def task(run: Run) -> Finish:
            with rack.use(run) as loaded:
                run.begin(loaded.name)
                if run.job.project_id:
                    with run.store.read() as db:
                        get(db, Project, run.job.project_id)  # Refused if it is now in the trash.
                return move(run, reseeded(loaded.models, run.job.request.get("retries", 0)))

        return task

    talking = {
        Move.INTERROGATE.value: on_models(partial(interrogating.task, toolbox)),
        Move.DISTILL.value: on_models(distilling.task),
        Move.PROPOSE.value: on_models(partial(proposing.task, toolbox)),
    }
    reading: dict[str, Task] = {
        Move.CHECK.value: on_models(checking.task),
        unravelling.KIND: on_models(unravelling.task),
        examining.KIND: partial(examining.task, rack),
    }
    # An approval waits for this, so it waits behind nothing.
    approving = {rivals.JOB: on_models(weighing.task)}
    on_a_model = [
        Lane(tasks, is_open=lambda: rack.decided) for tasks in (talking, reading, approving)
    ]
    calls_in_turn = Lane({calls.JOB: partial(calling.run_task, toolbox)})
    return [*on_a_model, calls_in_turn, Lane({importing.KIND: partial(importing.task, uploads)})]


@contextmanager
def open_desk(data: Path, loader: Loader) -> Iterator[Desk]:
    """Open a data folder and start the background work. No model is loaded until one is chosen."""
    with ExitStack() as stack:
        folder = stack.enter_context(open_folder(data))
        settings, backups, store = folder.settings, folder.backups, folder.store
        pulse, uploads = Pulse(), Uploads(data / "uploads")
        with store.read() as db:
            uploads.sweep(importing.in_use(db))
        store.defer(calling.abandon)
        toolbox = Toolbox(data, store)
        # On a full disk, tools are read again before one is used, and the index at the next start.
        with suppress(StoreError):
            toolbox.read()
        with suppress(StoreError), store.write() as db:
            index.renew(db)

        rack = Rack(loader, settings, pulse)
        stack.callback(rack.close)
        studio = Studio(loader.library)
        dictating = Dictating(store, Recordings(data), studio)
        runner = Runner(store, pulse, [*_lanes(rack, uploads, toolbox), *dictating.lanes])
        ahead = ReadAhead(store, rack, pulse)
        eraser = Eraser(store, backups, dictating.recordings, uploads, rack, ahead)
        eraser.resume()
        store.on_commit(backups.changed)
        for listener in (runner.wake, ahead.wake, pulse.beat):
            store.on_commit(listener)
            rack.on_change(listener)
        for worker in (backups, dictating, runner, ahead):
            worker.start()
            stack.callback(worker.close)
        yield Desk(
            data,
            settings,
            store,
            backups,
            pulse,
            rack,
            runner,
            ahead,
            uploads,
            toolbox,
            studio,
            dictating,
            eraser,
        )
