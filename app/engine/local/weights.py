"""Load a model's weights, or only its vocabulary."""

import ctypes
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import llama_cpp
import psutil

from app.core.errors import ModelError
from app.core.watch import Watch
from app.engine.local import ggml
from app.engine.local.memory_fit import Placement

_LOOK_SECONDS = 0.1


def load(
    path: Path, placement: Placement, gpus: Sequence[int], repack: bool, watch: Watch
) -> llama_cpp.llama_model_p:
    """With `repack`, weights are rearranged for this processor, and are no longer a mapped file."""
    params = llama_cpp.llama_model_default_params()
    params.use_extra_bufts = repack
    if repack and not placement.on_gpu:
        # A file that was mapped would stay in memory beside the rearranged copy.
        params.load_mode = llama_cpp.LLAMA_LOAD_MODE_NONE
    # llama.cpp counts the output as one more layer.
    params.n_gpu_layers = placement.on_gpu and placement.on_gpu + 1
    layers = "|".join(map(str, range(placement.experts_on_cpu)))
    pattern = rf"blk\.({layers})\.ffn_\w+_exps".encode()
    overrides = (ggml.Override * 2)(ggml.Override(pattern, ggml.main_memory()))
    if placement.experts_on_cpu:
        params.tensor_buft_overrides = ctypes.addressof(overrides)

    tensors_read = 0

    def count(*_: object) -> bool:
        nonlocal tensors_read
        tensors_read += 1
        return True

    params.progress_callback = llama_cpp.llama_progress_callback(count)
    chosen = gpus if placement.gpu is None else [gpus[placement.gpu]]
    loading = ThreadPoolExecutor(1).submit(_load, path, params, chosen if placement.on_gpu else [])
    # llama.cpp maps the whole file before it reports anything, which is slow on a slow disk.
    process, seen = psutil.Process(), None
    while not wait([loading], _LOOK_SECONDS).done:
        if seen != (seen := (tensors_read, process.memory_info().rss)):
            watch.poll()
    return loading.result()


def architecture(model: llama_cpp.llama_model_p) -> str:
    name = ctypes.create_string_buffer(64)
    llama_cpp.llama_model_meta_val_str(model, b"general.architecture", name, len(name))
    return name.value.decode(errors="replace")


def load_vocabulary(path: Path) -> llama_cpp.llama_model_p:
    params = llama_cpp.llama_model_default_params()
    params.vocab_only = True
    return _load(path, params, [])


def _load(
    path: Path, params: llama_cpp.llama_model_params, gpus: Sequence[int]
) -> llama_cpp.llama_model_p:
    devices = (ctypes.c_void_p * (len(gpus) + 1))(*gpus)
    params.devices = ctypes.addressof(devices)  # type: ignore[assignment]
    # Prompts are tokenized in pieces, and SentencePiece would put a space before each.
    settings = (llama_cpp.llama_model_kv_override * 2)()
    settings[0].tag = llama_cpp.LLAMA_KV_OVERRIDE_TYPE_BOOL
    settings[0].key = b"tokenizer.ggml.add_space_prefix"
    params.kv_overrides = settings
    if not (model := llama_cpp.llama_model_load_from_file(os.fsencode(path), params)):
        raise ModelError(f"{path.name} could not be loaded: {ggml.cause()}.")
    return llama_cpp.llama_model_p(model)
