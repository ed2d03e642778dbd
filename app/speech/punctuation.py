"""From timed words to timed sentences."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from app.core.spoken import TimedText
from app.core.text import sentences

_LONGEST_SECONDS = 30
"""Whisper sometimes stops punctuating. A sentence is a thing to tap and hear, so it must end."""


def continued(words: Sequence[TimedText], more: Sequence[TimedText]) -> list[TimedText]:
    """Whisper ends every piece with a full stop, even one that the next piece carries on."""
    if words and more and more[0].text.lstrip()[:1].islower():
        last = replace(words[-1], text=re.sub(r"\.+$", "", words[-1].text))
        return [*words[:-1], last, *more]
    return [*words, *more]


def in_sentences(words: Sequence[TimedText]) -> tuple[TimedText, ...]:
    text = "".join(word.text for word in words)
    ends = {span.end for span in sentences(text)}
    found: list[TimedText] = []
    first = length = 0
    for count, word in enumerate(words, 1):
        start, length = length, length + len(word.text)
        if count == len(words) or not ends.isdisjoint(range(start + 1, length + 1)):
            found += _joined(words[first:count])
            first = count
    return tuple(found)


def _joined(words: Sequence[TimedText]) -> Iterator[TimedText]:
    if len(words) > 1 and words[-1].end - words[0].start > _LONGEST_SECONDS:
        middle = range(max(len(words) // 4, 1), len(words) - len(words) // 4)
        at = max(middle, key=lambda at: words[at].end - words[at - 1].end)
        yield from _joined(words[:at])
        yield from _joined(words[at:])
    elif text := "".join(word.text for word in words).strip():
        yield TimedText(text, words[0].start, words[-1].end)
