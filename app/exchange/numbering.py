"""The number in a title such as "Chapter Twenty-One", "2. Kapitel" or "第三章"."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf.engine import RbnfError

_LANGUAGES = {
    "LATIN": "en fr de es it pt nl sv da nb pl cs ro hu fi tr id",
    "CYRILLIC": "ru uk bg",
    "CJK": "zh ja",
    "GREEK": "el",
    "HEBREW": "he",
    "ARABIC": "ar fa",
}
"""By script, those whose spelled numbers are known, from the Unicode locale data."""
_HIGHEST_SPELLED = 130
_HAN = "〇零一二三四五六七八九十百"
_TOKEN = re.compile(
    rf"\d+(?:(?:st|nd|rd|th|er|re|e|[ºª°])\b)?|[{_HAN}]+|[^\s\d{_HAN}!-@\[-`–—、。：．（）]+"
)
_ROMAN = re.compile(r"c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})")
_LETTERS = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_LONGEST_LABEL, _LONGEST_NUMBER = 3, 4
"""In words."""


@dataclass(frozen=True)
class Numbered:
    form: tuple[str, str]
    """The words before and after the number that its fellow headings repeat."""
    number: int
    rest: str
    """All that follows them."""
    is_spelled: bool


def folded(text: str) -> str:
    """Its letters and digits, with no case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def readings(title: str) -> Iterator[Numbered]:
    """Each way to find a number near its start. Which is right shows in the other headings."""
    tokens = list(_TOKEN.finditer(title[:80]))[: _LONGEST_LABEL + _LONGEST_NUMBER + 1]
    for first in range(min(len(tokens), _LONGEST_LABEL + 1)):
        before = title[: tokens[first].start()]
        if re.search(r"[,;!?\"“”«»„]", before):
            return
        for last in reversed(range(first, min(len(tokens), first + _LONGEST_NUMBER))):
            numeral = title[tokens[first].start() : tokens[last].end()]
            if (number := _value(numeral, last - first + 1)) is None:
                continue
            label, rest = folded(before).removesuffix("the"), title[tokens[last].end() :]
            is_spelled = not (numeral[0].isdigit() or _ROMAN.fullmatch(numeral.lower()))
            if rest[:1].isalpha():  # A script without spaces: the next character is the unit.
                yield Numbered((label, rest[0]), number, f" {rest[1:]}".rstrip(), is_spelled)
                break
            yield Numbered((label, ""), number, rest, is_spelled)
            if len(label) <= len("das") and (unit := re.match(r"\.? ?([^\W\d_]+)", rest)):
                yield Numbered((label, folded(unit[1])), number, rest[unit.end() :], is_spelled)
            break


def _value(numeral: str, words: int) -> int | None:
    if digits := re.match(r"\d+", numeral):
        return int(digits[0]) if words == 1 and len(digits[0]) <= 4 else None
    if re.search(r"[.:\d]| -|–|—", numeral) or not (word := folded(numeral)):
        return None
    if words == 1 and _ROMAN.fullmatch(word):
        values = [_LETTERS[letter] for letter in word]
        pairs = zip(values, [*values[1:], 0], strict=True)
        return sum(-one if one < following else one for one, following in pairs)
    return _spelled(unicodedata.name(word[0], "").partition(" ")[0]).get(word)


@cache
def _spelled(script: str) -> dict[str, int]:
    numbers: dict[str, int] = {}
    for language in _LANGUAGES.get(script, "").split():
        engine = RbnfEngine.for_language(language)
        for purpose in FormatPurpose.CARDINAL, FormatPurpose.ORDINAL:
            with suppress(RbnfError, ValueError):  # Some have no ordinals.
                for number in range(1, _HIGHEST_SPELLED):
                    for words in engine.format_number(number, purpose).text_by_ruleset.values():
                        # 第 makes any number an ordinal, and is part of a heading's form.
                        numbers.setdefault(folded(words.removeprefix("第")), number)
    return numbers
