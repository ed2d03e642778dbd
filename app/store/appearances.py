"""Every place where the manuscript mentions an entry of the story bible."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby

from sqlmodel import col, select

from app.core.mentions import NameFinder
from app.core.text import Span, sentences
from app.core.words import ProseKind
from app.store import bible
from app.store.database import Db
from app.store.outline import Node, Outline
from app.store.tables import Prose

_REACH = 1000
"""Characters. A sentence that runs further from the name than this is cut off."""


@dataclass(frozen=True)
class Mention:
    scene: Node
    chapter: Node
    """The scene itself, if no chapter holds it."""
    scene_text: str
    start: int
    end: int

    @property
    def sentence(self) -> Span:
        text, floor = self.scene_text, max(self.start - _REACH, 0)
        offset = max(text.rfind("\n\n", floor, self.start), floor)
        around = sentences(text[offset : self.end + _REACH])
        own = [one for one in around if self.start - offset < one.end]
        last = next(one for one in own if self.end - offset <= one.end)
        start, end = offset + own[0].start, offset + last.end
        return Span(text[start:end], start, end)


def of(db: Db, outline: Outline, project_id: str, names: Collection[str]) -> Iterator[Mention]:
    """In reading order. A name that is part of another entry's longer name is not a mention."""
    every = dict.fromkeys(bible.names(db, project_id), False) | dict.fromkeys(names, True)
    finder, reach = NameFinder(every), 2 * max(map(len, every), default=0)
    own = select(Prose.id, Prose.text).where(Prose.project_id == project_id, ~col(Prose.removed))
    texts, clues = dict(db.exec(own).all()), _clues(names)
    for scene in outline:
        text, chapter = texts[scene.id], _chapter(outline, scene)
        for offset, stop in _stretches(text, clues, reach):
            for is_own, start, end in finder.find(text[offset:stop]):
                if is_own:
                    yield Mention(scene, chapter, text, offset + start, offset + end)


def first(db: Db, project_id: str, names: Collection[str]) -> str | None:
    """The first sentence that has one of the names."""
    mention = next(of(db, Outline.of(db, project_id), project_id, names), None)
    return mention.sentence.text if mention else None


def by_chapter(outline: Outline, mentions: Collection[Mention]) -> list[tuple[Node, int]]:
    """Each chapter that has words, with its number of mentions."""
    counts = Counter(mention.chapter.id for mention in mentions)
    chapters = (_chapter(outline, node) for node in outline if node.own_words)
    return [(chapter, counts[chapter.id]) for chapter, _ in groupby(chapters)]


def _chapter(outline: Outline, node: Node) -> Node:
    parent = outline.get(node.parent_id)
    return parent if parent and parent.kind is ProseKind.CHAPTER else node


def _clues(names: Collection[str]) -> set[str]:
    """The longest word of each name, as it may be written."""
    words = (max(re.findall(r"[^\W_]+", name), key=len, default="") for name in names)
    return {form for word in words if word for form in (word, word.upper(), word.capitalize())}


def _stretches(text: str, clues: set[str], reach: int) -> list[tuple[int, int]]:
    """Reading only around the clues is many times quicker than reading every word."""
    stretches: list[tuple[int, int]] = []
    for at in sorted(at for clue in clues for at in _occurrences(text, clue)):
        start = max(at - reach, 0)
        if stretches and start <= stretches[-1][1]:
            start, _ = stretches.pop()
        stretches.append((start, at + reach))
    return stretches


def _occurrences(text: str, clue: str) -> Iterator[int]:
    at = -1
    while (at := text.find(clue, at + 1)) >= 0:
        yield at
