"""Whether a database file is whole, and copies that are known to be."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from app.core.errors import StoreError
from app.core.paths import command_for

_GLANCE_SECONDS = 0.5
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Damaged(StoreError):
    """The message is SQLite's word on what is wrong."""


def is_damage(error: BaseException) -> bool:
    # The low byte is the kind of error; the rest refines it.
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE


def advice(damage: BaseException, path: Path) -> str:
    return (
        f"The database is damaged ({damage}). Its earlier backups are intact. Stop mentat and run "
        f"{command_for('restore', path.parent)}."
    )


WITHOUT_ROOM = "mode=ro&readonly_shm=1"
"""Reading needs an index of the log, which SQLite then builds in memory and not on the disk."""
_one_opening = threading.Lock()
"""A process's connections share one index of the log. One that is failing to make it, for want of
room, takes down any that joins it just then, even one that would have needed no room."""


def connection_to(path: Path, how: str = "mode=rw") -> sqlite3.Connection:
    """One that has already read from the file. It never makes the file."""
    address = f"{path.absolute().as_uri()}?{how}"
    with _one_opening:
        connection = sqlite3.connect(
            address, uri=True, timeout=30, isolation_level=None, check_same_thread=False
        )
        try:
            connection.execute("PRAGMA schema_version").fetchall()
        except sqlite3.Error:
            connection.close()
            raise
    return connection


def _readable(path: Path) -> sqlite3.Connection:
    try:
        return connection_to(path)
    except sqlite3.Error as error:
        if not error.sqlite_errorname.startswith("SQLITE_IOERR_SHM"):
            raise
        return connection_to(path, WITHOUT_ROOM)


@contextmanager
def opened(path: Path) -> Iterator[sqlite3.Connection]:
    """A plain connection to a database of any format, even on a full disk."""
    try:
        with closing(_readable(path)) as connection:
            yield connection
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            raise Damaged(str(error)) from error
        raise


def verify(path: Path) -> None:
    """Read every page, and hold each index against its table."""
    with opened(path) as connection:
        _ask(connection, "integrity_check")


def glance(path: Path) -> None:
    """Read as many pages as a start has time for. The next backup verifies the rest."""
    with opened(path) as connection:
        alarm = threading.Timer(_GLANCE_SECONDS, connection.interrupt)
        alarm.start()
        try:
            _ask(connection, "quick_check")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_INTERRUPT:
                raise
        finally:
            alarm.cancel()
            alarm.join()


def copy(source: Path, target: Path) -> None:
    """Copy one moment of a database that may be in use, into one file, and verify it."""
    with opened(source) as original:
        copy_from(original, target)


def copy_from(original: sqlite3.Connection, target: Path) -> None:
    with closing(sqlite3.connect(target)) as duplicate:
        original.backup(duplicate)
        duplicate.execute("PRAGMA journal_mode = DELETE")
    verify(target)


def _ask(connection: sqlite3.Connection, check: str) -> None:
    (verdict,) = connection.execute(f"PRAGMA {check}(1)").fetchone()
    if verdict != "ok":
        raise Damaged(verdict.splitlines()[-1])
