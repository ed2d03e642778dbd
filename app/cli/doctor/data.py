"""Whether the data folder is sound, backed up, and reachable as it was set up to be."""

import shutil
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from app.cli.doctor.diagnosis import Diagnosis, Level
from app.core.errors import MentatError
from app.core.paths import command_for
from app.core.settings import Settings
from app.remote.checking import check
from app.remote.device_registry import DeviceRegistry
from app.store import backups, integrity, inventory
from app.store.folder import DATABASE, admit

_SPARE_BYTES = 200_000_000


def saved_model(data: Path) -> str | None:
    try:
        return Settings(data).now.model
    except MentatError:  # The check of the backups says why.
        return None


def database(data: Path) -> Iterator[Diagnosis]:
    try:
        found = admit(data, integrity.verify)
    except MentatError as error:
        yield Diagnosis(Level.FIX, str(error))
        return
    if not found:
        yield Diagnosis(Level.OK, f"There is none yet. mentat will make one in {data}.")
        return
    yield Diagnosis(Level.OK, f"{data / DATABASE} is whole: {inventory.summary(data)}.")
    # A backup needs as much again.
    if (free := shutil.disk_usage(data).free) < _SPARE_BYTES + (data / DATABASE).stat().st_size:
        state = f"Its disk has only {free / 1e6:,.0f} MB free."
        yield Diagnosis(Level.FIX, state, "Make room, or saves and backups will fail.")


def copies(data: Path) -> Iterator[Diagnosis]:
    try:
        other = Settings(data).now.backup_folder
    except MentatError as error:
        yield Diagnosis(Level.FIX, str(error))
        return
    newest = backups.newest_in(data / backups.FOLDER)
    if other and not backups.mirrors_in(other):
        state = f"They are to be copied to {other}, which is not there."
        yield Diagnosis(Level.FIX, state, "Plug the disk in, or name another on the Backups page.")
    elif newest is None:
        yield Diagnosis(Level.NOTE, "There is none yet.", "mentat makes one when it starts.")
    elif other:
        yield Diagnosis(Level.OK, f"The latest is of {_when(newest)}. They are copied to {other}.")
    else:
        state = f"The latest is of {_when(newest)}, on the same disk as the database."
        remedy = (
            f"Name a folder on another on the Backups page, or run {command_for('backup', data)}."
        )
        yield Diagnosis(Level.NOTE, state, remedy)


def _when(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


def remote_access(data: Path) -> Iterator[Diagnosis]:
    registry = DeviceRegistry(data)
    try:
        if registry.read().route:
            address = check(registry, lambda _: None).address
            yield Diagnosis(Level.OK, f"Paired devices can reach mentat at {address}")
        else:
            yield Diagnosis(Level.OK, f"It is off. {command_for('remote', data)} sets it up.")
    except MentatError as error:
        yield Diagnosis(Level.FIX, str(error))
