"""Convert a classifier of pairs from safetensors to 8-bit ONNX, without PyTorch.

The folder that results holds `model.onnx`, its `weights.bin` and `tokenizer.json`. The graph takes
one sequence of tokens and gives the logits of entailment, neutral and contradiction, or one score.
"""

import json
import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from app.core.errors import ModelError
from app.core.watch import Watch
from app.engine.convert import onnx_bart, onnx_bert, onnx_deberta
from app.engine.convert.onnx_graph import Floats, Graph

_FAMILIES = {"deberta-v2": onnx_deberta, "bart": onnx_bart, "bert": onnx_bert}
_LABELS = ("entailment", "neutral", "contradiction")


def convert(source: Path, target: Path, watch: Watch) -> None:
    """Make the folder `target`, which appears whole or not at all."""
    # A fixed name, so that what a killed conversion left is cleared by the next.
    scratch = target.with_name(f".{target.name}.partial")
    draft = scratch / "draft"
    shutil.rmtree(scratch, ignore_errors=True)
    try:
        draft.mkdir(parents=True)
        _write(source, draft, watch)
        if target.exists():
            target.rename(scratch / "replaced")
        draft.rename(target)
    except (OSError, ValueError, KeyError, SafetensorError) as error:
        raise ModelError(f"The model in {source} could not be converted: {error}") from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _write(source: Path, draft: Path, watch: Watch) -> None:
    config = json.loads((source / "config.json").read_bytes())
    family = _FAMILIES.get(config.get("model_type"))
    if family is None or any(config.get(key) != value for key, value in family.SETTINGS.items()):
        raise ValueError("it is not a DeBERTa-v3, a BART or a BERT.")
    order = _label_order(config)
    shutil.copyfile(source / "tokenizer.json", draft / "tokenizer.json")
    with (draft / "weights.bin").open("wb") as data:
        graph = Graph(_Checkpoint(source / "model.safetensors", watch).read, data, "weights.bin")
        logits = graph.op(
            "Gather", family.build(graph, config, "tokens"), graph.ints(order), axis=1
        )
    (draft / "model.onnx").write_bytes(graph.model("tokens", logits).SerializeToString())
    for path in draft.iterdir():
        with path.open("rb+") as file:
            os.fsync(file.fileno())


def _label_order(config: Mapping[str, Any]) -> list[int]:
    places = {label.lower(): int(place) for place, label in config.get("id2label", {}).items()}
    if len(places) == 1:
        return [0]
    if set(places) != set(_LABELS):
        raise ValueError(f"its labels are not {', '.join(_LABELS)}.")
    return [places[label] for label in _LABELS]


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
