"""One SQLite database, read and written in transactions."""

import json
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeAlias, TypeVar

import sqlalchemy as sa
import sqlmodel

from app.core.errors import NotFound, Remedy, StoreError
from app.store.tables import Canon, Note, Project, Prose, Record

Db: TypeAlias = sqlmodel.Session
R = TypeVar("R", bound=Record)
_NO_ROOM_BYTES = 2**16


def connect(path: Path) -> sa.Engine:
    """An engine whose transactions are real: sqlite3 on its own opens none for a read or DDL."""
    path.touch(mode=0o600)
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(path)),
        connect_args={"isolation_level": None, "timeout": 30},
        json_serializer=partial(json.dumps, ensure_ascii=False),
        hide_parameters=True,
        max_overflow=-1,
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
        )

    @sa.event.listens_for(engine, "begin")
    def begin(connection: sa.Connection) -> None:
        connection.exec_driver_sql(connection.get_execution_options().get("begin", "BEGIN"))

    return engine


def cause_of(error: BaseException | None, path: Path) -> str:
    """Where it has no room for its log's index, SQLite says only "disk I/O error"."""
    with suppress(OSError):
        if shutil.disk_usage(path.parent).free < _NO_ROOM_BYTES:
            return "the disk is full"
    return str(error)


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._engine = connect(path)
        self._writing_engine = self._engine.execution_options(begin="BEGIN IMMEDIATE")
        # Writers queue here, where waiting is fair, rather than in SQLite's sleep-and-retry.
        self._one_writer = threading.Lock()
        self._listeners: list[Callable[[], None]] = []

    def on_commit(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    @contextmanager
    def read(self) -> Iterator[Db]:
        """One consistent view. Nothing done in it is kept."""
        with Db(self._engine, autoflush=False) as db:
            yield db

    @contextmanager
    def write(self) -> Iterator[Db]:
        """One transaction, on disk when the block ends and rolled back if it raises."""
        try:
            with self._one_writer, Db(self._writing_engine, expire_on_commit=False) as db:
                yield db
                db.commit()
        except sa.exc.OperationalError as error:
            raise StoreError(
                f"Nothing was saved: {cause_of(error.orig, self.path)} ({self.path})."
            ) from error
        for listener in self._listeners:
            listener()

    def rebuild(self) -> None:
        """Write the file anew and empty its log, so that neither holds anything deleted."""
        try:
            with self._one_writer, closing(self._engine.raw_connection()) as connection:
                cursor = connection.cursor()
                cursor.execute("VACUUM")
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                [(is_busy, *_)] = cursor.fetchall()
        except sqlite3.Error as error:
            raise StoreError(f"{self.path} could not be rewritten: {error}.") from error
        if is_busy:
            raise StoreError(f"Another program is reading {self.path}.")

    def close(self) -> None:
        self._engine.dispose()


def find(db: Db, table: type[R], record_id: str) -> R:
    """The record with this id, in the trash or not."""
    record = db.get(table, record_id) if record_id.isascii() else None
    if record is None:
        raise NotFound(f"There is no such {table.noun}.")
    return record


def get(db: Db, table: type[R], record_id: str) -> R:
    record = find(db, table, record_id)
    if isinstance(record, Canon) and record.removed:
        can_come_back = isinstance(record, Note | Project | Prose)
        remedy = Remedy("restore", table.noun, record.id) if can_come_back else None
        raise NotFound(f"That {table.noun} is in the trash.", remedy)
    return record


def add(db: Db, record: R) -> R:
    db.add(record)
    db.flush()
    return record
