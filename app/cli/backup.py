"""Write everything, audio too, into one file. Works while mentat is running."""

from argparse import ArgumentParser, Namespace
from datetime import datetime
from pathlib import Path

from app.cli import options as shared
from app.core.errors import Invalid
from app.core.paths import command_for


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "target",
        nargs="?",
        type=shared.folder,
        default=".",
        metavar="FOLDER|FILE.zip",
        help="default: the current folder",
    )
    shared.add_data(parser)


def run(options: Namespace) -> None:
    from app.store import archive

    target: Path = options.target
    if target.is_dir():
        target /= f"mentat-{datetime.now():%Y-%m-%d-%H%M%S}.zip"
    elif target.suffix.lower() != ".zip":
        raise Invalid(f"There is no folder at {target}. Name one, or a file that ends in .zip.")
    for name in archive.pack(options.data, target):
        print(f"{options.data / name} is damaged, and was left out.")
    print(f"Wrote and verified {target} ({target.stat().st_size / 1e6:,.1f} MB).")
    print(f"It is not encrypted. {command_for('restore FILE')} brings it back, on any machine.")
