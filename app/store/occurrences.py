"""Every place where some words occur in a manuscript."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, cached_property

from sqlmodel import col, select

from app.core import limits
from app.core.errors import Invalid, TooMuch
from app.store.database import Db, get
from app.store.outline import Node, Outline
from app.store.tables import Project, Prose

LONGEST = 1_000
MOST_PLACES = 100_000
_CONTEXT = 70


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
    pattern, outline = sought.pattern, Outline.of(db, get(db, Project, project_id).id)
    query = select(Prose.id, Prose.text).where(Prose.project_id == project_id, ~col(Prose.removed))
    found, count = [], 0
    for prose_id, text in db.exec(query):
        spans = [match.span() for match in pattern.finditer(text)]
        if (count := count + len(spans)) > MOST_PLACES:
            raise TooMuch(f"That is in more than {MOST_PLACES:,} places. Look for more of it.")
        if spans and (node := outline.get(prose_id)):
            found.append(SceneOccurrences(node, outline.place(prose_id), text, spans))
    return sorted(found, key=lambda one: one.node.index)
