"""Markdown's syntax: plain text into it, and out of it."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TypeAlias

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, fence
from markdown_it.rules_inline import StateInline

Run: TypeAlias = tuple[str, tuple[str, ...]]
"""Some Markdown, and the marks (`*`, `**`, `~~`) that it wears."""

_INLINE = re.compile(
    r"[\\*`]|(?<![^\W_])_|_(?![^\W_])|\[(?=[\[^])|\](?=[(:])|<(?=\S)|~(?=~)|(?<=~)~|%(?=%)"
    r"|\{(?=>>)|&(?=#?\w+;)"
)
_LINE_START = re.compile(
    r"^(?:(?=[#>|]|[-+](?:\s|$)|[-=][-= \t]+$)|\d+(?=[.)](?:\s|$)))", re.MULTILINE
)
_EDGES = re.compile(r"([\W_]*)(.*[^\W_])?(.*)", re.DOTALL)
_SCRIPT = re.compile(r"<(/?)(su[bp])>")
_TOO_MANY = re.compile(r"\*{7,}|_{7,}")


def for_prose() -> MarkdownIt:
    """Markdown as a novelist means it. It has no HTML but <sup> and <sub>."""
    # The first two would swallow text, and the last would take an indent for code.
    parser = MarkdownIt("commonmark", {"html": False}).disable(["reference", "image", "code"])
    parser.block.ruler.at("fence", _fence, {"alt": ["paragraph", "blockquote", "list"]})
    parser.inline.ruler.before("emphasis", "prose", _inline)
    return parser


def _fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A row of tildes is a scene break."""
    line = state.src[state.bMarks[start] + state.tShift[start] : state.eMarks[start]]
    return bool(line.strip("~ \t")) and fence(state, start, end, silent)


def _inline(state: StateInline, silent: bool) -> bool:
    """<sup> and <sub>; and a row of more marks than any emphasis has, which is text."""
    if found := _TOO_MANY.match(state.src, state.pos, state.posMax):
        state.pending += "" if silent else found[0]
    elif not (found := _SCRIPT.match(state.src, state.pos, state.posMax)):
        return False
    elif not silent:
        state.push(f"{found[2]}_{'close' if found[1] else 'open'}", found[2], 0)
    state.pos = found.end()
    return True


_MARKDOWN = for_prose().disable("link")


def escaped(text: str) -> str:
    return _INLINE.sub(r"\\\g<0>", text)


def as_paragraph(markdown: str) -> str:
    """Keep a line that merely begins like a list or a heading from becoming one."""
    return _LINE_START.sub(r"\g<0>\\", markdown)


def literal(text: str) -> str:
    """Markdown that reads exactly as this plain text does."""
    return as_paragraph(escaped(text))


def plain(markdown: str) -> str:
    tokens = _MARKDOWN.parseInline(markdown)[0].children or []
    return "".join(" " if token.type.endswith("break") else token.content for token in tokens)


def emphasised(runs: Iterable[Run]) -> str:
    merged = [
        ("".join(text for text, _ in group), marks)
        for marks, group in groupby((run for run in runs if run[0]), key=lambda run: run[1])
    ]
    out: list[str] = []
    worn: list[str] = []
    for text, marks in [*_trimmed(merged), ("", ())]:
        if text.isspace():
            out.append(text)
            continue
        gap = ""
        while out and out[-1].isspace():
            gap = out.pop() + gap
        while not set(worn) <= set(marks):
            out.append(worn.pop())
        fresh = [mark for mark in marks if mark not in worn]
        worn += fresh
        out += filter(None, [gap, *fresh, text])
    return "".join(out)


def _trimmed(runs: list[Run]) -> Iterator[Run]:
    """A mark works only if it hugs a word, or has a space on its outer side."""
    for index, (text, marks) in enumerate(runs):
        start, end = len(text) - len(text.lstrip()), len(text.rstrip())
        if marks and (edges := _EDGES.fullmatch(text)):
            if index and not start and _is_tight(runs[index - 1], -1):
                start = edges.end(1)
            if index + 1 < len(runs) and end == len(text) and _is_tight(runs[index + 1], 0):
                end = edges.start(3) if edges[2] else 0
        end = max(start, end)
        for part, worn in (text[:start], ()), (text[start:end], marks), (text[end:], ()):
            yield from ((bit, worn) for bit in re.split(r"(^\s+|(?<!\s)\s+$)", part) if bit)


def _is_tight(neighbour: Run, side: int) -> bool:
    text, marks = neighbour
    return text[side].isalnum() or (bool(marks) and not text[side].isspace())
