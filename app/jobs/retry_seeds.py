"""Gives a retried job new random seeds, or Try again would fail in the same words."""

from collections.abc import Generator
from dataclasses import replace
from typing import Any, cast

from app.core.watch import Watch
from app.engine.abilities import Models, Prompt, Writer
from app.engine.shapes import Shape
from app.jobs.wrapped_model import WrappedModel

_SEEDS_A_TRY = 10_000


def reseeded(models: Models, retries: int) -> Models:
    if not retries:
        return models
    return replace(models, writer=cast(Writer, _Reseeded(models.writer, retries * _SEEDS_A_TRY)))


class _Reseeded(WrappedModel):
    def __init__(self, writer: Writer, offset: int) -> None:
        super().__init__(writer)
        self._offset = offset

    def write(
        self, prompt: Prompt, shape: Shape, watch: Watch, *, seed: int = 0, **sampling: Any
    ) -> Generator[str, None, None]:
        yield from self._model.write(prompt, shape, watch, seed=seed + self._offset, **sampling)
