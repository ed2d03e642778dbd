"""Which database a backup belongs to.

A database is known by its first revision, whose record has a random id and is never deleted. So
every format has an identity, and a copy shares it until one of the two is written to.
"""

import sqlite3
from collections.abc import Iterable
from pathlib import Path

from app.store import integrity

_REVISION = "SELECT clock, record_id, created FROM revision"
_CLOCK = "SELECT seq FROM sqlite_sequence WHERE name = 'revision'"
_WORK = "SELECT 1 FROM revision WHERE \"table\" != 'VoiceCard' LIMIT 1"
_UNREADABLE = (integrity.Damaged, sqlite3.Error)


def belonging_to(database: Path, backups: Iterable[Path]) -> set[Path]:
    """Those that are an earlier moment of this database. Any other has work that it lacks."""
    try:
        with integrity.opened(database) as own:
            return {backup for backup in backups if _is_earlier(backup, own)}
    except _UNREADABLE:
        return set()


def holds_work(database: Path) -> bool:
    """False for one that has only what every new database starts with."""
    try:
        with integrity.opened(database) as connection:
            return bool(connection.execute(_WORK).fetchall())
    except _UNREADABLE:
        return False


def _is_earlier(backup: Path, own: sqlite3.Connection) -> bool:
    first = f"{_REVISION} ORDER BY clock LIMIT 1"
    try:
        with integrity.opened(backup) as other:
            if other.execute(first).fetchall() != own.execute(first).fetchall():
                return False
            last = other.execute(f"{_REVISION} ORDER BY clock DESC LIMIT 1").fetchone()
    except _UNREADABLE:
        return False
    if last is None:
        return True
    # If the database has passed that clock and has no such revision, it was deleted for good.
    same_clock = own.execute(f"{_REVISION} WHERE clock = ?", last[:1]).fetchone()
    return same_clock in (last, None) and last[0] <= own.execute(_CLOCK).fetchone()[0]
