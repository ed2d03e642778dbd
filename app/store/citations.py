"""Where a cited sentence is today, after whatever edits, splits and merges.

A fact, a proposal or a reply keeps the sentence as it was cited, so it is looked for when it is
read. A finding or a comment keeps today's words instead, which `store.anchors` moves at each save.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import StrEnum

from sqlmodel import col, select

from app.core import locating
from app.core.anchor import DISTINCTIVE
from app.store import merged, search
from app.store.database import Db
from app.store.outline import Node, Outline
from app.store.tables import Prose

_ALIKE = 0.6
"""Two sentences that share this much of their words, in order, are one that was reworded."""


class Fate(StrEnum):
    UNCHANGED = "unchanged"
    REWORDED = "reworded"
    GONE = "gone"


@dataclass(frozen=True)
class Citation:
    scene: Node | None
    """None for the manuscript's start. A scene in the trash keeps its place."""
    quote: str = ""
    """As it reads today, or as it read before it went."""
    start: int = 0
    fate: Fate = Fate.UNCHANGED

    @property
    def position(self) -> tuple[int, int]:
        """In reading order."""
        return (self.scene.index if self.scene else -1, self.start)


def standing_in_for(outline: Outline, scene: Node | None) -> Node | None:
    """The scene itself, or if it is in the trash, the one that follows it."""
    return outline.nodes[scene.index] if scene and scene.index < len(outline) else None


def starting_in(outline: Outline, scene: Node | None) -> Node | None:
    """As `standing_in_for`, but the last scene if none follows, since None means the start."""
    return outline.nodes[min(scene.index, len(outline) - 1)] if scene and outline.nodes else None


class Citations:
    """Reads each scene's text once, and only when a sentence is looked for in it."""

    def __init__(
        self,
        db: Db,
        project_id: str,
        cited: Iterable[str | None] = (),
        outline: Outline | None = None,
    ) -> None:
        """The scenes in `cited` are read at one go. An `outline` spares reading that again."""
        self.outline = outline or Outline.of(db, project_id)
        self._db, self._project_id = db, project_id
        self._texts: dict[str, str] = {}
        self._read(filter(None, map(self.outline.get, cited)))

    def scene(self, prose_id: str | None) -> Node | None:
        """The scene, or the one that it was merged into."""
        node = self.outline.end(prose_id)
        if node and node.removed:
            return self.outline.end(merged.home(self._db, self._db.get_one(Prose, node.id)).id)
        return node

    def locate(self, prose_id: str | None, quote: str) -> Citation:
        scene = self.scene(prose_id)
        if not quote.strip():
            return Citation(scene)
        found = self._unchanged(scene, quote) or (scene and self._reworded(scene, quote))
        return found or Citation(scene, quote, fate=Fate.GONE)

    def _unchanged(self, scene: Node | None, quote: str) -> Citation | None:
        for node, text in self._with_texts([scene] if scene and not scene.removed else []):
            if (start := text.find(quote)) >= 0:
                return Citation(node, quote, start)
        rewrapped = re.compile(r"\s+".join(map(re.escape, quote.split())))
        index = scene.index if scene else 0
        # The index spares reading the whole book for each sentence that has changed.
        holders = search.prose_with(self._db, self._project_id, quote)
        nearest_first = sorted(
            filter(None, map(self.outline.get, holders)),
            key=lambda node: (abs(node.index - index), node.index),
        )
        if len(quote) < DISTINCTIVE:
            nearest_first = [node for node in nearest_first if abs(node.index - index) <= 1]
        for node, text in self._with_texts(nearest_first):
            if match := rewrapped.search(text):
                return Citation(node, match.group(), match.start())
        return None

    def _reworded(self, scene: Node, quote: str) -> Citation | None:
        """A split may also have taken it to the scene before or after."""
        words = locating.sought(quote)
        around = self.outline.nodes[max(scene.index - 1, 0) : scene.index + 2]
        best, likeness = None, _ALIKE
        for node, text in self._with_texts(around):
            if match := locating.best(text, words):
                sentence, _ = match.sentence()
                ratio = SequenceMatcher(None, words, locating.sought(sentence.text)).ratio()
                if ratio >= likeness:
                    best = Citation(node, sentence.text, sentence.start, Fate.REWORDED)
                    likeness = ratio
        return best

    def _with_texts(self, nodes: list[Node]) -> Iterator[tuple[Node, str]]:
        self._read(nodes)
        return ((node, self._texts[node.id]) for node in nodes)

    def _read(self, nodes: Iterable[Node]) -> None:
        if unread := {node.id for node in nodes} - self._texts.keys():
            query = select(Prose.id, Prose.text).where(col(Prose.id).in_(unread))
            self._texts.update(self._db.exec(query).all())
