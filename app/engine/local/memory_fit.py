"""How large a window, and how much of a model on the GPU, this machine has room for."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

GIB = 2**30
WIDEST = 32768
NARROWEST = 4096
FOR_THE_REST = 3 * GIB
"""The system, the browser, the server and the checkpoints."""
ALWAYS_AFFORDABLE = 3 * GIB // 4
GPU_RESERVE = 3 * GIB // 2
"""Working buffers, and whatever else is drawing on the screen."""


@dataclass(frozen=True)
class Layer:
    """A layer's needs, in bytes."""

    weights: int
    """Without the experts."""
    experts: int = 0
    per_token: int = 0
    per_sequence: int = 0


@dataclass(frozen=True)
class Needs:
    layers: tuple[Layer, ...]
    others: int
    """Bytes of the embeddings and the output."""
    longest: int
    """The window that the model was trained for."""

    @property
    def weights(self) -> int:
        return self.others + sum(layer.weights + layer.experts for layer in self.layers)

    @property
    def per_token(self) -> int:
        return sum(layer.per_token for layer in self.layers)


@dataclass(frozen=True)
class Placement:
    layers: int
    on_gpu: int = 0
    """How many layers, counted from the last."""
    experts_on_cpu: int = 0
    """How many layers, counted from the first, leave their experts in main memory."""
    gpu: int | None = None
    """Which GPU, if not all of them."""

    def __str__(self) -> str:
        if not self.on_gpu:
            return "CPU"
        if self.on_gpu < self.layers:
            return f"GPU, {self.on_gpu} of {self.layers} layers"
        if self.experts_on_cpu:
            return f"GPU, with the experts of {self.experts_on_cpu} layers on the CPU"
        return "GPU"


def fit_window(needs: Needs, memory: int) -> int:
    room = max(memory - needs.weights - FOR_THE_REST, ALWAYS_AFFORDABLE)
    window = WIDEST
    while window > NARROWEST and window * needs.per_token > room:
        window //= 2
    return min(window, needs.longest)


def fit_layers(needs: Needs, window: int, sequences: int, free: Sequence[int]) -> Placement:
    """`free` is each GPU's free memory. Experts leave first: a token uses few of them."""
    count = len(needs.layers)
    rooms = [max(0, memory - GPU_RESERVE) for memory in free]
    cores = [
        layer.weights + layer.per_token * window + layer.per_sequence * sequences
        for layer in needs.layers
    ]
    experts = [layer.experts for layer in needs.layers]
    if needs.others + sum(cores) + sum(experts) <= sum(rooms):
        return Placement(count, count)
    # llama.cpp shares whole layers between GPUs, so a partial fit keeps to the roomiest.
    room = max(rooms, default=0) - needs.others
    if room < cores[-1]:
        return Placement(count)
    on_gpu = _last_that_fit(cores, room)
    with_experts = _last_that_fit(experts, room - sum(cores[count - on_gpu :]))
    without = count - with_experts if any(experts) else 0
    return Placement(count, on_gpu, without, rooms.index(max(rooms)))


def _last_that_fit(sizes: Sequence[int], room: int) -> int:
    return sum(total <= room for total in accumulate(reversed(sizes)))
