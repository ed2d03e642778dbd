"""The models that a benchmark of quality runs on."""

import argparse
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from app.core.paths import models_folder
from app.core.watch import Watch
from app.engine import catalogue
from app.engine.abilities import Message
from app.engine.choice import understand
from app.engine.library import Library
from app.jobs.model_loader import JudgeChoice, Loader
from app.moves.asking import likeliest


def parser(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--model", default=catalogue.STARTER, help="a name, a GGUF file or a URL")
    parser.add_argument("--judge", choices=get_args(JudgeChoice), default="auto")
    parser.add_argument("--show", action="store_true", help="print each case, or each mistake")
    parser.add_argument("--data", type=Path, help="remember verdicts there, which spoils timings")
    return parser


def says_yes(question, models):
    """The model asked plainly: one message, and no examples."""
    asked = [Message("user", f"{question} Say yes or no.")]
    return likeliest(asked, ("Yes", "No"), models.writer, Watch()) == 0


@contextmanager
def loaded(options):
    library = Library(models_folder())
    choice = understand(options.model, library)
    with TemporaryDirectory() as new:
        loader = Loader(library, options.data or Path(new), options.judge)
        loader.fetch(choice, Watch(), print)
        with closing(loader.load(choice, Watch(), lambda step: None)) as loaded:
            report = loaded.report or loader.calibrate(loaded.models, Watch())
            yield loader.examined(loaded, report).models
