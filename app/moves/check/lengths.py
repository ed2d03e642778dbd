"""Intents that set a length, which counting decides."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from app.context.sentences import Sentence, read
from app.core.english import tag
from app.core.text import count_words
from app.moves.check.rules import NEGATIVE

_UNITS = """
    one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen
"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: n for n, word in enumerate(_UNITS.split(), 1)} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"hundred": 100, "thousand": 1000}
_NUMBER = rf"(?:a )?(?:\d[\d,]{{0,9}}|(?:(?:{'|'.join([*_NUMBERS, *_SCALES])})[ -]?){{1,6}})"
_PART = "sentence|paragraph|scene|chapter|section"
_OF_THE_PART = ("book", "novel", "story", "essay", "length", "word", "count", "limit", "maximum")
_LIMIT = re.compile(
    rf"(?i)\b(?P<part>{_PART})s?\b(?P<between>(?:(?!\b(?:{_PART})).)*?)\b"
    rf"(?:(?P<from>{_NUMBER}) ?(?:to|and|[-–])|(?P<below>under|below|(?:fewer|less|shorter) than)"
    r"|(?P<above>over|above|past|exceeds?|(?:longer|more) than)|(?P<least>at least|a minimum of)"
    rf"|at most|a maximum of|within|to) ?(?P<number>{_NUMBER}) ?(?P<unit>word|sentence)s\b"
)


@dataclass(frozen=True)
class Chapter:
    """The texts that share a scene's chapter, on each side of it."""

    before: Sequence[str] = ()
    after: Sequence[str] = ()


@dataclass(frozen=True)
class Limit:
    part: str
    unit: str
    least: int = 0
    most: int | None = None

    def breaches(self, scene: Sequence[Sentence], chapter: Chapter) -> list[Sentence]:
        """The sentence at which each part runs over, or with which it ends too soon.

        Each scene of a chapter answers for its length, so that none looks clear after an edit.
        """
        before = after = 0
        if self.part == "chapter":
            before, after = (
                sum(self._length(one) for text in texts for one in read(text))
                for texts in (chapter.before, chapter.after)
            )
        found = []
        for _, group in groupby(scene, key=self._place):
            length, over = before, None
            for sentence in group:
                length += self._length(sentence)
                if over is None and self.most is not None and length > self.most:
                    over = sentence
            whole = length + after
            if whole < self.least or (self.most is not None and whole > self.most):
                found.append(over or sentence)
        return found

    def _length(self, sentence: Sentence) -> int:
        return count_words(sentence.text) if self.unit == "word" else 1

    def _place(self, sentence: Sentence) -> int:
        return {"sentence": sentence.number, "paragraph": sentence.paragraph}.get(self.part, 0)


def mentions_a_length(intent: str) -> bool:
    return bool(_LIMIT.search(intent))


def length_limit(intent: str) -> Limit | None:
    if not (found := _LIMIT.search(intent)) or _measures_something_else(found):
        return None
    part, unit, number = found["part"].lower(), found["unit"].lower(), _number(found["number"])
    if found["from"]:
        return Limit(part, unit, _number(found["from"]), number)
    negated = bool(NEGATIVE.search(intent[: found.end()]))
    if found["below"]:
        return Limit(part, unit, least=number) if negated else Limit(part, unit, most=number - 1)
    if found["above"]:
        return Limit(part, unit, most=number) if negated else Limit(part, unit, least=number + 1)
    if negated:
        return None
    return Limit(part, unit, least=number) if found["least"] else Limit(part, unit, most=number)


def _measures_something_else(found: re.Match[str]) -> bool:
    """A chapter's title or its epigraph, say."""
    start, end = found.span("between")
    between = (word for word in tag(found.string) if start <= word.start < end)
    return any(word.is_noun and word.lower not in _OF_THE_PART for word in between)


def _number(text: str) -> int:
    total = 0
    for word in re.findall(r"\w+", text.lower().replace(",", "")):
        if word in _SCALES:
            total = (total or 1) * _SCALES[word]
        else:
            total += int(word) if word.isdigit() else _NUMBERS.get(word, 0)
    return total
