"""The shapes that a model's output can be held to."""

from dataclasses import dataclass
from typing import TypeAlias

MOST_PIECES = 4000
"""Of one reply. A model that ignores its shape is not waited out."""


@dataclass(frozen=True)
class Text:
    """Free text on one line, of at most `most` characters, closed by its first character in `ends`.

    No punctuation closes it by default, since "Mr." and "5.30" end nothing. A line that is last
    in its shape needs no line break.
    """

    most: int = 240
    ends: str = "\n"


@dataclass(frozen=True)
class Either:
    """One of several shapes. An empty one makes the others optional."""

    branches: tuple["Shape", ...]


Shape: TypeAlias = tuple[str | Text | Either, ...]
"""Parts in order. A string is fixed text, which the model is fed and does not choose."""


def either(*branches: Shape) -> Either:
    return Either(branches)


def optional(*parts: str | Text | Either) -> Either:
    return either((), parts)
