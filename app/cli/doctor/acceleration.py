"""Whether llama.cpp runs, and uses what this machine has."""

import platform
import shlex
import sys
from collections.abc import Iterator
from importlib.metadata import requires
from pathlib import Path

from app import bootstrap
from app.cli.doctor.diagnosis import Diagnosis, Level
from app.core.errors import ModelError
from app.core.watch import Watch
from app.engine.local.memory_fit import GIB
from app.engine.process import ModelProcess

_TOOLKITS = {
    "metal": "Apple's command line tools",
    "cuda": "the CUDA toolkit",
    "rocm": "ROCm",
    "vulkan": "the Vulkan SDK",
    "cpu": "a C++ compiler",
}
_CPU_INFO = Path("/proc/cpuinfo")


def check(probe: ModelProcess) -> Iterator[Diagnosis]:
    devices = bootstrap.devices()
    try:
        gpus: list[int] = probe.call("gpus", watch=Watch())
        instructions: list[str] = probe.call("instructions", watch=Watch())
    except ModelError as error:
        yield Diagnosis(Level.FIX, str(error), _rebuild(bootstrap.backend()))
        return
    if gpus:
        yield Diagnosis(Level.OK, f"llama.cpp has a GPU, with {sum(gpus) / GIB:.0f} GB free.")
    elif _is_translated():
        state = "This Python is built for Intel, so llama.cpp cannot use Apple Silicon."
        yield Diagnosis(Level.FIX, state, "Install an arm64 Python, and install mentat with it.")
    elif devices:
        state = "This machine has a GPU that llama.cpp does not use."
        yield Diagnosis(Level.NOTE, state, _rebuild(devices[0]))
    elif "AVX2" not in instructions and _has_avx2():
        state = "llama.cpp was built without AVX2, which this processor has, and is slow."
        yield Diagnosis(Level.FIX, state, _rebuild("cpu"))
    else:
        used = [name for name in ("AVX2", "AVX512", "NEON") if name in instructions]
        way = f", with {' and '.join(used)}" if used else ""
        yield Diagnosis(Level.OK, f"No GPU was found. llama.cpp runs on the processor{way}.")


def _is_translated() -> bool:
    """Under Rosetta only the kernel's own version gives the chip away."""
    return platform.machine() == "x86_64" and "RELEASE_ARM64" in platform.version()


def _has_avx2() -> bool:
    return _CPU_INFO.exists() and "avx2" in _CPU_INFO.read_text().split()


def _rebuild(backend: str) -> str:
    if bootstrap.PINS.exists():
        built = shlex.join(map(str, (bootstrap.VENV, bootstrap.build_folder(backend))))
        command = f"rm -rf {built} && MENTAT_BACKEND={backend} ./run"
    else:
        command = (
            f"CMAKE_ARGS={shlex.quote(' '.join(bootstrap.BACKEND_FLAGS[backend]))} "
            f"{shlex.quote(sys.executable)} -m pip install --force-reinstall --no-deps "
            f"--no-cache-dir {_engine_requirement()}"
        )
    return f"Install {_TOOLKITS[backend]}, then run `{command}`."


def _engine_requirement() -> str:
    return next(one for one in requires("mentat") or () if one.startswith(bootstrap.ENGINE))
