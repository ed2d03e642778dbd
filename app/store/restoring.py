"""Put a backup in a data folder's place.

The backup is first laid out whole in a scratch folder and verified there. What it replaces is then
moved, not deleted, into a folder that can itself be restored.
"""

import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources.abc import Traversable
from pathlib import Path

from app.core.errors import Invalid, StoreError
from app.core.files import replacing, scratch_folder
from app.core.lock import InUse, alone
from app.core.paths import private_folder
from app.core.settings import SETTINGS, Settings, readable_choices
from app.store import archive, backups, integrity, open_files, recordings
from app.store.folder import DATABASE
from app.store.migrate import Newer, format_of

_DATABASE_FILES = [DATABASE + ending for ending in ("", "-wal", "-shm", "-journal")]
_BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)


@dataclass(frozen=True)
class Restored:
    replaced: Path | None
    """Where what was there before now is, if anything was."""
    silent: int
    """How many dictations have no audio, in the backup or here."""


def restore(source: Path, data: Path) -> Restored:
    """From a zip, an automatic backup, or a folder laid out as a data folder is."""
    try:
        with alone(data), scratch_folder(data) as scratch:
            with _explaining(source):
                silent = _stage(source, data, scratch)
                _stage_settings(source, data, scratch)
            return Restored(_swap(scratch, data), silent)
    except InUse as error:
        raise InUse(f"mentat is using {data}. Stop it, and restore again.") from error
    except OSError as error:
        raise StoreError(
            f"The restore stopped: {error.strerror}. Nothing was deleted. "
            "Put that right, and restore again."
        ) from error


@contextmanager
def _explaining(source: Path) -> Iterator[None]:
    try:
        yield
    except Newer as error:
        raise Invalid(
            f"{source} is from a newer mentat. Update mentat, or restore an older backup."
        ) from error
    except (integrity.Damaged, *_BROKEN_ZIP) as error:
        raise Invalid(
            f"{source} is damaged, or is not a backup ({error}). Nothing was changed."
        ) from error
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise StoreError(f"{source} cannot be restored: {cause}. Nothing was changed.") from error


def _stage(source: Path, data: Path, stage: Path) -> int:
    """Lay the backup out as a data folder. Gives the number of dictations that have no audio."""
    if source.is_dir():
        _stage_database(source / DATABASE, stage)
        _copy(source, stage, recordings.FOLDER, *archive.BELONGINGS)
    elif source.suffix.lower() == ".zip":
        _unpack(source, stage)
    else:
        _stage_database(source, stage)
    if not format_of(stage / DATABASE):
        raise Invalid(f"{source} is not one of mentat's backups.")
    return _complete_audio(stage, [source.parent, data])


def _stage_settings(source: Path, data: Path, stage: Path) -> None:
    """The backup's, or else those here. They must be readable, and go on naming a second disk."""
    here = readable_choices(data)
    if readable_choices(stage) is None:
        (stage / SETTINGS).unlink()
    if not (stage / SETTINGS).exists():
        if here is None:
            (stage / SETTINGS).write_text("{}", encoding="utf-8")
        else:
            _copy(data, stage, SETTINGS)
    disk = source.parent.parent
    came_from = disk.resolve() if source.parent in backups.mirrors_in(disk) else None
    if other := (here and here.backup_folder) or came_from:
        Settings(stage).change(backup_folder=other)


def _stage_database(source: Path, stage: Path) -> None:
    with replacing(stage / DATABASE) as scratch:
        integrity.copy(source, scratch)


def _unpack(source: Path, stage: Path) -> None:
    with zipfile.ZipFile(source) as packed:
        if sum(one.file_size for one in packed.infolist()) > shutil.disk_usage(stage).free:
            raise StoreError(f"This disk has no room to unpack {source}. Nothing was changed.")
        _copy(zipfile.Path(packed), stage, DATABASE, recordings.FOLDER, *archive.BELONGINGS)
    if (stage / DATABASE).exists():
        integrity.verify(stage / DATABASE)


def _complete_audio(stage: Path, others: list[Path]) -> int:
    """Automatic backups share the audio that lies beside them. The longest copy is the newest."""
    with integrity.opened(stage / DATABASE) as connection:
        ids = {one for (one,) in connection.execute("SELECT id FROM dictation")}
    audio = private_folder(stage / recordings.FOLDER)
    for root in others:
        for path in (root / recordings.FOLDER).glob("*"):
            if path.name in ids and _size(path) > _size(audio / path.name):
                _copy(path.parent, audio, path.name)
    return len(ids - {path.name for path in audio.iterdir()})


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else -1


def _copy(source: Traversable, target: Path, *names: str) -> None:
    for name in archive.files(source, *names):
        private_folder((target / name).parent)
        with (
            (source / name).open("rb") as original,
            replacing(target / name) as scratch,
            scratch.open("wb") as duplicate,
        ):
            shutil.copyfileobj(original, duplicate)


def _swap(stage: Path, data: Path) -> Path | None:
    """The database leaves first and arrives last, so that mentat refuses a half-made swap."""
    arriving = [
        name for name in (recordings.FOLDER, *archive.BELONGINGS) if (stage / name).exists()
    ]
    leaving = [name for name in (*_DATABASE_FILES, *arriving) if (data / name).exists()]
    replaced = backups.before_restore(data) if leaving else None
    if replaced:
        for name in leaving:
            shutil.move(data / name, replaced)
    (data / open_files.RECORD).unlink(missing_ok=True)
    # What the model read belongs to the other history.
    shutil.rmtree(data / "cache", ignore_errors=True)
    for name in (*arriving, DATABASE):
        (stage / name).replace(data / name)
    return replaced
