"""Whether the chosen model is here, whole, and small enough for this machine."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from app.cli.doctor.diagnosis import Diagnosis, Level
from app.core.errors import MentatError
from app.core.paths import command_for
from app.core.watch import Watch
from app.engine import catalogue
from app.engine.choice import Choice, understand
from app.engine.library import Library
from app.engine.local.memory_fit import FOR_THE_REST, GIB, Needs
from app.engine.process import ModelProcess
from app.engine.servers import model_wanted, models_at
from app.speech.catalogue import STOCK

_CHOOSE = "Choose another on the Models page."


def memory(chosen: str | None, library: Library, probe: ModelProcess) -> Iterator[Diagnosis]:
    total, free = catalogue.machine_memory(), psutil.virtual_memory().available / GIB
    best, wanted = catalogue.recommended(total), 0.0
    with suppress(MentatError):  # The checks of the model and of llama.cpp say why.
        wanted = _gigabytes_wanted(understand(chosen, library), library, probe) if chosen else 0
    if wanted > total:
        state = f"{total} GB, and the chosen model wants {wanted:.0f} GB."
        yield Diagnosis(Level.FIX, state, f"Choose {best.title} on the Models page.")
    elif free < 1:
        state = f"{total} GB, of which only {free:.1f} GB is free."
        yield Diagnosis(Level.NOTE, state, "Close other programs, or replies will be slow.")
    else:
        state = f"{total} GB, with {free:.0f} GB free. The best model that fits is {best.title}."
        yield Diagnosis(Level.OK, state)


def _gigabytes_wanted(choice: Choice, library: Library, probe: ModelProcess) -> float:
    """Of main memory, once the GPUs have taken what they can."""
    if choice.kind == "server":
        return 0
    gpus: list[int] = probe.call("gpus", watch=Watch())
    if offer := catalogue.OFFERS.get(choice.value):
        return offer.memory - sum(gpus) / GIB
    return (_needs(choice, library, probe).weights + FOR_THE_REST - sum(gpus)) / GIB


def model(chosen: str | None, library: Library, probe: ModelProcess) -> Iterator[Diagnosis]:
    if not chosen:
        best = catalogue.recommended(catalogue.machine_memory())
        yield Diagnosis(
            Level.NOTE, "None is chosen yet.", f"Start mentat, and choose {best.title}."
        )
        return
    try:
        choice = understand(chosen, library)
    except MentatError as error:
        yield Diagnosis(Level.FIX, str(error), f"Put the file back, or add it again. {_CHOOSE}")
        return
    yield _server(choice) if choice.kind == "server" else _local(choice, library, probe)


def _server(choice: Choice) -> Diagnosis:
    try:
        listing = models_at(choice.value)
        served = listing.pick(model_wanted(choice.value))
    except MentatError as error:
        remedy = "Start the server, and check MENTAT_MODEL_NAME and MENTAT_MODEL_KEY."
        return Diagnosis(Level.FIX, str(error), remedy)
    return Diagnosis(Level.OK, f"{listing.server} answers, with {served.name}.")


def _local(choice: Choice, library: Library, probe: ModelProcess) -> Diagnosis:
    add = command_for(f"models add {choice.value}")
    if choice.kind == "named" and not library.has(choice.value):
        return Diagnosis(Level.FIX, f"{choice.title} is chosen, and not downloaded.", f"Run {add}.")
    try:
        probe.call("gpus", watch=Watch())
    except MentatError:
        return Diagnosis(
            Level.NOTE, f"{choice.title} is here, and cannot be read without llama.cpp."
        )
    try:
        _needs(choice, library, probe)
    except MentatError as error:
        again = f"Run {command_for(f'models remove {choice.value}')}, then {add}."
        return Diagnosis(
            Level.FIX, str(error), again if choice.value in catalogue.OFFERS else _CHOOSE
        )
    return Diagnosis(Level.OK, f"{choice.title} is on this machine, and its file can be read.")


def _needs(choice: Choice, library: Library, probe: ModelProcess) -> Needs:
    path = Path(choice.value) if choice.kind == "file" else library.gguf(choice.value)
    needs: Needs = probe.call("needs", path, watch=Watch())
    return needs


def speech(library: Library) -> Iterator[Diagnosis]:
    if missing := [part.title for part in STOCK if not library.path(part).exists()]:
        state = f"Not downloaded yet: {' and '.join(missing)}."
        yield Diagnosis(Level.NOTE, state, "Run mentat online once, with a model chosen.")
    else:
        yield Diagnosis(Level.OK, "Dictation and reading aloud have their models.")
