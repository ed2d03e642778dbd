"""One SQLite database, read and written in transactions."""

import json
import shutil
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeAlias, TypeVar

import sqlalchemy as sa
import sqlmodel

from app.core.errors import NotFound, Remedy, StoreError
from app.store import integrity
from app.store.open_files import OpenFiles
from app.store.tables import Canon, Note, Project, Prose, Record

Db: TypeAlias = sqlmodel.Session
R = TypeVar("R", bound=Record)
_NO_ROOM_BYTES = 2**16
_SET_UP = (
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
    "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
)
_PATIENCE_SECONDS = 2
_REPLACED = (
    "Another program, perhaps a sync client, has replaced or removed mentat's database, so nothing "
    "more can be saved. The Backups page has the way on."
)
_FULL = "The disk is full. You can read and export, and mentat saves again once there is room."


def connect(path: Path) -> sa.Engine:
    """An engine whose transactions are real: sqlite3 on its own opens none for a read or DDL."""
    if not path.exists():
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
        connection.executescript(_SET_UP)

    sa.event.listen(engine, "begin", _begin)
    return engine


def _read_only(path: Path, how: str) -> sa.Engine:
    creator = partial(integrity.connection_to, path, how)
    engine = sa.create_engine(
        "sqlite://", creator=creator, poolclass=sa.NullPool, hide_parameters=True
    )
    sa.event.listen(engine, "begin", _begin)
    return engine


def _begin(connection: sa.Connection) -> None:
    connection.exec_driver_sql(connection.get_execution_options().get("begin", "BEGIN"))


def _is_full(path: Path) -> bool:
    with suppress(OSError):
        return shutil.disk_usage(path.parent).free < _NO_ROOM_BYTES
    return False


def cause_of(error: BaseException | None, path: Path) -> str:
    """Where it has no room for its log's index, SQLite says only "disk I/O error"."""
    return "the disk is full" if _is_full(path) else str(error)


