"""Gives a retried job new random seeds, or Try again would fail in the same words."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Any, cast

from app.core.watch import Watch
from app.engine.abilities import Models, Prompt, Writer
from app.engine.shapes import Shape

_SEEDS_A_TRY = 10_000


def reseeded(models: Models, retries: int) -> Models:
    if not retries:
        return models
    return replace(models, writer=cast(Writer, _Reseeded(models.writer, retries * _SEEDS_A_TRY)))


@dataclass(frozen=True)
class _Reseeded:
    writer: Writer
    offset: int

    def __getattr__(self, name: str) -> Any:
        return getattr(self.writer, name)

    def write(
        self, prompt: Prompt, shape: Shape, watch: Watch, *, seed: int = 0, **sampling: Any
    ) -> Generator[str, None, None]:
        return self.writer.write(prompt, shape, watch, seed=seed + self.offset, **sampling)
