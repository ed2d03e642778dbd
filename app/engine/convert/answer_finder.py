"""Convert a RoBERTa that finds the answer to a question in a passage.

The graph gives two logits for each token: that the answer starts there, and that it ends there.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer, models, pre_tokenizers, processors

from app.core.watch import Watch
from app.engine.convert import onnx_bert
from app.engine.convert.onnx_folder import write_folder
from app.engine.convert.onnx_graph import Graph

_FIRST_POSITION = 2


def convert(source: Path, target: Path, watch: Watch) -> None:
    write_folder(source, target, _build, _tokenizer, watch)


def _build(graph: Graph, config: Mapping[str, Any], tokens: str) -> str:
    words, places, kinds = (
        graph.weight(f"roberta.embeddings.{table}_embeddings.weight")
        for table in ("word", "position", "token_type")
    )
    placed = graph.look_up(places[_FIRST_POSITION:] + kinds[0], graph.places(tokens))
    embedded = graph.op("Add", graph.look_up(words, tokens), placed)
    logits = graph.linear(onnx_bert.encode(graph, config, embedded, "roberta"), "qa_outputs")
    return graph.op("Reshape", logits, graph.ints([1, -1]))


def _tokenizer(source: Path) -> str:
    vocabulary = json.loads((source / "vocab.json").read_bytes())
    _version, *lines = (source / "merges.txt").read_text("utf-8").splitlines()
    merges = [(first, second) for first, second in map(str.split, lines)]
    tokenizer = Tokenizer(models.BPE(vocabulary, merges))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    end, start = ((mark, vocabulary[mark]) for mark in ("</s>", "<s>"))
    tokenizer.post_processor = processors.RobertaProcessing(end, start, add_prefix_space=False)
    return str(tokenizer.to_str())
