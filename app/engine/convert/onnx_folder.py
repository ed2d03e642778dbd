"""A small model from safetensors as a folder of 8-bit ONNX, made without PyTorch.

The folder holds `model.onnx`, its `weights.bin` and `tokenizer.json`. The graph takes one sequence
of tokens.
"""

import json
import os
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from safetensors import SafetensorError, safe_open

from app.core.errors import ModelError
from app.core.watch import Watch
from app.engine.convert.onnx_graph import Floats, Graph

Build: TypeAlias = Callable[[Graph, Mapping[str, Any], str], str]
"""Adds a model to a graph, given its settings and the name of its input. Names its output."""


def write_folder(
    source: Path, target: Path, build: Build, tokenizer: Callable[[Path], str], watch: Watch
) -> None:
    """Make the folder `target`, which appears whole or not at all."""
    # A fixed name, so that what a killed conversion left is cleared by the next.
    scratch = target.with_name(f".{target.name}.partial")
    draft = scratch / "draft"
    shutil.rmtree(scratch, ignore_errors=True)
    try:
        draft.mkdir(parents=True)
        _write_model(source, draft, build, watch)
        (draft / "tokenizer.json").write_text(tokenizer(source), "utf-8")
        for path in draft.iterdir():
            with path.open("rb+") as file:
                os.fsync(file.fileno())
        if target.exists():
            target.rename(scratch / "replaced")
        draft.rename(target)
    except (OSError, ValueError, KeyError, SafetensorError) as error:
        raise ModelError(f"The model in {source} could not be converted: {error}") from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _write_model(source: Path, draft: Path, build: Build, watch: Watch) -> None:
    config = json.loads((source / "config.json").read_bytes())
    with (draft / "weights.bin").open("wb") as data:
        graph = Graph(_Checkpoint(source / "model.safetensors", watch).read, data, "weights.bin")
        logits = build(graph, config, "tokens")
    (draft / "model.onnx").write_bytes(graph.model("tokens", logits).SerializeToString())


class _Checkpoint:
    def __init__(self, path: Path, watch: Watch) -> None:
        self._path = path
        self._watch = watch
        self._read: set[str] = set()

    def read(self, name: str) -> Floats:
        # Opened anew each time, so that the pages of tensors already converted are given back.
        with safe_open(self._path, "np") as file:
            self._read.add(name)
            self._watch.progress(len(self._read), len(file.keys()))
            return np.asarray(file.get_tensor(name), np.float32)
