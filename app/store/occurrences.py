"""Every place where some words occur in a manuscript."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial

from sqlmodel import col, select

from app.core import limits
from app.core.errors import Invalid, TooMuch
from app.store.database import Db, get
from app.store.outline import Node, Outline
from app.store.tables import Project, Prose

LONGEST = 1_000
MOST_PLACES = 100_000
_CONTEXT = 70
_SHORTEST_CLUE = 3
"""Fewer characters are in so many places that trying each is slower than reading everything."""
_LIKE_ASCII = "\u0130\u0131\u017f\u212a"
"""The only other letters that match one of ASCII's when capitals are ignored."""


@cache
def _letter() -> str:
    """A pattern. `\\w` leaves out accents and vowel signs that are characters of their own."""
    scripts = map(chr, (*range(0x300, 0xFE00), *range(0x10000, 0x12000)))
    marks = "".join(one for one in scripts if unicodedata.category(one).startswith("M"))
    return rf"(?:[^\W_]|[{marks}])"


@dataclass(frozen=True)
class SoughtText:
    """Literal text, never a pattern."""

    find: str
    whole_words: bool = False
    match_case: bool = False

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        if not limits.checked(self.find, "What to find", LONGEST, may_be_empty=True):
            raise Invalid("Say what to find.")
        source = re.escape(self.find)
        # Looking behind only after a match is several times quicker than before each character.
        if self.whole_words and re.match(_letter(), self.find[0]):
            source += rf"(?<!{_letter()}.{{{len(self.find)}}})"
        if self.whole_words and re.match(_letter(), self.find[-1]):
            source += rf"(?!{_letter()})"
        return re.compile(source, re.DOTALL | (0 if self.match_case else re.IGNORECASE))

    def finder(self) -> Callable[[str], list[tuple[int, int]]]:
        """Gives the start and the end of each place in a text."""
        if self.match_case or not self.find.isascii() or len(self.find) < _SHORTEST_CLUE:
            return partial(_spans, self.pattern)
        return partial(_spans_at_clue, self.pattern, self.find.lower().encode())


def _spans(pattern: re.Pattern[str], text: str) -> list[tuple[int, int]]:
    return [match.span() for match in pattern.finditer(text)]


def _spans_at_clue(pattern: re.Pattern[str], clue: bytes, text: str) -> list[tuple[int, int]]:
    """A pattern that ignores capitals reads slowly, so it is tried only where it may match."""
    if any(letter in text for letter in _LIKE_ASCII):
        return _spans(pattern, text)
    # Each character becomes one byte, so offsets hold.
    lowered, spans, at = text.encode("ascii", "replace").lower(), [], 0
    while (at := lowered.find(clue, at)) >= 0:
        if match := pattern.match(text, at):
            spans.append(match.span())
        at = match.end() if match else at + 1
    return spans


@dataclass(frozen=True)
class Occurrence:
    start: int
    before: str
    text: str
    after: str


@dataclass(frozen=True)
class SceneOccurrences:
    """The places in one scene."""

    node: Node
    place: str
    text: str
    spans: list[tuple[int, int]]

    def occurrence(self, number: int) -> Occurrence:
        """With the words around it, as far as its paragraph goes."""
        start, end = self.spans[number]
        before = self.text[max(start - _CONTEXT, 0) : start]
        after = self.text[end : end + _CONTEXT]
        before = "…" + before.split(" ", 1)[-1] if start > _CONTEXT else before
        after = after.rsplit(" ", 1)[0] + "…" if end + _CONTEXT < len(self.text) else after
        return Occurrence(
            start, before.rpartition("\n\n")[2], self.text[start:end], after.partition("\n\n")[0]
        )


def find(db: Db, project_id: str, sought: SoughtText) -> list[SceneOccurrences]:
    """In reading order."""
    spans_in, outline = sought.finder(), Outline.of(db, get(db, Project, project_id).id)
    query = select(Prose.id, Prose.text).where(Prose.project_id == project_id, ~col(Prose.removed))
    found, count = [], 0
    for prose_id, text in db.exec(query):
        spans = spans_in(text)
        if (count := count + len(spans)) > MOST_PLACES:
            raise TooMuch(f"That is in more than {MOST_PLACES:,} places. Look for more of it.")
        if spans and (node := outline.get(prose_id)):
            found.append(SceneOccurrences(node, outline.place(prose_id), text, spans))
    return sorted(found, key=lambda one: one.node.index)
