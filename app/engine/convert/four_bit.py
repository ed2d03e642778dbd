"""Convert a language model to four bits a weight, which halves its size and doubles its speed."""

import os
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import llama_cpp

from app.core.errors import ModelError
from app.core.files import replacing, scratch_folder
from app.core.watch import Share, Watch
from app.engine.convert import llama
from app.engine.local import ggml

_SHRINKS_TO = 0.585
"""About what is left of an eight-bit file, by which the growing one shows its progress."""


def convert(source: Path, target: Path, watch: Watch) -> None:
    """Write the model in the folder `source` to `target`, which appears whole or not at all."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(target.parent) as scratch, replacing(target) as partial:
        wide = scratch / target.name
        llama.convert(source, wide, Share(watch, 0, 1, 4))
        _quantize(wide, partial, Share(watch, 1, 3, 4))


def _quantize(source: Path, target: Path, watch: Watch) -> None:
    settings = llama_cpp.llama_model_quantize_default_params()
    settings.ftype = llama_cpp.LLAMA_FTYPE_MOSTLY_Q4_K_M
    settings.allow_requantize = True
    expected = int(source.stat().st_size * _SHRINKS_TO)
    # llama.cpp cannot be interrupted here. A cancelled conversion ends with its process.
    work = ThreadPoolExecutor(1).submit(
        llama_cpp.llama_model_quantize, os.fsencode(source), os.fsencode(target), settings
    )
    while not wait([work], 0.25).done:
        watch.progress(min(target.stat().st_size, expected), expected)
    if work.result():
        raise ModelError(f"The model could not be quantized: {ggml.cause()}.")
    watch.progress(expected, expected)
