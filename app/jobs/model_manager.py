"""Loads, switches and lends out the language model. Jobs wait here until one is ready."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from app.core.errors import Cancelled, MentatError, ModelError, foreseen
from app.core.settings import Settings
from app.core.watch import Watch
from app.engine import catalogue
from app.engine.choice import Choice, understand
from app.engine.download import HubRefused
from app.exam import ExamReport
from app.jobs.change_counter import ChangeCounter
from app.jobs.model_loader import Loaded, Loader

log = logging.getLogger(__name__)

_TICK_SECONDS = 0.05


@dataclass(frozen=True)
class ModelStatus:
    loaded: Loaded | None = None
    reason: str = ""
    """Why that model is the one answering."""
    step: str | None = None
    """What is being done to get a model ready."""
    fraction: float | None = None
    trouble: str | None = None


class _Switch(Watch):
    """One attempt to change model."""

    def __init__(self, report: Callable[[float], None]) -> None:
        self.abandoned = threading.Event()
        self.is_stopped = False
        """By the writer, and not by another change or by mentat's closing."""
        self.thread: threading.Thread | None = None
        self._report = report

    def poll(self) -> None:
        if self.abandoned.is_set():
            raise Cancelled

    def progress(self, done: int, total: int) -> None:
        self.poll()
        self._report(done / max(total, 1))


