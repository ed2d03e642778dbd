"""What each backup holds, in terms by which a writer can choose one."""

import sqlite3
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from app.core.text import counted
from app.store import backups, identity, integrity
from app.store.folder import DATABASE
from app.store.migrate import Newer, format_of

_COUNTS = {
    "project": "SELECT count(*) FROM project WHERE NOT removed",
    "note": "SELECT count(*) FROM note WHERE NOT removed",
    "word": "SELECT coalesce(sum(words), 0) FROM prose WHERE NOT removed",
    "dictation": "SELECT count(*) FROM dictation",
}


@dataclass(frozen=True)
class Backup:
    made: datetime
    path: Path

    @property
    def summary(self) -> str:
        return summary(self.path)


@dataclass(frozen=True)
class Group:
    """Newest first."""

    is_own: bool
    backups: list[Backup]


def found_in(folder: Path) -> list[Backup]:
    """Newest first. On a second disk, each data folder's backups have a subfolder."""
    found = [
        pair for one in (folder, *backups.mirrors_in(folder)) for pair in backups.every(one).items()
    ]
    for path in filter(_is_archive, folder.glob("*.[zZ][iI][pP]")):
        found.append((datetime.fromtimestamp(path.stat().st_mtime, UTC), path))
    return [Backup(*pair) for pair in sorted(found, reverse=True)]


def grouped(database: Path | None, folders: Iterable[Path]) -> list[Group]:
    """The earlier moments of a database, and the backups with work that it lacks.

    A copy on a second disk is left out where the first folder has the same backup.
    """
    by_moment: dict[datetime, Backup] = {}
    for backup in (one for folder in folders for one in found_in(folder)):
        by_moment.setdefault(backup.made, backup)
    every = sorted(by_moment.values(), key=lambda backup: backup.made, reverse=True)
    automatic = [one.path for one in every if one.path.suffix == ".sqlite3"]
    own = identity.belonging_to(database, automatic) if database else set()
    lacking = {path for path in automatic if path not in own and identity.holds_work(path)}
    groups = (
        Group(False, [one for one in every if one.path in lacking]),
        Group(True, [one for one in every if one.path in own or one.path not in automatic]),
    )
    return [group for group in groups if group.backups]


def _is_archive(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return DATABASE in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False


def summary(backup: Path) -> str:
    """Of a database, a folder that has one, or a zip."""
    if backup.suffix.lower() == ".zip":
        return f"everything in one file, {backup.stat().st_size / 1e6:,.1f} MB"
    database = backup / DATABASE if backup.is_dir() else backup
    try:
        if not format_of(database):
            return "empty"
        with integrity.opened(database) as connection:
            counts = {noun: connection.execute(sql).fetchone()[0] for noun, sql in _COUNTS.items()}
    except Newer:
        return "from a newer mentat"
    except (integrity.Damaged, sqlite3.Error):
        return "cannot be read"
    return ", ".join(counted(count, noun) for noun, count in counts.items())
