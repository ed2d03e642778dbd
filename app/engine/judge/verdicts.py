"""Verdicts, vetted once and remembered, whichever model gives them."""

import math
import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

from app.core.errors import ModelError
from app.core.watch import Watch
from app.engine.abilities import Verdict
from app.engine.result_cache import Memory

Pair: TypeAlias = tuple[str, str]

_PACKED = struct.Struct("<3d")


def verdicts(
    pairs: Sequence[Pair],
    model: Callable[[list[Pair]], Iterable[Sequence[float]]],
    key: str,
    memory: Memory,
    watch: Watch,
) -> list[Verdict]:
    """`model` gives (supports, unrelated, contradicts) for each pair that is not remembered."""

    def work_out(new: list[Pair]) -> Iterator[bytes]:
        done = 0
        for done, chances in enumerate(model(new), 1):
            if done > len(new) or not well_formed(chances):
                raise ModelError("The judge gave an answer that is not a verdict.")
            yield _PACKED.pack(*chances)
            watch.progress(done, len(new))
        if done < len(new):
            raise ModelError("The judge stopped before it had answered every question.")

    watch.poll()
    return [Verdict(*_PACKED.unpack(packed)) for packed in memory.answers(key, pairs, work_out)]


def well_formed(chances: Sequence[float]) -> bool:
    return (
        len(chances) == 3
        and all(chance >= 0 for chance in chances)
        and math.isclose(sum(chances), 1, abs_tol=1e-3)
    )
