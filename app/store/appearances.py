"""Every place where the manuscript mentions an entry of the story bible."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import groupby, islice

from sqlmodel import col, select

from app.core.mentions import NameFinder
from app.core.text import Span, digest, sentences
from app.core.words import ProseKind
from app.store import bible
from app.store.database import Db
from app.store.outline import Node, Outline
from app.store.tables import Prose

_REACH = 1000
"""Characters. A sentence that runs further from the name than this is cut off."""
_READ_AT_ONCE = 100
_WORD = re.compile(r"[^\W_]+")
_VERSIONS = """SELECT prose.id, prose.clock || ' ' || coalesce(revision.created, '') FROM prose
               LEFT JOIN revision USING (clock) WHERE project_id = ?"""
"""With the time, since restoring a backup sets the clock back."""
_NONE = ("", 0)


@dataclass(frozen=True)
class Mention:
    scene: Node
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


class Appearances:
    """Of some names. One that is part of another entry's longer name is not a mention."""

    def __init__(self, db: Db, outline: Outline, project_id: str, names: Collection[str]) -> None:
        every = dict.fromkeys(bible.names(db, project_id), False) | dict.fromkeys(names, True)
        self._db, self._outline, self._project_id = db, outline, project_id
        self._finder, self._clues = NameFinder(every), _clues(names)
        self._reach = 2 * max(map(len, _sharing_a_word(every, names)), default=0)
        self._key = digest(project_id, repr(sorted(every.items())))

    def first(self) -> Mention | None:
        return next(self._within(self._outline.nodes), None)

    def by_chapter(self) -> list[tuple[Node, int]]:
        """Each chapter that has words, with its number of mentions."""
        written = (node for node in self._outline if node.own_words)
        chapters = groupby(written, key=partial(_chapter, self._outline))
        return [(one, sum(self._counts[node.id] for node in nodes)) for one, nodes in chapters]

    def count(self, chapter: Node | None = None) -> int:
        return sum(self._counts[scene.id] for scene in self._scenes(chapter))

    def listed(self, skip: int, most: int, chapter: Node | None = None) -> list[Mention]:
        """In reading order. Only the scenes that hold these are read."""
        holders, passed, seen = list[Node](), 0, 0
        for scene in self._scenes(chapter):
            if seen + self._counts[scene.id] <= skip:
                passed += self._counts[scene.id]
            elif seen < skip + most:
                holders.append(scene)
            seen += self._counts[scene.id]
        return list(islice(self._within(holders), skip - passed, skip - passed + most))

    def _scenes(self, chapter: Node | None) -> Iterator[Node]:
        """Those with a mention."""
        for scene in self._outline.under(chapter.id if chapter else None):
            if self._counts[scene.id] and chapter in (None, _chapter(self._outline, scene)):
                yield scene

    @cached_property
    def _counts(self) -> dict[str, int]:
        """By scene. Each revision of a scene is counted once."""
        rows = self._db.connection().exec_driver_sql(_VERSIONS, (self._project_id,))
        versions: dict[str, str] = dict(rows.all())
        known = _tallies(self._key)
        tallies = known.copy()
        changed = [
            one for one in self._outline if tallies.get(one.id, _NONE)[0] != versions[one.id]
        ]
        for scene, text in self._with_texts(changed):
            tallies[scene.id] = known[scene.id] = versions[scene.id], len(self._spans(text))
        return {scene.id: tallies[scene.id][1] for scene in self._outline}

    def _within(self, scenes: Sequence[Node]) -> Iterator[Mention]:
        for scene, text in self._with_texts(scenes):
            yield from (Mention(scene, text, *span) for span in self._spans(text))

    def _spans(self, text: str) -> list[tuple[int, int]]:
        return [
            (offset + start, offset + end)
            for offset, stop in _stretches(text, self._clues, self._reach)
            for is_own, start, end in self._finder.find(text[offset:stop])
            if is_own
        ]

    def _with_texts(self, scenes: Sequence[Node]) -> Iterator[tuple[Node, str]]:
        for at in range(0, len(scenes), _READ_AT_ONCE):
            some = scenes[at : at + _READ_AT_ONCE]
            wanted = col(Prose.id).in_([scene.id for scene in some])
            texts = dict(self._db.exec(select(Prose.id, Prose.text).where(wanted)).all())
            yield from ((scene, texts[scene.id]) for scene in some)


@lru_cache(maxsize=64)
def _tallies(key: str) -> dict[str, tuple[str, int]]:
    """For one set of names, the version of each scene that was last counted, and its count.

    It outlives a request, and so holds none of the writer's words.
    """
    return {}


def first(db: Db, project_id: str, names: Collection[str]) -> str | None:
    """The first sentence that has one of the names."""
    mention = Appearances(db, Outline.of(db, project_id), project_id, names).first()
    return mention.sentence.text if mention else None


def _sharing_a_word(every: Collection[str], names: Collection[str]) -> list[str]:
    """No other name can overlap a mention."""
    words = {word.lower() for name in names for word in _WORD.findall(name)}
    return [name for name in every if any(word in name.lower() for word in words)]


def _chapter(outline: Outline, node: Node) -> Node:
    """The scene itself, if no chapter holds it."""
    parent = outline.get(node.parent_id)
    return parent if parent and parent.kind is ProseKind.CHAPTER else node


def _clues(names: Collection[str]) -> set[str]:
    """The longest word of each name, as it may be written."""
    words = (max(_WORD.findall(name), key=len, default="") for name in names)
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