class ModelManager:
    """The model in use goes on answering until the next one is on disk."""

    def __init__(self, loader: Loader, settings: Settings, change_counter: ChangeCounter) -> None:
        self.loader = loader
        self.status = ModelStatus()
        self._settings, self._change_counter = settings, change_counter
        self._changed = threading.Condition()
        self._recalls: list[Callable[[], None]] = []
        """One for each user of the loaded models."""
        self._switch: _Switch | None = None
        self._last_working: Choice | None = None
        self._listeners: list[Callable[[], None]] = []

    @property
    def ready(self) -> bool:
        return self.status.loaded is not None

    @property
    def decided(self) -> bool:
        """False while mentat waits for the writer to choose a model."""
        return self.ready or bool(self.status.step or self.status.trouble)

    @property
    def settled(self) -> bool:
        """Whether a model was chosen, and no change of model is under way."""
        return self.decided and not self.status.step

    def on_change(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    def understand(self, text: str) -> Choice:
        return understand(text, self.loader.library)

    def resume(self) -> None:
        """Load the model that was chosen last time, if one was."""
        saved = self._settings.now
        try:
            if saved.model:
                self.choose(self.understand(saved.model), saved.model_reason)
        except MentatError as error:
            self._update(trouble=str(error))

    def choose(self, choice: Choice, reason: str | None = None, *, keep: bool = True) -> None:
        """Start changing model. With `keep`, the next start uses this one too.

        `reason` says why, where the writer did not pick it on the page.
        """
        with self._changed:
            earlier, switch = self._abandon(), _Switch(self._progress)
            self._switch = switch
            switch.thread = threading.Thread(
                target=self._change, args=(earlier, switch, choice, reason, keep), daemon=True
            )
            self._update(step=f"Getting {choice.title} ready", fraction=None, trouble=None)
            switch.thread.start()

    def calibrate(self, loaded: Loaded, watch: Watch) -> None:
        """Find how far to believe a model that is new here. Cut short, it resumes next time."""
        if loaded.report is None:
            self.adopt(loaded, self.loader.calibrate(loaded.models, watch))

    def adopt(self, loaded: Loaded, report: ExamReport) -> None:
        """Use what the exam found, if that model is still the one answering."""
        with self._changed:
            if (now := self.status.loaded) and now.models.writer is loaded.models.writer:
                self._update(loaded=self.loader.examined(now, report))

    def stop_changing(self) -> None:
        with self._changed:
            if self._switch:
                self._switch.is_stopped = True
            self._abandon()

    @contextmanager
    def use(self, watch: Watch, recall: Callable[[], None] = lambda: None) -> Iterator[Loaded]:
        """The loaded models, once there are any. They are not closed until the block ends.

        `recall` is called when a change of model is waiting for that.
        """
        while (loaded := self._lend(recall)) is None:
            watch.poll()
        try:
            yield loaded
        finally:
            with self._changed:
                self._recalls.remove(recall)
                self._changed.notify_all()

    def _lend(self, recall: Callable[[], None]) -> Loaded | None:
        """None if a model is still on its way after a moment."""
        with self._changed:
            if loaded := self.status.loaded:
                self._recalls.append(recall)
            elif self.status.step:
                self._changed.wait(_TICK_SECONDS)
            else:
                raise ModelError(self.status.trouble or "No model has been chosen yet.")
            return loaded

    def close(self) -> None:
        with self._changed:
            self._last_working = None
            self._abandon()
        self._unload()

    def _abandon(self) -> threading.Thread | None:
        if self._switch is None:
            return None
        self._switch.abandoned.set()
        return self._switch.thread

    def _change(
        self,
        earlier: threading.Thread | None,
        switch: _Switch,
        choice: Choice,
        reason: str | None,
        keep: bool,
    ) -> None:
        if earlier:
            earlier.join()
        trouble = None
        try:
            with self._going_back_on_failure(switch), self._forgetting_if_stopped(switch, keep):
                self._bring_in(switch, choice, reason, keep)
        except Cancelled:
            pass
        except Exception as error:
            known = foreseen(error)
            trouble = str(known or repr(error))
            log.error("%s", trouble, exc_info=not known)
        with self._changed:
            if self._switch is switch:
                self._update(step=None, fraction=None, trouble=trouble)

    @contextmanager
    def _going_back_on_failure(self, switch: _Switch) -> Iterator[None]:
        """A switch that another has overtaken leaves this to the other."""
        try:
            yield
        finally:
            if (last := self._last_working) and not self.ready and self._switch is switch:
                self._update(loaded=self.loader.load(last, Watch(), log.info))

    @contextmanager
    def _forgetting_if_stopped(self, switch: _Switch, keep: bool) -> Iterator[None]:
        """A first choice is saved before its download, which the next start would take up."""
        try:
            yield
        except Cancelled:
            if switch.is_stopped and keep and not self._last_working:
                self._settings.change(model=None, model_reason=None)
            raise

    def _bring_in(self, switch: _Switch, choice: Choice, reason: str | None, keep: bool) -> None:
        def announce(step: str) -> None:
            switch.poll()
            log.info("%s", step)
            self._update(step=step, fraction=None)

        if keep and not self._last_working:
            # With nothing to go back to, a restart should resume this download.
            self._settings.change(model=choice.value, model_reason=reason)
        try:
            self.loader.fetch(choice, switch, announce)
        except ModelError as error:
            if choice.is_starter or self._last_working:
                raise
            log.warning("%s", error)
            # A refusal will not change by tomorrow; a broken connection may.
            keep = keep and isinstance(error, HubRefused)
            starter = self.understand(catalogue.STARTER)
            self._bring_in(switch, starter, f"{error} The starter model stands in.", keep)
            return
        switch.poll()
        self._unload()
        loaded = self.loader.load(choice, switch, announce)
        self._last_working = choice
        try:
            if keep:
                self._settings.change(model=choice.value, model_reason=reason)
        finally:
            self._update(loaded=loaded, reason=reason or "You chose it.")
        log.info("%s is ready, on %s", loaded.name, loaded.device)

    def _unload(self) -> None:
        """Two large models do not fit in memory together."""
        with self._changed:
            loaded = self.status.loaded
            self._update(loaded=None)
            for recall in self._recalls:
                recall()
            self._changed.wait_for(lambda: not self._recalls)
        if loaded:
            loaded.close()

    def _progress(self, fraction: float) -> None:
        with self._changed:
            self.status = replace(self.status, fraction=fraction)
        self._change_counter.bump_soon()

    def _update(self, **changes: Any) -> None:
        with self._changed:
            self.status = replace(self.status, **changes)
            self._changed.notify_all()
        for listener in self._listeners:
            listener()
