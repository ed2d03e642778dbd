"""Plain text: its sentences, its length in words, and short forms of it."""

import hashlib
import re
from dataclasses import dataclass

import sentencex

_PARAGRAPH = re.compile(r"\S(?:(?!\n\s*\n).)*", re.DOTALL)
_STRETCH = re.compile(r".{1,10000}$|.{5000,10000}[.!?] |.{5000,10000} |.{10000}")
"""sentencex takes time with the square of a paragraph's quotation marks."""
UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_WORD = re.compile(rf"[{UNSPACED}]|[^\W_](?:[^\s{UNSPACED}\u3000-\u303f\uff00-\uff0f—…-]|-(?!-))*")


@dataclass(frozen=True)
class Span:
    """A sentence or paragraph: `text` is exactly `source[start:end]`."""

    text: str
    start: int
    end: int


def paragraphs(source: str) -> list[Span]:
    """Blank lines part paragraphs. A single line break may be only a wrap."""
    return [Span(match.group(), *match.span()) for match in _PARAGRAPH.finditer(source)]


def sentences(source: str) -> list[Span]:
    spans = []
    for paragraph in paragraphs(source):
        unwrapped = re.sub(r"\s", " ", paragraph.text)
        at = 0
        pieces = (
            piece.strip()
            for stretch in _STRETCH.findall(unwrapped)
            for piece in sentencex.segment("en", stretch)
        )
        for piece in filter(None, pieces):
            at = unwrapped.index(piece, at)
            start = paragraph.start + at
            spans.append(Span(source[start : start + len(piece)], start, start + len(piece)))
            at += len(piece)
    return spans


def may_be_finished(typed: str) -> bool:
    return typed.rstrip().endswith(tuple('.?!…)"”。？！'))


def count_words(text: str) -> int:
    """Each Chinese or Japanese character is a word; a dash parts words and a hyphen does not."""
    return len(_WORD.findall(text))


def counted(number: int, noun: str, plural: str | None = None) -> str:
    plural = plural or re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"
    return f"{number:,} {noun if number == 1 else plural}"


def excerpt(text: str, most: int = 80) -> str:
    """The start of `text` on one line, cut between words where it has any."""
    line = " ".join(text[: most * 4].split())
    if len(line) <= most:
        return line
    return (line[:most].rpartition(" ")[0] or line[:most]).rstrip(",;:.") + "…"


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()
