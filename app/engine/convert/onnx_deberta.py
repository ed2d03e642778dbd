"""DeBERTa-v3 as a classifier of one sequence, with its position projections worked out ahead."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.engine.convert.onnx_graph import Floats, Graph

SETTINGS = {
    "hidden_act": "gelu",
    "norm_rel_ebd": "layer_norm",
    "position_biased_input": False,
    "relative_attention": True,
    "share_att_key": True,
    "type_vocab_size": 0,
}
"""What sets v3 apart from the other models that call themselves deberta-v2."""


def build(graph: Graph, config: Mapping[str, Any], tokens: str) -> str:
    net = _Deberta(graph, config, tokens)
    x = graph.look_up(graph.weight("deberta.embeddings.word_embeddings.weight"), tokens)
    x = graph.norm(x, "deberta.embeddings.LayerNorm", net.epsilon)
    count = config["num_hidden_layers"]
    for index in range(count):
        x = net.layer(x, f"deberta.encoder.layer.{index}", is_last=index == count - 1)
    return graph.linear(graph.gelu(graph.linear(x, "pooler.dense")), "classifier")


def _buckets(count: int, longest: int) -> NDArray[np.int64]:
    """The row of the position table for each distance from 1 - longest to longest - 1."""
    distance = np.arange(1 - longest, longest)
    exact = count // 2
    far = np.log(np.maximum(np.abs(distance), exact) / exact) / np.log((longest - 1) / exact)
    bucket = np.where(
        np.abs(distance) <= exact, np.abs(distance), np.ceil(far * (exact - 1)) + exact
    )
    return np.asarray(np.clip(np.sign(distance) * bucket + count, 0, 2 * count - 1), np.int64)


class _Deberta:
    def __init__(self, graph: Graph, config: Mapping[str, Any], tokens: str) -> None:
        self.graph = graph
        self.epsilon: float = config["layer_norm_eps"]
        self.heads: int = config["num_attention_heads"]
        self.scale: float = (3 * config["hidden_size"] / self.heads) ** -0.5
        self.positions = self._positions()

        # Only the rows of the position table that this many tokens can reach are multiplied.
        op, ints, longest = graph.op, graph.ints, config["max_position_embeddings"]
        count = op("Shape", tokens)
        size, buckets = op("Size", tokens), _buckets(config["position_buckets"], longest)
        reach = op(
            "Range", op("Sub", ints(longest), size), op("Add", ints(longest - 1), size), ints(1)
        )
        self.rising = op("Gather", ints(buckets), reach)
        self.falling = op("Gather", ints(buckets[::-1]), reach)
        self.count, self.last = count, op("Sub", count, ints([1]))
        self.narrower = op("Concat", ints([0]), count, ints([-1]), axis=0)

    def _positions(self) -> Floats:
        weight = self.graph.weight
        table = weight("deberta.encoder.rel_embeddings.weight")
        table = table - table.mean(axis=1, keepdims=True)
        table /= np.sqrt(table.var(axis=1, keepdims=True) + self.epsilon)
        table *= weight("deberta.encoder.LayerNorm.weight")
        table += weight("deberta.encoder.LayerNorm.bias")
        return np.asarray(table, np.float32)

    def _by_distance(self, content: str, projection: str, rows: str, scale: float = 1.0) -> str:
        """Each token's score for its distance from every other."""
        graph = self.graph
        table = self.positions @ graph.weight(f"{projection}.weight").T
        table = (table + graph.weight(f"{projection}.bias")) * np.float32(scale)
        table = table.reshape(len(table), self.heads, -1).transpose(1, 0, 2)
        scores = graph.op("MatMul", content, graph.flip(graph.look_up(table, rows, axis=1)))
        return self._skewed(scores)

    def _skewed(self, scores: str) -> str:
        """Of row i, the n columns from n - 1 - i on, where there are 2n - 1.

        Laid end to end, those start 2n - 2 apart, so they line up in rows that are one narrower.
        """
        op, ints = self.graph.op, self.graph.ints
        flat = op("Slice", op("Reshape", scores, ints([0, -1])), self.last, ints([-1]), ints([1]))
        return op("Slice", op("Reshape", flat, self.narrower), ints([0]), self.count, ints([2]))

    def _attention(self, x: str, name: str) -> str:
        graph = self.graph
        query = graph.heads(graph.linear(x, f"{name}.query_proj", self.scale), self.heads)
        key = graph.heads(graph.linear(x, f"{name}.key_proj"), self.heads)
        value = graph.heads(graph.linear(x, f"{name}.value_proj"), self.heads)
        scores = graph.op(
            "Sum",
            graph.op("MatMul", query, graph.flip(key)),
            self._by_distance(query, f"{name}.key_proj", self.falling),
            graph.flip(self._by_distance(key, f"{name}.query_proj", self.rising, self.scale)),
        )
        return graph.attend(scores, value)

    def _join(self, x: str, branch: str, name: str) -> str:
        joined = self.graph.op("Add", x, self.graph.linear(branch, f"{name}.dense"))
        return self.graph.norm(joined, f"{name}.LayerNorm", self.epsilon)

    def layer(self, x: str, name: str, *, is_last: bool) -> str:
        """Of the last layer, only the first token is classified."""
        mixed = self._attention(x, f"{name}.attention.self")
        if is_last:
            x, mixed = (self.graph.op("Gather", one, self.graph.ints([0])) for one in (x, mixed))
        x = self._join(x, mixed, f"{name}.attention.output")
        wide = self.graph.gelu(self.graph.linear(x, f"{name}.intermediate.dense"))
        return self._join(x, wide, f"{name}.output")