class Store:
    """It can be read with no room on the disk, and after its files were replaced."""

    def __init__(self, path: Path, *, is_served: bool = False) -> None:
        self.path = path
        self.is_replaced = False
        self.rescue: Callable[[sqlite3.Connection], Path] | None = None
        """Keeps what was saved to files that have been replaced, and says where."""
        self._is_served, self._is_rescued = is_served, False
        self._engine = connect(path)
        self._writing_engine = self._engine.execution_options(begin="BEGIN IMMEDIATE")
        self._reading_engine = _read_only(path, integrity.WITHOUT_ROOM)
        self._files: OpenFiles | None = None
        # Writers queue here, where waiting is fair, rather than in SQLite's sleep-and-retry.
        self._one_writer = threading.Lock()
        self._listeners: list[Callable[[], None]] = []
        self._deferred: list[Callable[[Db], object]] = []
        with suppress(sqlite3.OperationalError):
            self._open()

    @property
    def trouble(self) -> str | None:
        """Why nothing can be saved, if that is so."""
        return _REPLACED if self.is_replaced else _FULL if _is_full(self.path) else None

    def on_commit(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    @contextmanager
    def read(self) -> Iterator[Db]:
        """One consistent view. Nothing done in it is kept."""
        if not self.is_replaced and self._files and self._files.have_moved():
            self._look_for_replacement()
        with self._explaining_damage(), Db(self._reading_engine, autoflush=False) as db:
            for change in list(self._deferred):
                change(db)
            yield db

    @contextmanager
    def write(self) -> Iterator[Db]:
        """One transaction, on disk when the block ends and rolled back if it raises."""
        try:
            with (
                self._explaining_damage(),
                self._alone(),
                Db(self._writing_engine, expire_on_commit=False) as db,
            ):
                due = list(self._deferred)
                for change in due:
                    change(db)
                yield db
                db.commit()
                del self._deferred[: len(due)]
        except (sa.exc.OperationalError, sqlite3.OperationalError) as error:
            cause = cause_of(getattr(error, "orig", error), self.path)
            raise StoreError(f"Nothing was saved: {cause} ({self.path}).") from error
        self._tell_listeners()

    def defer(self, change: Callable[[Db], object]) -> None:
        """For a change that must hold even on a full disk. It may only set fields of records.

        Every reading sees it from now on, and the next transaction stores it.
        """
        if change not in self._deferred:
            self._deferred.append(change)

    def catch_up(self) -> None:
        """Store what was deferred, if that can be done."""
        try:
            with self.write():
                pass
        except StoreError:
            self._tell_listeners()

    def require_in_place(self) -> None:
        """Call before opening the database by its path."""
        with self._one_writer:
            self._require_in_place()

    def rebuild(self) -> None:
        """Write the file anew and empty its log, so that neither holds anything deleted."""
        try:
            with self._alone(), closing(self._engine.raw_connection()) as connection:
                cursor = connection.cursor()
                cursor.execute("VACUUM")
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                [(is_busy, *_)] = cursor.fetchall()
        except sqlite3.Error as error:
            raise StoreError(f"{self.path} could not be rewritten: {error}.") from error
        if is_busy:
            raise StoreError(f"Another program is reading {self.path}.")

    def close(self) -> None:
        with suppress(StoreError):
            self.require_in_place()
        if self._deferred:
            self.catch_up()
        self._engine.dispose()
        files, self._files = self._files, None
        if files and self.is_replaced:
            files.abandon(is_rescued=self._is_rescued)
        elif files:
            files.close()

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """The only writer, to files that are in their place both before and after."""
        with self._one_writer:
            self._require_in_place()
            files = self._files or self._open()
            try:
                yield
            finally:
                if files.have_moved():
                    self._notice(overwritten=False)
                elif files.has_lost_writes():
                    self._notice(overwritten=True)
                else:
                    files.settle()
            if self.is_replaced:
                raise StoreError(_REPLACED)

    @contextmanager
    def _explaining_damage(self) -> Iterator[None]:
        """Files that are overwritten under a query look damaged to it."""
        try:
            yield
        except (sa.exc.DatabaseError, sqlite3.DatabaseError) as error:
            self._look_for_replacement()
            if self.is_replaced:
                raise StoreError(_REPLACED) from error
            if integrity.is_damage(cause := getattr(error, "orig", error)):
                raise StoreError(integrity.advice(cause, self.path)) from error
            raise

    def _look_for_replacement(self) -> None:
        # Whoever holds the lock will notice. That may be this thread, so the wait has an end.
        if self._one_writer.acquire(timeout=_PATIENCE_SECONDS):
            try:
                with suppress(StoreError):
                    self._require_in_place()
            finally:
                self._one_writer.release()

    def _open(self) -> OpenFiles:
        """For writing, which needs room. A reading that began without any holds it up a moment."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            connection = integrity.connection_to(self.path)
            try:
                connection.executescript(f"{_SET_UP} BEGIN IMMEDIATE; ROLLBACK;")
                break
            except sqlite3.Error as error:
                connection.close()
                is_held_up = error.sqlite_errorname.startswith("SQLITE_READONLY")
                if not is_held_up or time.monotonic() > deadline:
                    raise
                time.sleep(0.02)
        self._files = OpenFiles(self.path, connection, recorded=self._is_served)
        self._reading_engine = self._engine
        return self._files

    def _require_in_place(self) -> None:
        if self._files and not self.is_replaced:
            has_moved = self._files.have_moved()
            if has_moved or self._files.were_overwritten():
                self._notice(overwritten=not has_moved)
        if self.is_replaced:
            raise StoreError(_REPLACED)

    def _notice(self, *, overwritten: bool) -> None:
        """Files that were moved away are still open, with all that was ever acknowledged."""
        if self.is_replaced or not self._files:
            return
        self._files.freeze()
        readable = self.path
        if self.rescue and not overwritten:
            with suppress(StoreError):
                readable, self._is_rescued = self.rescue(self._files.connection), True
        self._reading_engine = _read_only(readable, "immutable=1")
        self.is_replaced = True

    def _tell_listeners(self) -> None:
        for listener in self._listeners:
            listener()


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
