"""Verified, rotating copies of the database, here and on another disk."""

import logging
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from app.core.errors import Invalid, StoreError
from app.core.files import replacing, sweep_scratch
from app.core.paths import private_folder
from app.core.settings import Settings
from app.core.text import digest
from app.store import identity, integrity, recordings
from app.store.tables import now

log = logging.getLogger(__name__)

FOLDER = "backups"
LIFETIME = timedelta(days=183)
"""However little mentat is used, so that what was deleted for good has a last day."""

_STAMP = "%Y%m%d-%H%M%S-%f"
_NAME = f"mentat-{_STAMP}.sqlite3"
_KEPT = {"%Y%m%d%H%M%S%f": 4, "%Y%m%d%H": 12, "%Y%m%d": 14, "%G%V": 8, "%Y%m": 6}
"""The newest backup of each of so many moments, hours, days, weeks and months."""
_DECLINED = "declined-"
"""Starts the name of an empty file, dated when the writer last chose not to restore."""
_INTERVAL_SECONDS = 15 * 60
_MOMENT = "-".join("[0-9]" * digits for digits in (8, 6, 6))


def worth_keeping(moments: Iterable[datetime]) -> set[datetime]:
    oldest_first = sorted(moments)
    kept: set[datetime] = set()
    for period, count in _KEPT.items():
        newest_of = {moment.strftime(period): moment for moment in oldest_first}
        kept.update(list(newest_of.values())[-count:])
    return {moment for moment in kept if oldest_first[-1] - moment < LIFETIME}


def routine_backups(folder: Path) -> dict[datetime, Path]:
    return _dated(folder.glob(f"mentat-{_MOMENT}.sqlite3"))


def every(folder: Path) -> dict[datetime, Path]:
    """With those from before an upgrade or a restore, which rotation leaves alone."""
    upgrades = folder.glob(f"before-upgrade-mentat-{_MOMENT}.sqlite3")
    return routine_backups(folder) | _dated([*upgrades, *folder.glob(f"before-restore-{_MOMENT}")])


def before_restore(data: Path) -> Path:
    """A new folder for what a restore replaces."""
    return private_folder(private_folder(data / FOLDER) / f"before-restore-{now():{_STAMP}}")


def _dated(paths: Iterable[Path]) -> dict[datetime, Path]:
    def moment(path: Path) -> datetime:
        stamp = "-".join(path.stem.split("-")[-3:])
        return datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC)

    return {moment(path): path for path in paths}


def _until_now(folder: Path) -> dict[datetime, Path]:
    """One that a wrong clock dated next year must not make every other look old."""
    return {moment: path for moment, path in routine_backups(folder).items() if moment <= now()}


def newest_in(folder: Path) -> datetime | None:
    return max(_until_now(folder), default=None)


def mirror_in(other: Path, database: Path) -> Path:
    """Each data folder has its own subfolder."""
    return other / f"mentat-{digest(str(database.resolve()))[:8]}"


def mirrors_in(other: Path) -> list[Path]:
    """Empty if the disk is not there, as its mount point may still be."""
    return sorted(filter(Path.is_dir, other.glob(f"mentat-{'[0-9a-f]' * 8}")))


def _rotate(folder: Path, newest: Path, spared: Path | None) -> None:
    """A backup that holds work which the newest lacks is another database's, and is left alone."""
    found = _until_now(folder)
    own = identity.belonging_to(newest, found.values())
    backups = {moment: path for moment, path in found.items() if path in own}
    for moment in backups.keys() - worth_keeping(backups):
        if backups[moment] != spared:
            backups[moment].unlink()


