"""A data folder as one zip, to carry to another machine.

The token and the paired devices stay out: a lost copy must not open the running mentat, and a
restore must not bring a revoked device back.
"""

import sqlite3
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from importlib.resources.abc import Traversable
from pathlib import Path

from app.core.errors import Invalid, StoreError
from app.core.files import replacing, scratch_folder
from app.core.paths import command_for
from app.core.settings import SETTINGS, readable_choices
from app.store import integrity, recordings
from app.store.folder import DATABASE, require_database

BELONGINGS = (SETTINGS, "tools.toml", "exams")
"""What is kept beside the database and the audio."""


def files(root: Traversable, *names: str) -> Iterator[str]:
    """Those of the names that are files, and the files in those that are folders."""
    for name in names:
        if (root / name).is_file():
            yield name
        elif (root / name).is_dir():
            inside = sorted(one.name for one in (root / name).iterdir() if one.is_file())
            yield from (f"{name}/{one}" for one in inside if not one.startswith("."))


def pack(data: Path, target: Path) -> list[str]:
    """Gives the names of what was too damaged to take.

    Safe beside a server: audio only grows, so what is read after the database covers it.
    """
    require_database(data)
    if target.exists():
        raise Invalid(f"{target} exists. Name a new file, or a folder.")
    damaged = [SETTINGS] if readable_choices(data) is None else []
    wanted = [name for name in (recordings.FOLDER, *BELONGINGS) if name not in damaged]
    try:
        with replacing(target) as scratch:
            with zipfile.ZipFile(scratch, "w", strict_timestamps=False) as archive:
                _add_database(archive, data / DATABASE, target.parent)
                for name in files(data, *wanted):
                    with suppress(FileNotFoundError):  # Deleted for good meanwhile.
                        archive.write(data / name, name)
            with zipfile.ZipFile(scratch) as archive:
                if name_of_bad := archive.testzip():
                    raise zipfile.BadZipFile(f"{name_of_bad} did not read back as it was written")
    except integrity.Damaged as error:
        raise StoreError(
            f"{data / DATABASE} is damaged ({error}), and was not backed up. "
            f"{command_for('restore', data)} lists the backups that can replace it."
        ) from error
    except (OSError, sqlite3.Error, zipfile.BadZipFile) as error:
        cause = getattr(error, "strerror", None) or error
        raise StoreError(f"{target} cannot be written: {cause}.") from error
    return damaged


def _add_database(archive: zipfile.ZipFile, database: Path, room: Path) -> None:
    with scratch_folder(room) as scratch:
        integrity.copy(database, scratch / DATABASE)
        archive.write(scratch / DATABASE, DATABASE, zipfile.ZIP_DEFLATED)
