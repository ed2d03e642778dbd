"""Write out the manuscript, or the whole project as a folder of Markdown."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import get_args

from app.cli import options as shared
from app.core.errors import Invalid, StoreError
from app.core.files import replacing, scratch_folder
from app.core.words import ExportFormat

_BY_SUFFIX: dict[str, ExportFormat] = {
    ".md": "md",
    ".markdown": "md",
    ".txt": "md",
    ".docx": "docx",
    ".epub": "epub",
    ".zip": "project",
}


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("project", nargs="?", metavar="TITLE|ID", help="default: the only one")
    parser.add_argument(
        "--format", choices=get_args(ExportFormat), help="default: by the ending of --output, or md"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=lambda text: text if text == "-" else shared.folder(text),
        metavar="PATH",
        help="a file, a new folder for a project, or - to print (default: named after the project)",
    )
    parser.add_argument("--author", default="", metavar="NAME", help="for docx and EPUB")
    parser.add_argument("--language", default="en", metavar="CODE", help="for docx and EPUB")
    parser.add_argument(
        "--no-scene-titles",
        dest="scene_titles",
        action="store_false",
        help="in docx and EPUB, leave out the titles of scenes inside a chapter",
    )
    parser.add_argument(
        "--comments", action="store_true", help="in docx, carry the margin's comments"
    )
    parser.add_argument("--force", action="store_true", help="replace a file that exists")
    shared.add_data(parser)


def run(options: Namespace) -> None:
    from app.cli.projects import named, open_store
    from app.exchange import load_export, project, writing
    from app.exchange.naming import file_name
    from app.store.folder import require_database

    require_database(options.data)
    with open_store(options.data) as store, store.read() as db:
        portable = load_export.pack(
            db,
            named(db, options.project),
            options.author,
            options.language,
            scene_titles=options.scene_titles,
        )
    target = options.output
    suffix = target.suffix.lower() if isinstance(target, Path) else ""
    if not options.format and suffix not in (*_BY_SUFFIX, ""):
        raise Invalid(
            f"mentat does not write {suffix} files. End the name with .md, .docx, .epub or .zip, "
            "or say which with --format."
        )
    format = options.format or _BY_SUFFIX.get(suffix, "md")
    try:
        if target == "-":
            sys.stdout.buffer.write(writing.write(portable, format, comments=options.comments).data)
            return
        if format == "project" and suffix != ".zip":
            target = target or Path(file_name(portable.title))
            _write_folder(target, project.files(portable))
        else:
            written = writing.write(portable, format, comments=options.comments)
            target = target or Path(written.name)
            _write_file(target, written.data, force=options.force)
    except OSError as error:
        raise StoreError(f"{target} cannot be written: {error.strerror}.") from error
    print(f"Wrote {target}")


def _write_file(target: Path, data: bytes, *, force: bool) -> None:
    if target.exists() and not force:
        raise Invalid(f"{target} exists. Name another with --output, or pass --force.")
    with replacing(target) as scratch:
        scratch.write_bytes(data)


def _write_folder(target: Path, files: dict[str, bytes]) -> None:
    """Whole or not at all, and never among older files, which would import back with it."""
    if target.exists() and any(target.iterdir()):
        raise Invalid(f"{target} is not empty. Name a new folder with --output.")
    with scratch_folder(target.parent) as scratch:
        whole = scratch / "project"
        whole.mkdir(mode=0o700)
        for name, data in files.items():
            (whole / name).parent.mkdir(parents=True, exist_ok=True)
            (whole / name).write_bytes(data)
        whole.replace(target)
