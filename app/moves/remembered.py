"""Answers of the language model's that a pass over a book keeps, so that it never asks twice.

Each is kept under a hash of its prompt. An edit changes only the prompts that quote it.
"""

import json
from collections.abc import Callable, Sequence
from typing import TypeVar, cast

from app.core.watch import Silent, Watch
from app.engine.abilities import Models, Prompt
from app.engine.shapes import Shape
from app.moves import asking

T = TypeVar("T")


def chances(asked: Prompt, labels: Sequence[str], models: Models, watch: Watch) -> list[float]:
    return _kept(
        (asked, labels), lambda: asking.chances(asked, labels, models.writer, watch), models
    )


def line(asked: Prompt, shape: Shape, models: Models, watch: Watch) -> str:
    """The model's likeliest answer."""
    return _kept(
        (asked, shape), lambda: asking.written(asked, shape, models.writer, Silent(watch)), models
    )


def _kept(question: object, work_out: Callable[[], T], models: Models) -> T:
    [packed] = models.opinions.answers(
        models.writer.key, [repr(question)], lambda _: [json.dumps(work_out()).encode()]
    )
    return cast(T, json.loads(packed))
