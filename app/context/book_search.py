"""Finding the passages of a book that bear on a question or a claim."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import starmap
from statistics import fmean, pstdev

from app.context.book import Book
from app.context.word_index import WordIndex
from app.core.english import FUNCTION_WORDS
from app.core.folding import fold
from app.core.languages import ENGLISH
from app.core.text import count_words
from app.core.watch import Silent, Watch
from app.engine.abilities import Judge

# As found on the questions for tuning.
_WORTH_OF_WORDS, _STEEPNESS = 0.2, 3.0
_REACH, _OWN_SHARE = 4, 0.2
_MOST_WORDS = 20
_SEQUEL_WORDS = 25


@dataclass(frozen=True)
class Hit:
    passage: range
    relevance: float
    """From `passages`, log-odds, roughly. Outside English only their order means anything."""


class BookSearch:
    """Full-text search proposes passages, and the judge's ranker orders them."""

    def __init__(self, book: Book, judge: Judge, watch: Watch) -> None:
        self._book, self._judge, self._watch = book, judge, Silent(watch)

    def passages(self, query: str, within: Container[str] | None, most: int = 20) -> list[Hit]:
        """The best first. `within` holds the ids of the scenes to look in."""
        found = self._inside(self._matching_in_place(query), within)
        found = nlargest(most, found, key=lambda one: one[1])
        ranked = self.rank(query, [self._book.join(passage) for passage, _ in found])
        # Only the best match adds its whole worth. The others fall behind it more steeply.
        excess = (_STEEPNESS - 1) * found[0][1] if found else 0
        hits = (
            Hit(passage, odds + _WORTH_OF_WORDS * (_STEEPNESS * matched - excess))
            for (passage, matched), odds in zip(found, ranked, strict=True)
        )
        return sorted(hits, key=lambda hit: -hit.relevance)

    def passages_about(self, claim: str, topic: str, within: Container[str] | None) -> list[Hit]:
        """The best first, for a claim that may share no word with them. It reads the whole book.

        `topic` is the claim without its names, which would drown what it says of them. A passage
        counts by the claim's words, by its nearest sentence, and by how near it is as a whole.
        """
        book, matched = self._book, self._matching(claim)
        [by_sentence] = self._judge.nearness([topic], book.texts, self._watch)
        [as_a_whole] = self._judge.nearness([topic], [*map(book.join, book.passages)], self._watch)
        measures = (
            [matched.get(row, 0.0) for row in range(len(book.passages))],
            [max(by_sentence[one.start : one.stop]) for one in book.passages],
            as_a_whole,
        )
        totals = map(sum, zip(*map(_standardised, measures), strict=True))
        hits = starmap(Hit, self._inside(dict(enumerate(totals)), within))
        return sorted(hits, key=lambda hit: -hit.relevance)

    def likeliest_passages(self, query: str, within: Container[str]) -> list[range]:
        """The best first, by their words alone, which is quick."""
        return [passage for passage, _ in self._inside(self._matching(query), within)]

    def mentions(self, phrases: Iterable[str], within: Container[str] | None) -> list[int]:
        """The sentences that hold every word of one of the phrases, in any form. In order."""
        found: set[int] = set()
        for phrase in phrases:
            passages = self._inside(self._book.index.with_all(phrase), within)
            near = [at for passage, _ in passages for at in passage]
            index = WordIndex(self._book.texts[at] for at in near)
            found.update(near[row] for row in index.with_all(phrase))
        return sorted(found)

    def best_sentence(self, query: str, stretch: range) -> int:
        texts = self._book.texts[stretch.start : stretch.stop]
        matched, ranked = WordIndex(texts).with_any(query), self.rank(query, texts)
        scores = [odds + _WORTH_OF_WORDS * matched.get(row, 0) for row, odds in enumerate(ranked)]
        return stretch[scores.index(max(scores))]

    def with_its_sequel(self, query: str, passage: range, within: Container[str] | None) -> range:
        """A passage can end just where it gets to the point. This reads on a little from there."""
        book, at = self._book, self.best_sentence(query, passage)

        def may_be_read(other: int) -> bool:
            return 0 <= other < len(book.texts) and (
                within is None or book.scene_of(other).id in within
            )

        start, stop = at - may_be_read(at - 1), at + 1
        while may_be_read(stop) and count_words(book.join(range(at + 1, stop))) < _SEQUEL_WORDS:
            stop += 1
        return range(min(start, passage.start), max(stop, passage.stop))

    def rank(self, query: str, texts: list[str]) -> list[float]:
        if self._book.language != ENGLISH:
            return [0.0] * len(texts)
        return self._judge.relevance(query, texts, self._watch)

    def _matching(self, query: str) -> dict[int, float]:
        return self._book.index.with_any(" ".join(telling_words(query)))

    def _matching_in_place(self, query: str) -> dict[int, float]:
        """A word counts most in the passage itself, and also in those around it, which name the
        people and the place where the passage says only "she" and "there"."""
        scores = {row: _OWN_SHARE * score for row, score in self._matching(query).items()}
        for word in telling_words(query)[:_MOST_WORDS]:
            around: dict[int, float] = {}
            for row, score in self._book.index.with_any(word).items():
                for other in range(row - _REACH, row + _REACH + 1):
                    around.setdefault(other, score)  # The best comes first.
            for row in scores.keys() & around.keys():
                scores[row] += (1 - _OWN_SHARE) * around[row]
        return scores

    def _inside(
        self, scores: dict[int, float], within: Container[str] | None
    ) -> list[tuple[range, float]]:
        book = self._book
        found = ((book.passages[row], score) for row, score in scores.items())
        return [one for one in found if within is None or book.scene_of(one[0].start).id in within]


def telling_words(query: str) -> list[str]:
    return [word for word in dict.fromkeys(fold(query).split()) if word not in FUNCTION_WORDS]


def _standardised(scores: Sequence[float]) -> list[float]:
    """How many standard deviations each is above the mean."""
    if not scores:
        return []
    mean, spread = fmean(scores), pstdev(scores) or 1
    return [(score - mean) / spread for score in scores]
