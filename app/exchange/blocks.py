"""One file as a run of paragraphs and headings in Markdown, whatever its format."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime

from app.core.words import ProseKind

PART, CHAPTER, SCENE = KINDS = (ProseKind.PART, ProseKind.CHAPTER, ProseKind.SCENE)

BREAK = "* * *"
LONGEST_HEADING = 120
AROUND = 200
"""So many characters on each side of a comment help to find its place."""

_ORNAMENT = "⁂§◆◇\u2720-\u274b\u2756\u2765-\u2767"
_BREAK = re.compile(rf"(?:[*#~_=+•·–—{_ORNAMENT}-]\s*){{3,}}|[*#~{_ORNAMENT}]")
_UNSEEN = re.compile(r"[\\\xad\u200b\ufeff]")
_SENTENCE_END = re.compile(r"[.!?…。！？؟।\"”“’‘'»«›‹」』–—][)\]*_\\]*$")


@dataclass(frozen=True)
class Block:
    """A paragraph, or one line of it. With a level, it is a heading."""

    text: str
    level: float = 0
    title: str = ""
    continues: bool = False
    """Only a line break parts it from the block before."""
    blanks: int = 0
    """Empty paragraphs before it."""
    opens_page: bool = False
    kind: ProseKind | None = None
    """What it starts, once that is settled. mentat's own exports say so."""
    depth: int = len(KINDS)
    """At most this many pieces hold what it starts."""
    key: str = ""
    """The id that this had in the project that it was exported from."""


@dataclass(frozen=True)
class PortableComment:
    """A comment in a file, and the words that it is on."""

    text: str
    author: str = ""
    quote: str = ""
    before: str = ""
    after: str = ""
    """With `before`, some of the words around the quote."""
    within: str = ""
    """The key of its piece, if the source says."""
    is_exact: bool = False
    """It is from mentat itself, so `start` says where the quote is, or that it is gone."""
    start: int | None = None
    created: datetime | None = None
    resolved: bool = False
    is_in_footnote: bool = False
    """The source says so, and the words around the quote are then those of its footnotes."""

    def on(self, text: str, start: int, end: int) -> "PortableComment":
        before, after = text[max(start - AROUND, 0) : start], text[end : end + AROUND]
        return replace(self, before=before, quote=text[start:end], after=after)

    @property
    def line(self) -> str:
        """The paragraph that it is on."""
        return self.before.rpartition("\n")[2] + self.quote + self.after.partition("\n")[0]

    @property
    def listed(self) -> str:
        """As a line of what was left out."""
        return f"A comment{f' by {self.author}' if self.author else ''}: “{self.text}”"


@dataclass
class Document:
    blocks: list[Block]
    title: str = ""
    """What it calls itself, if it says."""
    left_out: list[str] = field(default_factory=list)
    set_aside: list[str] = field(default_factory=list)
    """Text of the file that is no part of the book, and that `left_out` does not quote."""
    comments: list[PortableComment] = field(default_factory=list)
    linked: dict[str, PortableComment] = field(default_factory=dict)
    """Where each of its links to no web page stands, by address."""

    def leave_out_comments(self) -> None:
        """A note has no margin."""
        self.left_out += [comment.listed for comment in self.comments]
        self.comments = []


def is_break(text: str) -> bool:
    return len(text) < LONGEST_HEADING and bool(_BREAK.fullmatch(_UNSEEN.sub("", text).strip()))


def ends_a_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text.rstrip()[-12:]))


def joined(blocks: Iterable[Block]) -> str:
    parts = [part for one in blocks for part in ("\n" if one.continues else "\n\n", one.text)]
    return "".join(parts[1:])
