"""Finding the passages of a book that bear on a question or a claim."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from app.context.book import Book
from app.context.word_index import WordIndex
from app.core.english import FUNCTION_WORDS
from app.core.folding import fold
from app.core.languages import ENGLISH
from app.core.watch import Silent, Watch
from app.engine.abilities import Judge

_WORTH_OF_WORDS = 0.2
_OF_EACH_KIND = 20


@dataclass(frozen=True)
class Hit:
    passage: range
    relevance: float
    """Log-odds, roughly. Outside English only their order means anything."""


class BookSearch:
    """Full-text search proposes passages, and the judge's ranker orders them."""

    def __init__(self, book: Book, judge: Judge, watch: Watch) -> None:
        self._book, self._judge, self._watch = book, judge, Silent(watch)

    def passages(self, query: str, within: Container[str] | None, most: int = 20) -> list[Hit]:
        """The best first. `within` holds the ids of the scenes to look in."""
        return self._ranked(query, self._inside(self._book.index.with_any(query), within)[:most])

    def passages_in_other_words(self, claim: str, within: Container[str] | None) -> list[Hit]:
        """As `passages`, with those that are near in subject too. It reads every sentence once."""
        book, matched = self._book, self._book.index.with_any(claim)
        [near] = self._judge.nearness([claim], book.texts, self._watch)
        nearest = Counter(
            {row: max(near[one.start : one.stop]) for row, one in enumerate(book.passages)}
        )
        by_subject = {row: matched.get(row, 0.0) for row, _ in nearest.most_common()}
        found = (self._inside(scores, within)[:_OF_EACH_KIND] for scores in (matched, by_subject))
        return self._ranked(claim, list(dict.fromkeys(chain.from_iterable(found))))

    def likeliest_passage(self, query: str, within: Container[str]) -> range | None:
        """By its words alone, leaving out the commonest, which is quick."""
        telling = " ".join(word for word in fold(query).split() if word not in FUNCTION_WORDS)
        found = self._inside(self._book.index.with_any(telling), within)
        return found[0][0] if found else None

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

    def rank(self, query: str, texts: list[str]) -> list[float]:
        if self._book.language != ENGLISH:
            return [0.0] * len(texts)
        return self._judge.relevance(query, texts, self._watch)

    def _ranked(self, query: str, found: Sequence[tuple[range, float]]) -> list[Hit]:
        texts = [self._book.join(passage) for passage, _ in found]
        hits = (
            Hit(passage, ranked + _WORTH_OF_WORDS * matched)
            for (passage, matched), ranked in zip(found, self.rank(query, texts), strict=True)
        )
        return sorted(hits, key=lambda hit: -hit.relevance)

    def _inside(
        self, scores: dict[int, float], within: Container[str] | None
    ) -> list[tuple[range, float]]:
        book = self._book
        found = ((book.passages[row], score) for row, score in scores.items())
        return [one for one in found if within is None or book.scene_of(one[0].start).id in within]
