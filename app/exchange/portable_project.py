"""A project as plain values. Every importer makes one, and every exporter takes one."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from app.core import limits
from app.core.text import excerpt
from app.core.words import ProseKind
from app.exchange.blocks import Block, Document, PortableComment
from app.exchange.choices import ReadAs
from app.exchange.naming import stem

_STAND_IN = re.compile(r"(Scene \d+|Untitled|)")


@dataclass
class PortableProse:
    """A part, chapter or scene."""

    kind: ProseKind
    title: str = ""
    text: str = ""
    children: list["PortableProse"] = field(default_factory=list)
    tags: list[str] | None = None
    """None where the format has no tags."""
    key: str = ""
    """What its source knows it by, if anything but its place."""
    titled_here: bool = False
    """The source gave it no title, so this one is only a stand-in."""
    synopsis: str | None = None
    status: str | None = None
    left_out: bool | None = None
    """As with tags, each of these three is None where the source does not say."""

    @property
    def details(self) -> dict[str, Any]:
        every = {"synopsis": self.synopsis, "status": self.status, "left_out": self.left_out}
        return {name: value for name, value in every.items() if value is not None}

    @property
    def is_nameless(self) -> bool:
        return bool(_STAND_IN.fullmatch(self.title))


@dataclass
class PortableEntry:
    """A note, an intent, a task, a fact or a finding."""

    key: str
    text: str
    fields: dict[str, Any] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)
    """For each column that points at another record, that record's key."""
    created: datetime | None = None


@dataclass
class PortableBibleEntry(PortableEntry):
    """Its text is its name."""

    facts: list[PortableEntry] = field(default_factory=list)


@dataclass
class PortableProject:
    title: str = ""
    pieces: list[PortableProse] = field(default_factory=list)
    notes: list[PortableEntry] = field(default_factory=list)
    intents: list[PortableEntry] = field(default_factory=list)
    bible: list[PortableBibleEntry] = field(default_factory=list)
    tasks: list[PortableEntry] = field(default_factory=list)
    findings: list[PortableEntry] = field(default_factory=list)
    comments: list[PortableComment] = field(default_factory=list)
    voice_card: str | None = None
    author: str = ""
    language: str = "en"
    could_be: ReadAs | None = None
    """The other way to read its source, if there is one."""
    has_marks: bool = False
    """It is plain text that may have been meant as Markdown."""
    left_out: list[str] = field(default_factory=list)
    set_aside: list[str] = field(default_factory=list)
    """Text of the source that is no part of the book, and that `left_out` does not quote."""
    passed_over: set[str] = field(default_factory=set)
    """Files that were not meant to be read. `left_out` names any that the writer wrote."""
    blocks: dict[str, list[Block]] = field(default_factory=dict)
    """Each file that was split at its headings, in order, before any mending."""
    as_carried: Callable[[str], str] | None = None
    """The same for two texts that the source's format cannot tell apart."""
    scene_titles: bool = True
    """Whether a docx or an EPUB shows the titles of scenes inside a chapter."""

    @property
    def entries(self) -> list[PortableEntry]:
        """All that it holds but prose and comments."""
        facts = (fact for entry in self.bible for fact in entry.facts)
        return [*self.notes, *self.intents, *self.bible, *facts, *self.tasks, *self.findings]

    def add_remarks(self, name: str, other: "PortableProject | Document") -> None:
        """Take in the comments of one of the source's files, and what was left out of it."""
        self.comments += other.comments
        self.left_out += [f"{name}: {line}" for line in other.left_out]
        self.set_aside += other.set_aside

    def title_or(self, source: str) -> str:
        """What a new project is called."""
        title = self.title.strip() or stem(source).strip() or "Untitled"
        return title if len(title) <= limits.TITLE else excerpt(title, limits.TITLE - 1)


def walk(pieces: list[PortableProse], depth: int = 0) -> Iterator[tuple[PortableProse, int]]:
    """Each piece in reading order, with its depth."""
    for piece in pieces:
        yield piece, depth
        yield from walk(piece.children, depth + 1)
