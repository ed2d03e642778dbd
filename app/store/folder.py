"""Opening a data folder, and refusing one that cannot be trusted with more work."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from app.core.errors import Invalid, StoreError
from app.core.files import sweep_scratch
from app.core.lock import InUse, alone
from app.core.paths import command_for
from app.core.settings import Settings
from app.store import backups, cards, integrity, open_files
from app.store.backups import Backups
from app.store.database import Store, cause_of
from app.store.migrate import Newer, format_of, migrate

DATABASE = "mentat.sqlite3"


@dataclass(frozen=True)
class Folder:
    settings: Settings
    backups: Backups
    store: Store


def require_database(data: Path) -> None:
    """For a command that only reads, and must not start a folder at a mistyped path."""
    if not (data / DATABASE).exists():
        raise Invalid(f"{data} is not one of mentat's data folders.")


def admit(data: Path, check: Callable[[Path], None] = integrity.glance) -> str | None:
    """The database's format, or None in a new folder. A refusal gives the way out."""
    database, restore = data / DATABASE, command_for("restore", data)
    if open_files.has_anothers_log(database):
        raise StoreError(
            f"{database} was replaced while mentat had it open, and the log beside it belongs to "
            f"the file before. Nothing was changed. {restore} lists the backups. To go on with the "
            f"new file instead, move {database}-wal elsewhere."
        )
    try:
        if found := format_of(database):
            check(database)
    except Newer as error:
        raise StoreError(
            f"{error} Nothing was changed. Update mentat, "
            f"or go back to the backup from before the upgrade with {restore}."
        ) from error
    except integrity.Damaged as error:
        raise StoreError(
            f"{database} is damaged ({error}). Nothing was changed. "
            f"{restore} lists the backups that can replace it."
        ) from error
    except sqlite3.Error as error:
        cause = cause_of(error, database)
        raise StoreError(f"{database} cannot be opened: {cause}. Nothing was changed.") from error
    # Otherwise backups of an empty database would, in time, push the real ones out.
    if not found and backups.every(data / backups.FOLDER):
        raise StoreError(
            f"{database} is missing or empty, though it has backups. {restore} lists them. "
            f"To start afresh instead, move {data / backups.FOLDER} elsewhere."
        )
    return found


@contextmanager
def open_folder(data: Path, *, beside_a_server: bool = False) -> Iterator[Folder]:
    """SQLite lets a command and a server take turns, so a command is alone only to migrate."""

    def refuse() -> None:
        raise StoreError(f"An older mentat is using {data}. Stop it, and try again.")

    with ExitStack() as lock:
        is_alone = True
        try:
            lock.enter_context(alone(data))
        except InUse:
            if not beside_a_server:
                raise
            is_alone = False
        was_cut_short = is_alone and (data / open_files.RECORD).exists()
        is_used = admit(data, integrity.verify if was_cut_short else integrity.glance)
        settings, database = Settings(data), data / DATABASE
        copies = Backups(database, settings)
        migrate(database, copies.before_migration if is_alone else refuse)
        if beside_a_server:
            lock.close()
        else:
            sweep_scratch(data)
        with closing(Store(database, is_served=not beside_a_server)) as store:
            store.rescue, copies.require_in_place = copies.rescue, store.require_in_place
            # A database that has been used has them, and can be read with the disk full.
            with suppress(StoreError) if is_used else nullcontext(), store.write() as db:
                cards.copy_templates(db)
            yield Folder(settings, copies, store)
