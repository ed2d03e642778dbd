"""A cache of a model's answers, each under a hash of its question."""

import hashlib
import json
import logging
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from app.core.paths import private_folder

Question = TypeVar("Question", bound=str | tuple[str, str])
Result = TypeVar("Result")

MOST = 400_000
"""Answers kept, enough for every pass over several novels: about 400 MB if all are sentence
vectors. The longest unused go first."""

_SCHEMA = """
PRAGMA synchronous = OFF;
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS answer (key BLOB PRIMARY KEY, value BLOB, seal BLOB, used REAL);
CREATE INDEX IF NOT EXISTS answer_used ON answer (used);
"""
_CLEAR = "DELETE FROM answer; VACUUM; PRAGMA wal_checkpoint(TRUNCATE);"

log = logging.getLogger(__name__)


def digest(*parts: object) -> bytes:
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=16).digest()


def _seal(key: bytes, value: object) -> bytes:
    """SQLite does not notice damage inside a value."""
    return hashlib.blake2b(key + value, digest_size=8).digest() if type(value) is bytes else b"-"


class Memory:
    """Only ever a saving: a damaged file is begun again, and an unusable one is done without."""

    def __init__(self, folder: Path | None, most: int = MOST) -> None:
        self._path = folder / "judge.sqlite" if folder else None
        self._most, self._uncounted = most, 0
        self._lock = threading.Lock()
        self._open: sqlite3.Connection | None = None

    def answers(
        self,
        asker: str,
        questions: Sequence[Question],
        work_out: Callable[[list[Question]], Iterable[bytes]],
    ) -> list[bytes]:
        """An answer to each question. `work_out` gets the new ones, each once.

        Whatever it has yielded is kept even if it then fails or is cancelled.
        """
        keys = {question: digest(asker, question) for question in questions}
        known = self._use(lambda db: _read(db, keys.values()))
        new = [question for question, key in keys.items() if key not in known]
        try:
            for question, answer in zip(new, work_out(new) if new else (), strict=True):
                known[keys[question]] = answer
        finally:
            self._use(lambda db: self._write(db, known, [keys[question] for question in new]))
        return [known[keys[question]] for question in questions]

    def clear(self) -> None:
        self._use(lambda db: db.executescript(_CLEAR))

    def close(self) -> None:
        with self._lock:
            self._close()

    def _write(self, db: sqlite3.Connection, known: dict[bytes, bytes], new: list[bytes]) -> None:
        now = time.time()
        db.executemany("UPDATE answer SET used = ? WHERE key = ?", [(now, key) for key in known])
        rows = [(key, known[key], _seal(key, known[key]), now) for key in new if key in known]
        db.executemany("REPLACE INTO answer VALUES (?, ?, ?, ?)", rows)
        self._uncounted += len(rows)
        # Counting takes as long as a verdict does.
        if self._uncounted > self._most // 1000:
            self._uncounted = 0
            db.execute(
                "DELETE FROM answer WHERE rowid IN (SELECT rowid FROM answer ORDER BY used"
                " LIMIT max(0, (SELECT count(*) FROM answer) - ?))",
                [self._most],
            )

    def _use(self, action: Callable[[sqlite3.Connection], Result]) -> Result:
        with self._lock:
            for recover in (self._begin_again, self._do_without):
                try:
                    with self._connection() as db:
                        return action(db)
                except (sqlite3.Error, OSError) as error:
                    log.warning("The memory of verdicts in %s failed: %s", self._path, error)
                    self._close()
                    recover()
            with self._connection() as db:
                return action(db)

    def _connection(self) -> sqlite3.Connection:
        if self._open is None:
            if self._path:
                private_folder(self._path.parent)
            self._open = sqlite3.connect(self._path or ":memory:", check_same_thread=False)
            self._open.executescript(_SCHEMA)
        return self._open

    def _begin_again(self) -> None:
        try:
            for suffix in ("", "-wal", "-shm") if self._path else ():
                Path(f"{self._path}{suffix}").unlink(missing_ok=True)
        except OSError:
            self._do_without()

    def _do_without(self) -> None:
        self._path = None

    def _close(self) -> None:
        if self._open:
            self._open.close()
        self._open = None


def _read(db: sqlite3.Connection, keys: Iterable[bytes]) -> dict[bytes, bytes]:
    return {
        key: value
        for key in keys
        for value, seal in db.execute("SELECT value, seal FROM answer WHERE key = ?", [key])
        if seal == _seal(key, value)
    }
