"""Convert a classifier of pairs.

The graph gives the logits of entailment, neutral and contradiction, or one score.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from app.core.watch import Watch
from app.engine.convert import onnx_bart, onnx_bert, onnx_deberta
from app.engine.convert.onnx_folder import write_folder
from app.engine.convert.onnx_graph import Graph

_FAMILIES = {"deberta-v2": onnx_deberta, "bart": onnx_bart, "bert": onnx_bert}
_LABELS = ("entailment", "neutral", "contradiction")


def convert(source: Path, target: Path, watch: Watch) -> None:
    write_folder(source, target, _build, _tokenizer, watch)


def _build(graph: Graph, config: Mapping[str, Any], tokens: str) -> str:
    family = _FAMILIES.get(config.get("model_type", ""))
    if family is None or any(config.get(key) != value for key, value in family.SETTINGS.items()):
        raise ValueError("it is not a DeBERTa-v3, a BART or a BERT.")
    order = graph.ints(_label_order(config))
    return graph.op("Gather", family.build(graph, config, tokens), order, axis=1)


def _tokenizer(source: Path) -> str:
    return (source / "tokenizer.json").read_text("utf-8")


def _label_order(config: Mapping[str, Any]) -> list[int]:
    places = {label.lower(): int(place) for place, label in config.get("id2label", {}).items()}
    if len(places) == 1:
        return [0]
    if set(places) != set(_LABELS):
        raise ValueError(f"its labels are not {', '.join(_LABELS)}.")
    return [places[label] for label in _LABELS]
