"""A manuscript as the moves read it: numbered sentences, in reading order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise, starmap

from app.context.passages import joined, passages, window
from app.context.project_state import Heading
from app.context.sentences import Sentence, read
from app.context.word_index import WordIndex
from app.core.anchor import Anchor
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
class Quote(Anchor):
    """The anchor of a sentence that was just read, and so is known to be in its place."""

    start: int

    @property
    def text(self) -> str:
        return self.quote


@lru_cache(maxsize=2048)
def _divided(text: str) -> tuple[list[Sentence], list[range]]:
    """Kept by the text, so that only a scene that has changed is divided again."""
    sentences = read(text)
    return sentences, passages(sentences, _PASSAGE_WORDS)


class Book:
    """A sentence is known by its place in `sentences`. A passage is a paragraph or a few."""

    def __init__(self, scenes: Sequence[Scene], outline: Sequence[Heading] = ()) -> None:
        self.scenes, self.outline = scenes, outline

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [sentence for scene in self.scenes for sentence in _divided(scene.text)[0]]

    @cached_property
    def texts(self) -> list[str]:
        return [sentence.text for sentence in self.sentences]

    @cached_property
    def extents(self) -> dict[str, range]:
        """The sentences of each scene."""
        edges = accumulate((len(_divided(scene.text)[0]) for scene in self.scenes), initial=0)
        return dict(
            zip((one.id for one in self.scenes), starmap(range, pairwise(edges)), strict=True)
        )

    @cached_property
    def passages(self) -> list[range]:
        return [passage for scene in self.scenes for passage in self.passages_of(scene)]

    @cached_property
    def _scene_of(self) -> list[Scene]:
        return [scene for scene in self.scenes for _ in self.extents[scene.id]]

    @cached_property
    def language(self) -> str:
        return language_of(" ".join(self.texts[:: len(self.texts) // _SAMPLED_SENTENCES + 1]))

    @cached_property
    def index(self) -> WordIndex:
        """Of its passages."""
        return WordIndex(map(self.join, self.passages))

    def passages_of(self, scene: Scene) -> list[range]:
        first = self.extents[scene.id].start
        return [range(first + at.start, first + at.stop) for at in _divided(scene.text)[1]]

    def scene_of(self, at: int) -> Scene:
        return self._scene_of[at]

    def paragraph_of(self, at: int) -> tuple[str, int]:
        return self._scene_of[at].id, self.sentences[at].paragraph

    def quote(self, at: int) -> Quote:
        span = self.sentences[at].span
        return Quote(self._scene_of[at].id, span.text, span.start)

    def join(self, stretch: range) -> str:
        return joined(self.sentences[stretch.start : stretch.stop])

    def before(self, at: int, most: int = 3) -> str:
        """The sentences that lead up to one, in its scene."""
        return " ".join(self.texts[max(at - most, self.extents[self._scene_of[at].id].start) : at])

    def window(self, at: int) -> range:
        """A sentence and its nearest neighbours in its scene."""
        extent = self.extents[self._scene_of[at].id]
        around = window(self.texts, at)
        return range(max(around.start, extent.start), min(around.stop, extent.stop))

    def with_neighbours(self, passage: range) -> range:
        """A passage, and the one on each side of it in its scene."""
        own = self.passages_of(self._scene_of[passage.start])
        at = own.index(passage)
        near = own[max(at - 1, 0) : at + 2]
        return range(near[0].start, near[-1].stop)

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
