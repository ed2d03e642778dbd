"""Whether the files of an open database are still the ones that mentat opened.

A sync client can put other files in their place. SQLite then goes on writing to the old ones, which
nobody will open again, and later applies the old log to the new database.
"""

import json
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from app.core.files import replacing
from app.store import integrity

RECORD = "open-files.json"
"""Lies beside a database while a server has it open, and after a server did not stop cleanly."""

_CLOCK = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'revision'"
_ENDS = """SELECT * FROM (SELECT record_id, created FROM revision ORDER BY clock LIMIT 1)
    UNION ALL SELECT * FROM (SELECT record_id, created FROM revision ORDER BY clock DESC LIMIT 1)"""


class _File(NamedTuple):
    inode: int = 0
    size: int = 0
    modified: int = 0


class _Files(NamedTuple):
    database: _File
    log: _File
    log_index: _File


def _paths(database: Path) -> list[Path]:
    return [database.with_name(database.name + ending) for ending in ("", "-wal", "-shm")]


def _look(database: Path) -> _Files:
    def look(path: Path) -> _File:
        try:
            found = path.stat()
        except OSError:
            return _File()
        return _File(found.st_ino, found.st_size, found.st_mtime_ns)

    return _Files(*map(look, _paths(database)))


def _ends(database: Path) -> list[tuple[str, str]] | None:
    """The first and last revisions in the file itself, without its log."""
    try:
        with closing(integrity.connection_to(database, "immutable=1")) as connection:
            return connection.execute(_ENDS).fetchall()
    except sqlite3.Error:
        return None


def has_anothers_log(database: Path) -> bool:
    """Whether the database was replaced, and the log of the one before was left beside it."""
    try:
        recorded = json.loads(database.with_name(RECORD).read_bytes())
        was, log_inode = _File(*recorded["database"]), recorded["log"]
    except (OSError, ValueError, LookupError, TypeError):
        return False
    now = _look(database)
    is_another = now.database.inode not in (0, was.inode) and now.database.modified != was.modified
    return is_another and now.log.inode == log_inode and now.log.size > 0


class OpenFiles:
    """Its connection keeps the files open, so that SQLite itself never makes new ones."""

    def __init__(self, path: Path, connection: sqlite3.Connection, *, recorded: bool) -> None:
        self.connection = connection
        self._path, self._record = path, path.with_name(RECORD) if recorded else None
        self._seen, self._clock = _Files(_File(), _File(), _File()), 0
        self._ends: list[tuple[str, str]] | None = None
        self.settle()

    def settle(self) -> None:
        """Take the files as they now are for mentat's own doing."""
        before, self._seen = self._seen, _look(self._path)
        [(self._clock,)] = self.connection.execute(_CLOCK)
        if self._seen.database != before.database:
            self._ends = _ends(self._path)
            self._write_record(self._seen.log.inode)

    def have_moved(self) -> bool:
        pairs = zip(_look(self._path), self._seen, strict=True)
        return any(now.inode != seen.inode for now, seen in pairs)

    def has_lost_writes(self) -> bool:
        """Whether older files were copied over these. Unlike a date, it holds during a write."""
        [(clock,)] = self.connection.execute(_CLOCK)
        return bool(clock < self._clock)

    def were_overwritten(self) -> bool:
        """Ask only while mentat is not writing. A command beside the server may have written."""
        now, seen = _look(self._path), self._seen
        if now[:2] == seen[:2]:
            return False
        # Dates alone prove nothing: sync clients and network disks adjust them.
        if now.database.modified < seen.database.modified and _ends(self._path) != self._ends:
            return True
        try:
            if now.database != seen.database:
                integrity.verify(self._path)
            with integrity.opened(self._path) as connection:
                [(clock,)] = connection.execute(_CLOCK)
        except integrity.Damaged:
            return True
        except sqlite3.Error as error:
            return error.sqlite_errorname == "SQLITE_IOERR_SHORT_READ"
        return bool(clock < self._clock)

    def freeze(self) -> None:
        """They have been replaced, and mentat has written its last."""
        if (log := _look(self._path).log).inode == self._seen.log.inode and self.have_moved():
            self._seen = self._seen._replace(log=log)

    def close(self) -> None:
        self.connection.close()
        if self._record:
            self._record.unlink(missing_ok=True)

    def abandon(self, *, is_rescued: bool) -> None:
        """Close, and leave what the other program put there as it put it."""
        now = _look(self._path)
        is_own_log = now.log == self._seen.log
        with suppress(OSError):
            # On closing, SQLite folds the log into the database, unless that is another file.
            is_untouched = is_rescued and now.database == self._seen.database
            if now.database.inode == self._seen.database.inode and not is_untouched:
                with replacing(self._path) as scratch:
                    shutil.copy2(self._path, scratch)
            self.connection.close()
            if is_own_log and is_rescued:
                for path in _paths(self._path)[1:]:
                    path.unlink(missing_ok=True)
        self._write_record(self._seen.log.inode if is_own_log and not is_rescued else None)

    def _write_record(self, log_inode: int | None) -> None:
        if self._record:
            with suppress(OSError), replacing(self._record) as scratch:
                record = {"database": self._seen.database, "log": log_inode}
                scratch.write_text(json.dumps(record), encoding="utf-8")
