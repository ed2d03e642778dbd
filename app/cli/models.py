"""List, add and remove models."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from app.core.errors import Invalid
from app.core.paths import command_for, models_folder


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=["list", "add", "remove"], default="list")
    parser.add_argument(
        "model",
        nargs="?",
        help="a name from the list; to add, also a GGUF file or a folder of safetensors",
    )


def run(options: Namespace) -> None:
    from app.cli.progress import Bar
    from app.engine import catalogue
    from app.engine.library import Library

    library = Library(models_folder())
    if options.action == "list":
        best = catalogue.recommended(catalogue.machine_memory())
        rows = {
            offer.name: (offer.gigabytes, "not downloaded") for offer in catalogue.OFFERS.values()
        } | {model.name: (model.gigabytes, "on this machine") for model in library.installed()}
        for name, (gigabytes, where) in rows.items():
            advice = ", recommended" if name == best.name else ""
            print(f"{name:<24}{gigabytes:5.1f} GB  {where}{advice}")
        print(f"\nModels are kept in {library.root}")
    elif not options.model:
        raise Invalid(f"Say which model to {options.action}. {command_for('models')} lists them.")
    elif options.action == "remove":
        library.remove(options.model.lower())
        print(f"Removed {options.model}.")
    else:
        name, path = options.model.lower(), Path(options.model).expanduser()
        with closing(Bar()) as bar:
            if offer := catalogue.OFFERS.get(name):
                library.fetch(offer.model, bar, bar.announce)
                library.fetch_judge(bar, bar.announce)
            elif path.exists():
                name = library.add_own(path, bar)
            else:
                raise Invalid(f"“{options.model}” is neither a name in the list nor a file.")
        print(f"Added. Use it with: mentat --model {name}")
