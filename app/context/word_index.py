"""Full-text search over some texts, in memory, with English endings set aside."""

import sqlite3
import weakref
from collections.abc import Iterable

from app.core.folding import fold

_MOST_TERMS = 60


class WordIndex:
    """A search gives the number of each text that matches with its BM25 score, the best first."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        weakref.finalize(self, self._db.close)
        self._db.execute(
            "CREATE VIRTUAL TABLE texts USING fts5(words, content='', tokenize='porter ascii')"
        )
        self._db.executemany(
            "INSERT INTO texts (rowid, words) VALUES (?, ?)", enumerate(map(fold, texts))
        )

    def with_any(self, words: str) -> dict[int, float]:
        return self._matching(words, " OR ")

    def with_all(self, words: str) -> dict[int, float]:
        return self._matching(words, " ")

    def _matching(self, words: str, joint: str) -> dict[int, float]:
        terms = [f'"{word}"' for word in dict.fromkeys(fold(words).split())][:_MOST_TERMS]
        query = "SELECT rowid, -rank FROM texts WHERE texts MATCH ? ORDER BY rank, rowid"
        return dict(self._db.execute(query, [joint.join(terms)])) if terms else {}