class Backups:
    def __init__(self, database: Path, settings: Settings) -> None:
        self.folder = private_folder(database.parent / FOLDER)
        self.trouble: str | None = None
        """Why the last attempt failed, if it did."""
        self.has_offer = False
        """Whether a backup holds work that the database lacks, and the writer has yet to choose."""
        self.spared: Path | None = None
        """One that is about to be restored, which the backup made on closing must not displace."""
        self.require_in_place: Callable[[], None] = lambda: None
        self._database = database
        self._settings = settings
        self._lock = threading.Lock()
        self._due = self._is_overdue = False
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._keep_up, name="backups", daemon=True)

    @property
    def newest(self) -> datetime | None:
        return newest_in(self.folder)

    def start(self) -> None:
        # A backup that a crash prevented is made up for now.
        newest = self.newest
        self._is_overdue = newest is None or (now() - newest).total_seconds() > _INTERVAL_SECONDS
        self._due = self._is_overdue
        self._thread.start()

    def changed(self) -> None:
        self._due = True

    def close(self) -> None:
        self._stopping.set()
        self._thread.join()

    def before_migration(self) -> Path:
        """A backup that rotation leaves alone."""
        return self._copy(self.folder / f"before-upgrade-{now().strftime(_NAME)}")

    def make(self) -> Path:
        with self._lock:
            try:
                self.require_in_place()
                backup = self._copy(self.folder / now().strftime(_NAME))
                _rotate(self.folder, backup, self.spared)
                if other := self._settings.now.backup_folder:
                    self._mirror(backup, other)
            except StoreError as error:
                self.trouble = str(error)
                raise
            self.trouble = None
            return backup

    def rescue(self, connection: sqlite3.Connection) -> Path:
        """Back up a database that is open but no longer at its path."""
        try:
            with replacing(
                target := private_folder(self.folder) / now().strftime(_NAME)
            ) as scratch:
                integrity.copy_from(connection, scratch)
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"The backup failed: {error}.") from error
        with suppress(OSError):
            recordings.back_up(self._database.parent, self.folder)
        return target

    def decline(self) -> None:
        """The writer goes on without restoring any of the backups that there now are."""
        for earlier in self.folder.glob(f"{_DECLINED}{_MOMENT}"):
            earlier.unlink()
        (private_folder(self.folder) / f"{_DECLINED}{now():{_STAMP}}").touch()
        self.has_offer = False

    def also_to(self, folder: Path | None) -> None:
        """Copy every backup to a second folder from now on, or with None stop doing so."""
        if folder is not None:
            try:
                if not folder.is_dir():
                    raise Invalid(f"There is no folder at {folder}. Is the disk plugged in?")
                if folder.resolve().is_relative_to(self._database.parent.resolve()):
                    raise Invalid(f"{folder} would be lost with the data folder. Name another.")
                mirror_in(folder, self._database).mkdir(mode=0o700, exist_ok=True)
            except OSError as error:
                raise StoreError(f"{folder} cannot take backups: {error.strerror}.") from error
        self._settings.change(backup_folder=folder and folder.resolve())
        self.changed()
        self._look_for_offers()

    def _look_for_offers(self) -> None:
        """Other data folders may share the second disk. They matter only to an empty database."""
        with suppress(OSError, StoreError), self._lock:
            self.require_in_place()
            folders, other = [self.folder], self._settings.now.backup_folder
            if other and identity.holds_work(self._database):
                folders.append(mirror_in(other, self._database))
            elif other:
                folders += mirrors_in(other)
            choices = (f"{name}{_MOMENT}" for name in (_DECLINED, "before-restore-"))
            chosen = max(
                _dated(p for name in choices for p in self.folder.glob(name)), default=None
            )
            since = {
                path
                for folder in folders
                for moment, path in routine_backups(folder).items()
                if chosen is None or moment > chosen
            }
            others = since - identity.belonging_to(self._database, since)
            self.has_offer = any(map(identity.holds_work, others))

    def _copy(self, target: Path) -> Path:
        try:
            with replacing(target) as scratch:
                integrity.copy(self._database, scratch)
                recordings.back_up(self._database.parent, self.folder)
        except integrity.Damaged as error:
            advice = integrity.advice(error, self._database)
            raise StoreError(f"The backup failed. {advice}") from error
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"The backup failed: {error}. Earlier ones are intact.") from error
        return target

    def _mirror(self, backup: Path, other: Path) -> None:
        folder = mirror_in(other, self._database)
        try:
            if mirrors_in(other):
                folder.mkdir(mode=0o700, exist_ok=True)
            sweep_scratch(folder)
            with replacing(folder / backup.name) as scratch:
                shutil.copyfile(backup, scratch)
                integrity.verify(scratch)
                recordings.back_up(self._database.parent, folder)
            _rotate(folder, backup, self.spared)
        except (OSError, sqlite3.Error, integrity.Damaged) as error:
            raise StoreError(
                f"The backup was made here, but not copied to {other}: "
                f"{getattr(error, 'strerror', error)}. Is the disk plugged in? "
                "If it is a new one, choose it again on the Backups page."
            ) from error

    def _keep_up(self) -> None:
        self._look_for_offers()
        if self._is_overdue:
            self._make_if_due()
        while not self._stopping.wait(_INTERVAL_SECONDS):
            self._make_if_due()
        self._make_if_due()

    def _make_if_due(self) -> None:
        if self._due or self.trouble:
            self._due = False
            try:
                self.make()
            except StoreError as error:
                log.warning("%s", error)
