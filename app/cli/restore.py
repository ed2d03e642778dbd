"""Go back to a backup, keeping what it replaces. With none named, list them."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from app.cli import options as shared
from app.core.errors import NotFound
from app.core.paths import command_for, expanded


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "backup",
        nargs="?",
        metavar="NAME|FILE|FOLDER",
        help="a name from the list, a file from `mentat backup`, or a folder of backups to list",
    )
    shared.add_data(parser)


def run(options: Namespace) -> None:
    from app.store import backups
    from app.store.folder import DATABASE

    own = options.data / backups.FOLDER
    if not options.backup:
        _list(own, options.data, relative_to=own)
        return
    source = next(
        filter(Path.exists, (expanded(options.backup).absolute(), own / options.backup)), None
    )
    if source is None:
        raise NotFound(
            f"There is no backup at {options.backup}. "
            f"{command_for('restore', options.data)} lists the automatic ones."
        )
    if source.is_dir() and not (source / DATABASE).exists():
        _list(source, options.data)
    else:
        _restore(source, options.data)


def _list(folder: Path, data: Path, relative_to: Path | None = None) -> None:
    from app.store import inventory

    if not (found := inventory.found_in(folder)):
        raise NotFound(
            f"There is no automatic backup in {folder}. Name a file that {command_for('backup')} "
            "wrote, or the folder on another disk that backups were copied to."
        )
    for one in found:
        name = one.path.relative_to(relative_to) if relative_to else one.path
        print(f"{one.made.astimezone():%Y-%m-%d %H:%M}  {name}  ({one.summary})")
    print(f"\nTo go back to one, stop mentat and run {command_for('restore NAME', data)}.")


def _restore(source: Path, data: Path) -> None:
    from app.store import inventory, restoring

    restored = restoring.restore(source, data)
    print(f"Restored {inventory.summary(data)}.")
    if restored.silent:
        print(f"Dictations whose audio was not found: {restored.silent:,}.")
    if restored.replaced:
        undo = command_for(f"restore {shlex.quote(restored.replaced.name)}", data)
        print(f"What was there is kept in {restored.replaced}\nTo go back to it: {undo}")
    else:
        print(f"{command_for('doctor', data)} says what this machine still needs.")
