"""What llama.cpp makes of this machine and of a model's file, without loading any weights."""

import re
from pathlib import Path

import llama_cpp

from app.core.watch import Watch
from app.engine.local import ggml, header
from app.engine.local.memory_fit import Needs


class Probe:
    """Runs in a process of its own: a build for another machine may crash as it is imported."""

    def __init__(self, *, watch: Watch) -> None:
        llama_cpp.llama_backend_init()

    def gpus(self, *, watch: Watch) -> list[int]:
        """The free memory of each."""
        return list(ggml.gpus().values())

    def instructions(self, *, watch: Watch) -> list[str]:
        """What it was built to use, such as AVX2."""
        return re.findall(r"(\w+) = 1", llama_cpp.llama_print_system_info().decode())

    def needs(self, path: Path, *, watch: Watch) -> Needs:
        return header.inspect(path)[1]
