"""A background thread that has the model start on the next turn before it is sent."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

from app.context.project_state import SessionTurn
from app.core.errors import Cancelled, MentatError
from app.core.text import may_be_finished
from app.core.watch import Silent, Watch
from app.core.words import Role
from app.engine.abilities import Models, Prompt, Writer
from app.jobs import project_states, records
from app.jobs.change_counter import ChangeCounter
from app.jobs.model_manager import ModelManager
from app.jobs.replying import Replying
from app.jobs.scheduler import Priority, Scheduler
from app.moves.interrogate import (
    Expects,
    read_ahead_prompt,
    standing_prompts,
    understand,
    understanding_prompt,
    whole_prompt,
)
from app.store import cache_progress, revisions, sessions
from app.store.database import Db, Store
from app.store.tables import Turn

log = logging.getLogger(__name__)

_QUIET_SECONDS = 2.0
"""How long nothing must happen before changes are folded into the start of the prompt."""
_PAUSE_AFTER_A_SENTENCE, _PAUSE_WITHIN_ONE = 0.2, 1.0
"""Seconds without a key, after which the reply is begun."""
_LONG_TOKENS = 512
"""A shorter reading is over too soon to be worth showing."""


@dataclass(frozen=True)
class Expected:
    """Where the writer is, and what they have typed there so far."""

    project_id: str
    session_id: str | None = None
    typed: str = ""

    def goes_on_from(self, before: "Expected") -> bool:
        return self.typed.startswith(before.typed) and replace(self, typed=before.typed) == before


class _Cancellable(Watch):
    is_cancelled = False

    def poll(self) -> None:
        if self.is_cancelled:
            raise Cancelled


def _as_if_sent(db: Db, expected: Expected) -> list[Turn]:
    session_id, clock = expected.session_id or "", revisions.clock(db)
    typed = Turn(
        session_id=session_id, position=0, role=Role.WRITER, text=expected.typed, clock=clock
    )
    return [*sessions.turns(db, session_id), typed]


class Prefetcher(Watch):
    """Works towards one goal at a time, and drops it the moment that anything changes.

    What was typed is read to its end though more follows, or a fast typist would outrun it.
    """

    def __init__(
        self,
        store: Store,
        model_manager: ModelManager,
        change_counter: ChangeCounter,
        scheduler: Scheduler,
    ) -> None:
        self.fraction: float | None = None
        """How far a long reading has got, while there is one."""
        self._store, self._model_manager = store, model_manager
        self._change_counter, self._scheduler = change_counter, scheduler
        self._expected: Expected | None = None
        self._read_during_long_work: Expected | None = None
        self._begun: Expected | None = None
        self._done: dict[str, tuple[Writer, Prompt]] = {}
        self._bell, self._typed_at = threading.Event(), 0.0
        self._typing_watch = _Cancellable()
        self._closing = False
        self._inbox_swept = 0
        self._thread = threading.Thread(target=self._serve, name="read-ahead", daemon=True)

    def start(self) -> None:
        with self._store.read() as db:
            self._inbox_swept = revisions.clock(db)
            if session := sessions.latest(db):
                self.expect(Expected(session.project_id, None if session.ended else session.id))
        self._thread.start()

    def expect(self, expected: Expected) -> None:
        if expected != (before := self._expected):
            self._expected, self._typed_at = expected, time.monotonic()
            if before and expected.goes_on_from(before):
                self._bell.set()
            else:
                self.wake()

    def expect_turn(self, text: str) -> None:
        """In whichever session the writer was last."""
        if expected := self._expected:
            self.expect(replace(expected, typed=text))

    def wake(self) -> None:
        self._typing_watch.is_cancelled = True
        self._bell.set()

    def start_afresh(self) -> None:
        """The model has forgotten all that it read."""
        self._done.clear()
        self.wake()

    def close(self) -> None:
        self._closing = True
        self.wake()
        self._thread.join()

    def poll(self) -> None:
        if self._bell.is_set():
            raise Cancelled

    def progress(self, done: int, total: int) -> None:
        self.poll()
        if total > _LONG_TOKENS:
            self.fraction = done / total
            self._change_counter.bump_soon()

    def _serve(self) -> None:
        while self._bell.wait():
            self._bell.clear()
            self._typing_watch = _Cancellable()
            if self._closing:
                return
            try:
                if self._model_manager.ready:
                    with self._model_manager.use(self) as loaded:
                        if self._catch_up(loaded.models):
                            self._model_manager.calibrate(loaded, Silent(self))
            except Cancelled:
                pass
            except MentatError as error:
                log.debug("Reading ahead stopped: %s", error)
            except Exception:
                log.exception("Reading ahead failed")
            if self.fraction is not None:
                self.fraction = None
                self._change_counter.bump()

    def _catch_up(self, models: Models) -> bool:
        """Whether the model is then free for other work."""
        with self._store.read() as db:
            is_busy = bool(records.live(db))
        if is_busy:
            self._done.pop("session", None)
            self._read_what_is_typed(models)
            return False
        self._forget(models)
        for number, prompt in enumerate(standing_prompts(models)):
            self._read(f"examples {number}", prompt, models)
        if expected := self._expected:
            self._read_project(expected, models)
        return not self._bell.wait(_QUIET_SECONDS)

    def _read_what_is_typed(self, models: Models) -> None:
        """Long work pauses for this, since a reply is about to be asked for."""
        expected = self._expected
        is_new = expected is not self._read_during_long_work
        if expected and expected.typed and is_new and self._scheduler.highest is Priority.LONG:
            with closing(self._scheduler.claim(Priority.SOON)):
                self._scheduler.wait_for_handover()
                self._read_as_it_stands(expected, models)
            self._read_during_long_work = expected

    def _read_as_it_stands(
        self, expected: Expected, models: Models
    ) -> tuple[project_states.LoadedState, list[SessionTurn]]:
        with self._store.read() as db:
            taken = project_states.take(db, expected.project_id)
            *turns, typed = project_states.conversation(
                db, expected.project_id, _as_if_sent(db, expected), models.writer.window
            )
        prompt_of = partial(read_ahead_prompt, taken.project_state, models=models, watch=self)
        self._read_session(prompt_of, turns, typed.clock, models)
        if typed.text:
            self._read("reply", prompt_of([*turns, typed]), models, keep=False)
            self._read("understanding", understanding_prompt(typed.text), models, keep=False)
        return taken, turns

    def _read_project(self, expected: Expected, models: Models) -> None:
        taken, turns = self._read_as_it_stands(expected, models)
        project_state = taken.project_state
        if project_state.read is not None:
            self._begin_the_reply(expected, models)
            if self._bell.wait(_QUIET_SECONDS):
                return
            folded = replace(project_state, read=None, withdrawn=())
            self._read_session(partial(whole_prompt, folded, models=models), turns, 0, models)
        if project_state.read != project_state.entries:
            self._begun = None
            with self._store.write() as db:
                cache_progress.mark_read(db, expected.project_id, taken.clock)

    def _begin_the_reply(self, expected: Expected, models: Models) -> None:
        """Nothing is shown or stored. If the turn is sent as it is, its job goes on from here."""
        ahead, text = models.writer.ahead, expected.typed
        if not ahead or not text.strip() or expected is self._begun:
            return
        pause = _PAUSE_AFTER_A_SENTENCE if may_be_finished(text) else _PAUSE_WITHIN_ONE
        if self._bell.wait(self._typed_at + pause - time.monotonic()):
            return
        models, watch = replace(models, writer=ahead), Silent(self)
        if isinstance(meant := understand(text, models, watch), Expects):
            with self._store.read() as db:
                so_far = _as_if_sent(db, expected)
                replying = Replying.to(db, expected.project_id, so_far, meant, ahead.window)
            replying.reply(models, watch, lambda piece: None)
        self._begun = expected

    def _read_session(
        self,
        prompt_of: Callable[[list[SessionTurn]], Prompt],
        turns: list[SessionTurn],
        clock: int,
        models: Models,
    ) -> None:
        """Keep the opening that every new session shares, then this session up to now."""
        blank = SessionTurn(Role.WRITER, "", clock=clock)
        opening = prompt_of([blank])
        # A change that is not folded in yet is read for this session alone, which is waiting.
        self._read("opening", opening, models, unless_same=opening[:1])
        self._read("session", prompt_of([*turns, blank]), models)

    def _read(
        self,
        part: str,
        prompt: Prompt,
        models: Models,
        *,
        unless_same: Prompt | None = None,
        keep: bool = True,
    ) -> None:
        goal = (models.writer, unless_same or prompt)
        if self._done.get(part) == goal:
            return
        if not models.writer.read_ahead(prompt, self if keep else self._typing_watch, keep=keep):
            raise Cancelled
        self._done[part] = goal

    def _forget(self, models: Models) -> None:
        with self._store.read() as db:
            every, now = cache_progress.outdated(db), revisions.clock(db)
            loose = cache_progress.trashed_from_the_inbox(db, self._inbox_swept)
        for text in (*loose, *(text for outdated in every for text in outdated.wordings)):
            self._done.clear()
            models.writer.forget(text)
            if self._closing:
                raise Cancelled
        self._inbox_swept = now
        if every:
            with self._store.write() as db:
                for outdated in every:
                    cache_progress.mark_forgotten(db, outdated)
