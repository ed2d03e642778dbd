"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from app.core.errors import Invalid
from app.core.paths import default_data_folder, expanded


def folder(text: str) -> Path:
    try:
        return expanded(text).absolute()
    except Invalid as error:
        raise ArgumentTypeError(str(error)) from error


def add_data(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        type=folder,
        default=default_data_folder(),
        metavar="DIR",
        help="the data folder (default: %(default)s)",
    )


def add_model(parser: ArgumentParser) -> None:
    model = parser.add_mutually_exclusive_group()
    model.add_argument("--model", metavar="starter|NAME|FILE.gguf", help="the model for this run")
    model.add_argument(
        "--model-url",
        dest="model",
        type=lambda url: url if "://" in url else f"http://{url}",
        metavar="URL",
        help="use a llama-server, or another OpenAI-compatible server",
    )
