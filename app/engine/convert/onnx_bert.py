"""BERT as a scorer of one pair of texts."""

from collections.abc import Mapping
from typing import Any

from onnx import TensorProto

from app.engine.convert.onnx_graph import Graph

SETTINGS = {"hidden_act": "gelu"}

_SEPARATOR = 102


def build(graph: Graph, config: Mapping[str, Any], tokens: str) -> str:
    x = encode(graph, config, _embed(graph, tokens), "bert")
    first = graph.linear(graph.op("Gather", x, graph.ints([0])), "bert.pooler.dense")
    return graph.linear(graph.op("Tanh", first), "classifier")


def encode(graph: Graph, config: Mapping[str, Any], embedded: str, family: str) -> str:
    """The layers, which RoBERTa has too."""
    op, epsilon, heads = graph.op, config["layer_norm_eps"], config["num_attention_heads"]
    x = graph.norm(embedded, f"{family}.embeddings.LayerNorm", epsilon)
    scale = (config["hidden_size"] / heads) ** -0.5
    for index in range(config["num_hidden_layers"]):
        name = f"{family}.encoder.layer.{index}"
        query = graph.heads(graph.linear(x, f"{name}.attention.self.query", scale), heads)
        key = graph.heads(graph.linear(x, f"{name}.attention.self.key"), heads)
        value = graph.heads(graph.linear(x, f"{name}.attention.self.value"), heads)
        mixed = graph.attend(op("MatMul", query, graph.flip(key)), value)
        x = _add(graph, x, mixed, f"{name}.attention.output", epsilon)
        widened = graph.gelu(graph.linear(x, f"{name}.intermediate.dense"))
        x = _add(graph, x, widened, f"{name}.output", epsilon)
    return x


def _embed(graph: Graph, tokens: str) -> str:
    op, places = graph.op, graph.places(tokens)
    separators = op("Cast", op("Equal", tokens, graph.ints(_SEPARATOR)), to=TensorProto.INT32)
    is_second = op("Cast", op("Greater", places, op("ArgMax", separators)), to=TensorProto.INT64)
    rows = {"word": tokens, "position": places, "token_type": is_second}
    parts = (
        graph.look_up(graph.weight(f"bert.embeddings.{table}_embeddings.weight"), wanted)
        for table, wanted in rows.items()
    )
    return op("Sum", *parts)


def _add(graph: Graph, x: str, branch: str, name: str, epsilon: float) -> str:
    joined = graph.op("Add", x, graph.linear(branch, f"{name}.dense"))
    return graph.norm(joined, f"{name}.LayerNorm", epsilon)
