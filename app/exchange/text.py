"""Plain text, hard-wrapped or not, Project Gutenberg's included. Nothing in it is markup."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

import chardet

from app.core.errors import Invalid
from app.exchange import front_matter, markup, wrapping
from app.exchange.blocks import BREAK, LONGEST_HEADING, Block, Document, ends_a_sentence, is_break

LINE_END = re.compile("\r\n?|[\f\u2028\u2029]")

_START, _END = (
    re.compile(rf"^\*\*\* ?{edge} OF TH(?:E|IS) PROJECT GUTENBERG[^*]{{0,300}}\*\*\*", re.MULTILINE)
    for edge in ("START", "END")
)
_TITLE = re.compile(r"^Title: *(.+)", re.MULTILINE)
_HASHED = re.compile(r"(#{1,6}) +(\S.*)")
_UNDERLINE = re.compile(r"={3,}")
_EMPHASIS = re.compile(r"(?<![^\s\"“‘(])([_*]{1,2})\w[^_*\n]{0,200}(?<=\S)\1(?!\w)")
_LONGEST_VERSE = 70
_NEVER_GUESSED = ("mac-latin2",)
"""It has accented letters where Windows has curly quotes, and wins on short English texts."""


def decode(data: bytes) -> str:
    """Text with Unix line ends."""
    try:
        found = chardet.detect(data, exclude_encodings=_NEVER_GUESSED, max_bytes=len(data) + 1)
        text = data.decode(found["encoding"] or "utf-8")
    except UnicodeError as error:
        raise Invalid(f"It is not text in any known encoding ({error}).") from error
    if "\0" in text:
        raise Invalid("It is not text: it holds NUL bytes.")
    return LINE_END.sub("\n", text)


def has_marks(text: str) -> bool:
    """Whether it has what Markdown would read as italics or bold."""
    return not _START.search(text) and bool(_EMPHASIS.search(text))


def read(whole: str) -> Document:
    document, text = front_matter.of_manuscript(whole)
    written: Callable[[str], str] = markup.literal
    if start := _START.search(text):
        header, text, written = text[: start.end()], text[start.end() :], _with_italics
        document.title = named[1].strip() if (named := _TITLE.search(header)) else document.title
        document.left_out.append("Project Gutenberg's header")
        document.set_aside.append(header)
    if end := _END.search(text):
        document.left_out.append("Project Gutenberg's licence, after the end of the book")
        document.set_aside.append(text[end.start() :])
        text = text[: end.start()]
    lines = _with_drawn_headings(list(_lines(wrapping.unwrapped(text))))
    document.blocks = [
        replace(line, text=BREAK if is_break(line.text) else written(line.text)) for line in lines
    ]
    return document


def _with_italics(text: str) -> str:
    """Project Gutenberg's format defines _this_ as italic."""
    return re.sub(r"\\(.)", lambda mark: "_" if mark[1] == "_" else mark[0], markup.literal(text))


def _lines(text: str) -> Iterator[Block]:
    """Once nothing is wrapped, each line is a paragraph, unless it is one of a stanza."""
    is_spaced = wrapping.is_spaced(text)
    for group in re.split(r"\n\s*\n", text.strip()):
        lines = [line.strip() for line in group.split("\n")]
        is_dialogue = sum(line.startswith(wrapping.DIALOGUE) for line in lines) > 1
        longest = _LONGEST_VERSE if is_spaced and not is_dialogue else 0
        is_stanza = not wrapping.are_paragraphs(lines, longest)
        for index, line in enumerate(filter(None, lines)):
            blanks = int(not index and not is_spaced)
            yield Block(line, continues=is_stanza and index > 0, blanks=blanks)


def _with_drawn_headings(lines: list[Block]) -> list[Block]:
    """A form that recurs is a heading here too: a `#` before it, or `===` below it."""
    out: list[Block] = []
    for line in lines:
        above = out[-1] if out else Block("")
        if (hashed := _HASHED.fullmatch(line.text)) and _is_a_name(hashed[2]):
            out.append(Block(line.text, len(hashed[1]), hashed[2]))
        elif _UNDERLINE.fullmatch(line.text) and _is_a_name(above.text) and not above.level:
            out[-1] = Block(above.text, 1, above.text)
        else:
            out.append(line)
    return out if sum(bool(line.level) for line in out) > 1 else lines


def _is_a_name(text: str) -> bool:
    return 0 < len(text) <= LONGEST_HEADING and not (ends_a_sentence(text) or is_break(text))
