"""Build an ONNX graph over a checkpoint's weights, one tensor in memory at a time."""

import math
from collections.abc import Callable
from typing import Any, BinaryIO, TypeAlias

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Floats: TypeAlias = NDArray[np.float32]

_MIXED = 32
"""So many activations are mixed with each other before they are rounded, and the weights undo it.
A token's activations share one scale, and DeBERTa's few huge ones would round the others away."""
_LEVELS, _WEIGHT_LEVELS = 127, 64
"""On each side of zero. With more for the weights, an x86 processor without VNNI would overflow
the 16 bits in which it adds each two products."""
_PAGE = 4096
_CONTRIB = "com.microsoft"


class Graph:
    """Nodes are named by their output. Weights go straight to `data`, which the runtime maps."""

    def __init__(self, weight: Callable[[str], Floats], data: BinaryIO, data_name: str) -> None:
        self.weight = weight
        self._data = data
        self._data_name = data_name
        self._nodes: list[onnx.NodeProto] = []
        self._tensors: list[TensorProto] = []
        self._rounded: dict[str, tuple[str, str]] = {}
        self._step = self._inline(np.array(1 / _LEVELS, np.float32))
        self._middle = self._inline(np.array(_LEVELS + 1, np.uint8))

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def ints(self, values: Any) -> str:
        """Indices and shapes, which the runtime wants inside the graph."""
        return self._inline(np.asarray(values, np.int64))

    def _inline(self, values: NDArray[Any]) -> str:
        name = f"tensor{len(self._tensors)}"
        self._tensors.append(numpy_helper.from_array(values, name))
        return name

    def stored(self, values: NDArray[Any]) -> str:
        self._data.write(bytes(-self._data.tell() % _PAGE))
        tensor = TensorProto(
            name=f"tensor{len(self._tensors)}",
            dims=values.shape,
            data_type=helper.np_dtype_to_tensor_dtype(values.dtype),
            data_location=TensorProto.EXTERNAL,
        )
        place = {"location": self._data_name, "offset": self._data.tell(), "length": values.nbytes}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self._data.write(np.ascontiguousarray(values).data)
        self._tensors.append(tensor)
        return tensor.name

    def look_up(self, table: Floats, rows: str, axis: int = 0) -> str:
        found = self.op("Gather", self.stored(table.astype(np.float16)), rows, axis=axis)
        return self.op("Cast", found, to=TensorProto.FLOAT)

    def linear(self, x: str, name: str, scale: float = 1.0) -> str:
        """The layer `name` in 8 bits, times `scale`."""
        weight = self.weight(f"{name}.weight") * np.float32(scale)
        outputs, inputs = weight.shape
        mixing = _hadamard(math.gcd(inputs, _MIXED))
        weight = (weight.reshape(-1, len(mixing)) @ mixing).reshape(outputs, inputs)
        steps = np.maximum(np.abs(weight).max(axis=1), 1e-12) / _WEIGHT_LEVELS
        levels = np.rint(weight.T / steps).astype(np.int8)
        if x not in self._rounded:
            self._rounded[x] = self._round(x, mixing)
        rounded, peaks = self._rounded[x]
        product = self.op(
            "MatMulIntegerToFloat",
            *(rounded, self.stored(levels), self._step, self.stored(steps), self._middle),
            domain=_CONTRIB,
        )
        bias = self.stored(self.weight(f"{name}.bias") * np.float32(scale))
        return self.op("Add", self.op("Mul", product, peaks), bias)

    def _round(self, x: str, mixing: Floats) -> tuple[str, str]:
        """Each token's mixed activations as bytes, and the largest of them."""
        op = self.op
        blocks = op("Reshape", x, self.ints([0, -1, len(mixing)]))
        mixed = op("Reshape", op("MatMul", blocks, self.stored(mixing)), self.ints([0, -1]))
        peaks = op("ReduceMax", op("Abs", mixed), axes=[1])
        return op("QuantizeLinear", op("Div", mixed, peaks), self._step, self._middle), peaks

    def norm(self, x: str, name: str, epsilon: float) -> str:
        gain, bias = (self.stored(self.weight(f"{name}.{part}")) for part in ("weight", "bias"))
        return self.op("LayerNormalization", x, gain, bias, epsilon=epsilon)

    def gelu(self, x: str) -> str:
        return self.op("Gelu", x, domain=_CONTRIB)

    def heads(self, x: str, count: int) -> str:
        """[tokens, width] to [heads, tokens, width / heads]."""
        return self.op(
            "Transpose", self.op("Reshape", x, self.ints([0, count, -1])), perm=[1, 0, 2]
        )

    def flip(self, x: str) -> str:
        return self.op("Transpose", x, perm=[0, 2, 1])

    def attend(self, scores: str, values: str) -> str:
        """Mix each head's values by its scores, and join the heads again."""
        mixed = self.op("MatMul", self.op("Softmax", scores), values)
        return self.op("Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), self.ints([0, -1]))

    def places(self, tokens: str) -> str:
        """0, 1, 2 and so on, one for each token."""
        return self.op("Range", self.ints(0), self.op("Size", tokens), self.ints(1))

    def model(self, tokens: str, logits: str) -> onnx.ModelProto:
        graph = helper.make_graph(
            self._nodes,
            "classifier",
            [helper.make_tensor_value_info(tokens, TensorProto.INT64, ["tokens"])],
            [helper.make_tensor_value_info(logits, TensorProto.FLOAT, [1, "labels"])],
            self._tensors,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)


def _hadamard(size: int) -> Floats:
    """A rotation that spreads each of `size` values evenly over all. It is its own inverse."""
    signs: NDArray[Any] = np.ones((1, 1))
    while len(signs) < size:
        signs = np.kron(signs, [[1, 1], [1, -1]])
    return np.asarray(signs / math.sqrt(size), np.float32)
