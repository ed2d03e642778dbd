"""Bring in a manuscript or notes from a file, a folder or a zip."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING, get_args

from app.cli import options as shared
from app.core.text import counted
from app.exchange.choices import Mending, ReadAs

if TYPE_CHECKING:
    from app.exchange.report import ImportReport


_MARKS = {"kept": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("path", type=shared.folder, metavar="PATH")
    parser.add_argument(
        "--project", metavar="TITLE|ID", help="default: the one that PATH made before, or a new one"
    )
    parser.add_argument("--preview", action="store_true", help="show the split, and store nothing")
    parser.add_argument("--as", dest="read_as", choices=get_args(ReadAs), default="auto")
    parser.add_argument(
        "--paragraphs", action="store_true", help="list each paragraph's place, and store nothing"
    )
    for option, metavar, about in (
        ("--mark", "PLACE", "start a chapter at this paragraph"),
        ("--unmark", "PLACE", "read this heading as text"),
        ("--order", "FILE", "read this file of the folder next"),
    ):
        parser.add_argument(option, action="append", default=[], metavar=metavar, help=about)
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    shared.add_data(parser)


def run(options: Namespace) -> None:
    from app.cli.progress import Bar
    from app.cli.projects import named, open_store
    from app.exchange import reading, save_import
    from app.exchange.naming import legible, source_of
    from app.exchange.report import paragraphs

    name = legible(options.path.resolve().name)
    mending = Mending(options.mark, options.unmark, options.order)
    with closing(Bar()) as bar:
        portable = reading.read(options.path, name, bar, options.read_as, mending)
        if options.paragraphs:
            bar.close()
            listed = (one for some in paragraphs(portable).values() for one in some)
            _print(f"{one.place}  {one.starts or '':<8}{one.opening}" for one in listed)
            return
        with (
            open_store(options.data) as store,
            store.read() if options.preview else store.write() as db,
        ):
            project_id = named(db, options.project).id if options.project else None
            if options.preview:
                report = save_import.preview(db, project_id, source_of(name), portable)
            else:
                report = save_import.land(db, project_id, source_of(name), portable, bar)
    if options.json:
        is_unicode = (sys.stdout.encoding or "").lower().startswith("utf")
        print(report.model_dump_json(indent=2, ensure_ascii=not is_unicode))
    else:
        _print(_told(report))


def _print(lines: Iterator[str]) -> None:
    for line in lines:
        # A file's words must not drive the terminal.
        print("".join(char if char.isprintable() else " " for char in line))


def _told(report: "ImportReport") -> Iterator[str]:
    for line in report.outline + report.notes if report.preview else []:
        yield f"{line.status:<10}{line.kind:<8}{line.words:>8,}  {'  ' * line.depth}{line.title}"
    new = report.added_by_kind
    counts = ", ".join(counted(count, kind) for kind, count in new.items())
    words = f" ({report.words:,} words of prose)" if report.words else ""
    verb = "Would add" if report.preview else "Added"
    yield f"{verb} {counts or 'nothing'}{words} to “{report.title}”."
    if report.unchanged:
        yield f"Already there: {report.unchanged:,}."
    if report.has_marks:
        yield "Marks such as _this_ are kept as typed. With --as markdown they are italics."
    yield from (f"Left out: {line}" for line in report.left_out)
    yield from (f"No longer in the file, and kept: {title}" for title in report.missing)
    for difference in report.differences:
        yield f"Differs: {difference.title}"
        for field, pieces in difference.diff.items():
            marked = (_MARKS[change].format(text) for change, text in pieces)
            yield f"  {field}: {''.join(marked)}"
    if report.differences:
        yield "Nothing was overwritten. Choose between the versions on the project's Import page."
