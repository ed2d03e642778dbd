"""Check memory, models, acceleration, the database and remote access, and give each fix."""

from argparse import ArgumentParser, Namespace
from contextlib import closing

from app.cli import options as shared
from app.cli.doctor.diagnosis import Diagnosis, Level
from app.core.errors import MentatError
from app.core.paths import models_folder
from app.core.text import counted

_MARGIN = 21


def declare(parser: ArgumentParser) -> None:
    shared.add_data(parser)
    shared.add_model(parser)


def run(options: Namespace) -> None:
    from app.cli.doctor import acceleration, data, models
    from app.engine.library import Library
    from app.engine.process import ModelProcess

    library, faults = Library(models_folder()), 0
    chosen = options.model or data.saved_model(options.data)
    with closing(ModelProcess("llama.cpp", "app.engine.local.probe:Probe")) as probe:
        checks = {
            "Memory": models.memory(chosen, library, probe),
            "Models": models.model(chosen, library, probe),
            "Speech": models.speech(library),
            "Acceleration": acceleration.check(probe),
            "Database": data.database(options.data),
            "Backups": data.copies(options.data),
            "Remote access": data.remote_access(options.data),
        }
        for topic, remarks in checks.items():
            for remark in remarks:
                _say(topic, remark)
                faults += remark.level == Level.FIX
    if faults:
        raise MentatError(f"{counted(faults, 'thing needs', 'things need')} fixing.")


def _say(topic: str, remark: Diagnosis) -> None:
    print(f"{remark.level:<6}{topic}".ljust(_MARGIN) + remark.state, flush=True)
    if remark.remedy:
        print(" " * _MARGIN + remark.remedy, flush=True)
