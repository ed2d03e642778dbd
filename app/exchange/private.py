"""What a writer's Markdown holds for their own eyes: comments, and the targets of wiki links."""

import re
from collections.abc import Iterator
from dataclasses import replace

from app.exchange.portable_project import PortableProse

_CLOSERS = {"%%": "%%", "<!--": "-->", "{>>": "<<}"}
_OPENER = re.compile(r"\\.|%%|<!--|\{>>")
_WIKI_LINK = re.compile(r"\\.|!?\[\[(?:[^\[\]|\n]{0,500}\|)?([^\[\]\n]{1,500})\]\]")
_GAP = re.compile(r"(?<!\s)\s*+\0[\s\0]*+(?=(.?))")
"""Where comments stood, marked by a character that no stored text has, with the space around."""


def comments(text: str) -> Iterator[tuple[int, int]]:
    """Where each starts and ends. One that is never closed is only text."""
    unclosed, at = set[str](), 0
    while found := _OPENER.search(text, at):
        at = found.end()
        if (closer := _CLOSERS.get(found[0])) and closer not in unclosed:
            if (end := text.find(closer, at)) < 0:
                unclosed.add(closer)
            else:
                at = end + len(closer)
                yield found.start(), at


def without_comments(text: str) -> str:
    """Of the spaces or line breaks on either side of a comment, the wider stays."""
    edges = [0, *(edge for span in comments(text) for edge in span), len(text)]
    if len(edges) == 2:
        return text

    def closed(gap: re.Match[str]) -> str:
        widest = max(gap[0].split("\0"), key=lambda space: (space.count("\n"), len(space)))
        return "" if gap[1] in ".,;" and gap[0].endswith("\0") and "\n" not in widest else widest

    kept = (text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return _GAP.sub(closed, "\0".join(kept)).strip()


def public(text: str) -> str:
    """The text as a reader is to see it."""
    return _WIKI_LINK.sub(lambda link: link[1] or link[0], without_comments(text))


def published(pieces: list[PortableProse]) -> list[PortableProse]:
    return [
        replace(
            piece,
            title=public(piece.title) or "Untitled",
            text=public(piece.text),
            children=published(piece.children),
        )
        for piece in pieces
        if not piece.left_out
    ]
