"""Text as search compares it: words, whatever their case, accents, vowel points or width."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress

from app.core.text import UNSPACED

EDITION = f"3 {unicodedata.unidata_version}"
"""Changes whenever the same text may be folded differently."""

# Thai, Lao, Myanmar and Khmer are written without spaces too.
_UNSPACED = re.compile(f"[{UNSPACED}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")
# Accents, Hebrew and Arabic points, the nukta, variation selectors and skin tones. The other
# marks, as an Indic vowel sign, are as much a part of a word as its letters.
_OPTIONAL = re.compile("[\u0300-\u08ff\u093c\u1ab0-\u20ff\ufb1e-\ufe2f\U000e0100-\U000e01ef]")
# The last two are Markdown's, and can stand in mid-word.
_SILENT = re.compile("[\u0640\U0001f3fb-\U0001f3ff*\\\\]")
_VARIANTS = str.maketrans(
    {"æ": "ae", "œ": "oe", "\u0131": "i", "ð": "d", "þ": "th"}
    | {"\u0649": "\u064a", "\u06cc": "\u064a", "\u06a9": "\u0643", "\u0671": "\u0627"}
)
_SYMBOL = "\ue000"
"""SQLite takes no symbol for a word, so each is spelt as this letter and its number."""
_WORD = re.compile(r"w[w-]*|u-*")


class _Table(dict[int, str]):
    """For `str.translate`. Each character is worked out when it is first met."""

    def __init__(self, of: Callable[[str], str]) -> None:
        self._of = of

    def __missing__(self, code: int) -> str:
        return self.setdefault(code, self._of(chr(code)))


def _folded(character: str) -> str:
    category = unicodedata.category(character)
    if _SILENT.match(character) or (category == "Cf" and character != "\u200b"):
        return ""
    if category == "So":
        return f" {_SYMBOL}{ord(character):x} "
    if category[0] not in "LNM":
        return "\n" if character == "\n" else " "
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    return "".join(map(_plain, parts))


def _plain(part: str) -> str:
    kind = unicodedata.category(part)[0]
    if kind not in "LNM" or (kind == "M" and _OPTIONAL.match(part)):
        return ""
    if _UNSPACED.match(part):
        return f" {part} "
    # Unicode takes no stroke or hook off a letter, but its name says which letter is under it.
    base, has_more, _ = unicodedata.name(part, "").partition(" WITH ")
    if has_more and base.startswith(("LATIN", "CYRILLIC")):
        with suppress(KeyError):
            part = unicodedata.lookup(base)
    return part.translate(_VARIANTS)


def _shape(character: str) -> str:
    """`w` is part of a word, `u` a word by itself, `-` nothing, and a space parts words."""
    folded = _FOLDED[ord(character)]
    if not folded.strip():
        return " " if folded else "-"
    return "u" if " " in folded else "w"


_FOLDED, _SHAPES = _Table(_folded), _Table(_shape)


def fold(text: str) -> str:
    """Its words with white space between, on the same lines. Each unspaced character is a word."""
    return text.translate(_FOLDED)


def is_unspaced(word: str) -> bool:
    return bool(_UNSPACED.match(word))


def places(text: str) -> Iterator[tuple[int, int]]:
    """Where each word of `fold(text)` starts and ends in the text."""
    for match in _WORD.finditer(text.translate(_SHAPES)):
        yield from [match.span()] * len(fold(text[match.start() : match.end()]).split())
