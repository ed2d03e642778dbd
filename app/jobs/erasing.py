"""Deleting for good, from the database and then from every file that may hold a copy."""

import logging
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from sqlmodel import col, select

from app.core.errors import Conflict, Invalid, MentatError, ModelError, StoreError
from app.core.words import JobState
from app.engine.result_cache import Memory
from app.exchange.uploads import Uploads
from app.jobs import importing, records
from app.jobs.model_manager import ModelManager
from app.jobs.prefetch import Prefetcher
from app.store import erasing, identity
from app.store.backups import LIFETIME, Backups, every, routine_backups
from app.store.database import Db, Store
from app.store.dictations import Dictation
from app.store.erasing import DELETED, Erasure
from app.store.recordings import Recordings
from app.store.tables import now

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Aftermath:
    """What still holds deleted words."""

    backups: int
    expires: datetime | None
    """By when the last of those is gone."""
    lasting: list[Path]
    """Copies that never expire: from before an upgrade or a restore, or of another database."""


@dataclass(frozen=True)
class Eraser:
    store: Store
    backups: Backups
    recordings: Recordings
    uploads: Uploads
    model_manager: ModelManager
    prefetcher: Prefetcher

    def erase(self, record_id: str) -> Aftermath:
        with self.store.write() as db:
            subject = erasing.erasable(db, record_id)
            # It may have read the words already, and would store them again.
            if any(job.state is JobState.RUNNING for job in records.live(db)):
                raise Conflict("mentat is working. Let it finish, or stop it, and delete again.")
            erasure = erasing.erase(db, erasing.plan(db, subject))
        self._sweep()
        with suppress(StoreError):  # Every page says so, and it is tried again.
            self.backups.make()
        with self.store.read() as db:
            return self.aftermath(db, erasure.id)

    def resume(self) -> None:
        """Finish what a crash or a full disk cut short."""
        try:
            self._sweep()
        except MentatError as error:
            log.warning("%s", error)

    def aftermath(self, db: Db, erasure_id: str | None = None) -> Aftermath:
        """Of one deletion, or of all."""
        erasures = [one for one in db.exec(select(Erasure)) if erasure_id in (None, one.id)]

        def holds(made: datetime) -> bool:
            return any(one.since <= made <= (one.swept or now()) for one in erasures)

        holding = {made: path for made, path in every(self.backups.folder).items() if holds(made)}
        dated = routine_backups(self.backups.folder)
        own = {path for made, path in holding.items() if made in dated}
        if own and not self.store.is_replaced:
            own = identity.belonging_to(self.store.path, own)
        routine = {made for made, path in holding.items() if path in own}
        return Aftermath(
            len(routine),
            max(routine) + LIFETIME if routine else None,
            [path for made, path in holding.items() if made not in routine],
        )

    def _sweep(self) -> None:
        with self.store.read() as db:
            unswept = db.exec(select(Erasure).where(col(Erasure.swept).is_(None))).all()
            in_use = importing.in_use(db)
        if not unswept:
            return
        try:
            for erasure in unswept:
                for dictation_id in erasure.recordings:
                    self._erase_audio(dictation_id)
            if any(erasure.had_words for erasure in unswept):
                self.uploads.sweep(in_use, kept_seconds=0)
                self._empty_caches()
            self.store.rebuild()
        except (OSError, StoreError) as error:
            raise StoreError(
                f"It is deleted, but traces are still on the disk: {error} "
                "mentat clears them when it next starts."
            ) from error
        with self.store.write() as db:
            for erasure in unswept:
                db.get_one(Erasure, erasure.id).swept = now()

    def _erase_audio(self, dictation_id: str) -> None:
        """All of a recording, or the deleted sentences of one that other notes still need."""
        with self.store.read() as db:
            dictation = db.get(Dictation, dictation_id)
        if dictation is None:
            self.recordings.erase([dictation_id])
        elif deleted := [at for at, one in enumerate(dictation.said) if one.text == DELETED]:
            from app.speech.silencing import silence  # Its libraries would slow every start.

            try:
                with self.recordings.erasing_part(dictation_id) as scratch:
                    silence(self.recordings.path(dictation_id), scratch, dictation.said, deleted)
            except Invalid:
                log.warning("A recording can no longer be played, and was left as it is.")

    def _empty_caches(self) -> None:
        """Whole, since another model's checkpoints and a judge's vectors cannot be searched."""
        if loaded := self.model_manager.status.loaded:
            with suppress(ModelError):  # What a dead process remembered has gone with it.
                loaded.models.writer.forget(None)
        cache = self.model_manager.loader.cache
        for project_state in cache.glob("prompts/*"):
            project_state.unlink(missing_ok=True)
        with closing(Memory(cache / "verdicts")) as verdicts:
            verdicts.clear()
        self.prefetcher.start_afresh()
