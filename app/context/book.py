"""A manuscript as the moves read it: numbered sentences, in reading order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from app.context.passages import joined, passages, window
from app.context.project_state import Heading
from app.context.sentences import Sentence, read
from app.context.word_index import WordIndex
from app.core.languages import language_of
from app.core.words import ProseKind

_PASSAGE_WORDS = 150
_SAMPLED_SENTENCES = 12


@dataclass(frozen=True)
class Scene:
    id: str
    text: str
    is_real: bool = True
    """False where the writer has tagged it as a dream or the like."""


@dataclass(frozen=True)
class Quote:
    """A real sentence: `text` stands at `start` in the prose."""

    prose_id: str
    text: str
    start: int


@lru_cache(maxsize=2048)
def _divided(text: str) -> tuple[list[Sentence], list[range]]:
    """Kept by the text, so that only a scene that has changed is divided again."""
    sentences = read(text)
    return sentences, passages(sentences, _PASSAGE_WORDS)


class Book:
    """A sentence is known by its place in `sentences`. A passage is a paragraph or a few."""

    def __init__(self, scenes: Sequence[Scene], outline: Sequence[Heading] = ()) -> None:
        self.scenes, self.outline = scenes, outline
        self.sentences: list[Sentence] = []
        self.passages: list[range] = []
        self.extents: dict[str, range] = {}
        """The sentences of each scene."""
        self._scene_of: list[Scene] = []
        for scene in scenes:
            sentences, cut = _divided(scene.text)
            first = len(self.sentences)
            self.sentences += sentences
            self._scene_of += [scene] * len(sentences)
            self.passages += [range(first + one.start, first + one.stop) for one in cut]
            self.extents[scene.id] = range(first, len(self.sentences))
        self.texts = [sentence.text for sentence in self.sentences]

    @cached_property
    def language(self) -> str:
        return language_of(" ".join(self.texts[:: len(self.texts) // _SAMPLED_SENTENCES + 1]))

    @cached_property
    def index(self) -> WordIndex:
        """Of its passages."""
        return WordIndex(map(self.join, self.passages))

    def scene_of(self, at: int) -> Scene:
        return self._scene_of[at]

    def quote(self, at: int) -> Quote:
        span = self.sentences[at].span
        return Quote(self._scene_of[at].id, span.text, span.start)

    def join(self, stretch: range) -> str:
        return joined(self.sentences[stretch.start : stretch.stop])

    def window(self, at: int) -> range:
        """A sentence and its nearest neighbours in its scene."""
        extent = self.extents[self._scene_of[at].id]
        around = window(self.texts, at)
        return range(max(around.start, extent.start), min(around.stop, extent.stop))

    def within(self, rows: Iterable[int]) -> set[str]:
        """The ids of the scenes in some rows of the outline."""
        return {self.outline[row].id for row in rows} & self.extents.keys()

    def title_at(self, at: int) -> str:
        """That of the sentence's chapter, or of its scene if that is in none."""
        return self._titles.get(self._scene_of[at].id, "")

    @cached_property
    def _titles(self) -> dict[str, str]:
        titles, chapter = {}, None
        for heading in self.outline:
            if heading.kind is ProseKind.CHAPTER:
                chapter = heading
            elif chapter and heading.depth <= chapter.depth:
                chapter = None
            titles[heading.id] = (chapter or heading).title
        return titles
