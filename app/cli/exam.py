"""Score a model on each move, beside the same model asked plainly."""

from argparse import ArgumentParser, Namespace
from contextlib import closing

from app.cli import options as shared
from app.core.paths import models_folder, private_folder


def declare(parser: ArgumentParser) -> None:
    shared.add_data(parser)
    shared.add_model(parser)
    parser.add_argument("--json", action="store_true", help="print the report as JSON")


def run(options: Namespace) -> None:
    from app.cli.progress import Bar
    from app.core.settings import Settings
    from app.engine import catalogue
    from app.engine.choice import understand
    from app.engine.library import Library
    from app.jobs import examining
    from app.jobs.model_loader import Loader
    from app.jobs.scheduler import Priority, Scheduler

    library = Library(models_folder())
    chosen = options.model or Settings(private_folder(options.data)).now.model
    choice = understand(chosen or catalogue.STARTER, library)
    loader = Loader(library, options.data, caches=False)
    with closing(Bar()) as bar:
        loader.fetch(choice, bar, bar.announce)
        with closing(loader.load(choice, bar, bar.announce)) as loaded:
            bar.announce(f"Examining {loaded.name}")
            claim = Scheduler().claim(Priority.NOW)
            report = examining.sit(loader, loaded.models.writer, bar, claim)
    if options.json:
        print(report.model_dump_json(indent=2))
        return
    width = max(len(row.measured) for row in report.rows)
    print(f"{'':<13}{'':<{width}}{'cases':>7}{'mentat':>16}{'asked plainly':>16}")
    for row in report.rows:
        ours, plain = _mark(row.score, row.seconds), _mark(row.plain_score, row.plain_seconds)
        print(f"{row.move:<13}{row.measured:<{width}}{row.cases:>7}{ours:>16}{plain:>16}")
    print("", *report.remarks, sep="\n")


def _mark(score: float, seconds: float) -> str:
    return f"{score:.0%} {seconds:5.1f} s"
