"""What every kind of server can do, and what it offers to do it with."""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from app.core.watch import Watch
from app.engine.abilities import Prompt
from app.engine.servers.connection import Json
from app.engine.shapes import Shape


@dataclass(frozen=True)
class ServedModel:
    name: str
    details: Json = field(repr=False)
    """Its entry in the server's own list."""
    weights: object = None
    """Changes when the same name is given to another model, if the server tells."""
    is_in_the_cloud: bool = False
    """The server passes prompts for it on to another machine."""


class Server(Protocol):
    """One model on a server, ready to answer."""

    window: int
    slots: int

    def count(self, text: str) -> int: ...

    def forget(self) -> None: ...

    def read_ahead(self, prompt: Prompt, watch: Watch) -> None: ...

    def write(
        self, prompt: Prompt, shape: Shape, seed: int, temperature: float, watch: Watch
    ) -> Generator[str, None, None]: ...

    def weigh(self, prompt: Prompt, labels: Sequence[str], watch: Watch) -> list[float]:
        """The odds that the reply starts with each label, on any scale."""


def narrowed(window: int, wanted: int | None) -> int:
    """The writer's window holds, unless the server's is smaller."""
    return min(window, wanted or window)


def estimated_tokens(text: str) -> int:
    """Too many for prose, which is the safe side."""
    return math.ceil(len(text.encode(errors="replace")) / 3)
