"""Sentences as they were spoken, and as they are written down."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from app.core.text import UNSPACED

_PARAGRAPH_SECONDS = 2.5
_NEEDS_NO_SPACE = re.compile(rf"[{UNSPACED}\u3000-\u303f\uff00-\uff65]")


@dataclass(frozen=True)
class TimedText:
    """A word or a sentence, and the seconds of its recording in which it was said."""

    text: str
    start: float
    end: float


@dataclass(frozen=True)
class Transcript:
    sentences: tuple[TimedText, ...]
    language: str | None
    """None if nobody spoke."""
    seconds: float


def gap(before: TimedText, after: TimedText) -> str:
    """What stands between two sentences on the page. A long pause starts a paragraph."""
    if after.start - before.end >= _PARAGRAPH_SECONDS:
        return "\n\n"
    return "" if _NEEDS_NO_SPACE.match(before.text[-1]) else " "


def written(sentences: Sequence[TimedText]) -> str:
    return "".join(
        (gap(sentences[at - 1], one) if at else "") + one.text for at, one in enumerate(sentences)
    )
