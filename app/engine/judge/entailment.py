"""The judge: entailment models for English and other languages, and small ones that search."""

import struct
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, starmap
from pathlib import Path
from typing import TYPE_CHECKING, Any

from app.core.errors import ModelError
from app.core.languages import ENGLISH, is_english
from app.core.watch import Watch
from app.engine import catalogue
from app.engine.abilities import Answer, Verdict
from app.engine.judge.verdicts import Pair, verdicts
from app.engine.process import ModelProcess
from app.engine.result_cache import Memory, digest

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_TEXTS_A_CALL = 64
_MULTILINGUAL = frozenset(
    """Arabic Bengali Chinese Dutch French German Greek Hebrew Hindi Indonesian Italian Japanese
    Korean Persian Polish Portuguese Russian Spanish Swedish Tamil Thai Turkish Ukrainian
    Vietnamese""".split()  # noqa: SIM905
)
"""The languages in which the second model was taught entailment."""


class _Searcher:
    """A model that reads a query beside a passage. `layout` packs what its `method` gives."""

    def __init__(self, kind: str, folder: Path, method: str, layout: str) -> None:
        self.key, self.folder = _key(kind, folder), folder
        self.method, self.layout = method, struct.Struct(layout)


class EntailmentJudge:
    """`folder_of` says where each of the catalogue's parts is. Each model loads on first use."""

    def __init__(self, folder_of: Callable[[catalogue.Part], Path], cache: Path | None) -> None:
        self._english = folder_of(catalogue.ENTAILMENT)
        self._skimming = folder_of(catalogue.SKIMMING)
        multilingual = folder_of(catalogue.MULTILINGUAL)
        self._multilingual = multilingual if multilingual.is_dir() else None
        nearness = folder_of(catalogue.NEARNESS) / catalogue.NEARNESS_MODEL
        self.key = _key("entailment", self._english, self._multilingual)
        self._skimming_key = _key("skimming", self._skimming, self._multilingual)
        self._ranker = _Searcher("relevance", folder_of(catalogue.RELEVANCE), "score", "<d")
        self._answer_finder = _Searcher(
            "answers", folder_of(catalogue.ANSWER_FINDER), "find_answers", "<IId"
        )
        self._nearness_key = f"nearness-{_fingerprint(nearness)}"
        self._memory = Memory(cache)
        self._process = ModelProcess(
            "The entailment model", "app.engine.judge.networks:Networks", nearness
        )

    def reads(self, language: str) -> bool:
        return language == ENGLISH or (bool(self._multilingual) and language in _MULTILINGUAL)

    def wake(self, watch: Watch) -> None:
        self._process.call("wake", self._english, watch=watch)

    def weigh(self, pairs: Sequence[Pair], watch: Watch) -> list[Verdict]:
        return self._verdicts(pairs, self._english, self.key, watch)

    def skim(self, pairs: Sequence[Pair], watch: Watch) -> list[Verdict]:
        return self._verdicts(pairs, self._skimming, self._skimming_key, watch)

    def _verdicts(
        self, pairs: Sequence[Pair], english: Path, key: str, watch: Watch
    ) -> list[Verdict]:
        def folder_for(pair: Pair) -> Path:
            if self._multilingual and not all(map(is_english, pair)):
                return self._multilingual
            return english

        def model(new: list[Pair]) -> Iterator[list[float]]:
            for folder, run in groupby(new, key=folder_for):
                yield from self._process.stream("weigh", folder, list(run), watch=watch)

        return verdicts(pairs, model, key, self._memory, watch)

    def nearness(
        self, texts: Sequence[str], others: Sequence[str], watch: Watch
    ) -> list[list[float]]:
        if not texts or not others:
            return [[] for _ in texts]
        cosines = self._vectors(texts, watch) @ self._vectors(others, watch).T
        rows: list[list[float]] = cosines.clip(0, 1).tolist()
        return rows

    def relevance(self, query: str, passages: Sequence[str], watch: Watch) -> list[float]:
        return [score for (score,) in self._search(self._ranker, query, passages, watch)]

    def answers(self, question: str, passages: Sequence[str], watch: Watch) -> list[Answer]:
        return [*starmap(Answer, self._search(self._answer_finder, question, passages, watch))]

    def _search(
        self, searcher: _Searcher, query: str, passages: Sequence[str], watch: Watch
    ) -> list[tuple[Any, ...]]:
        def work_out(new: list[Pair]) -> Iterator[bytes]:
            found = self._process.stream(searcher.method, searcher.folder, new, watch=watch)
            return starmap(searcher.layout.pack, found)

        pairs = [(query, passage) for passage in passages]
        return [*map(searcher.layout.unpack, self._memory.answers(searcher.key, pairs, work_out))]

    def _vectors(self, texts: Sequence[str], watch: Watch) -> "NDArray[np.float64]":
        import numpy as np  # It would slow every start.

        def work_out(new: list[str]) -> Iterator[bytes]:
            for at in range(0, len(new), _TEXTS_A_CALL):
                for vector in self._process.call(
                    "embed", new[at : at + _TEXTS_A_CALL], watch=watch
                ):
                    if not np.isfinite(np.frombuffer(vector, "<f2")).all():
                        raise ModelError("The nearness model gave an answer that is not a number.")
                    yield vector

        packed = b"".join(self._memory.answers(self._nearness_key, texts, work_out))
        return np.frombuffer(packed, "<f2").reshape(len(texts), -1).astype(np.float64)

    def close(self) -> None:
        self._process.close()
        self._memory.close()


def _key(kind: str, *folders: Path | None) -> str:
    return "-".join([kind, *(_fingerprint(one / "weights.bin") for one in folders if one)])


def _fingerprint(weights: Path) -> str:
    """Tells models apart by samples from all through their weights, wherever the file lies."""
    try:
        size = weights.stat().st_size
        with weights.open("rb") as file:
            samples = []
            for part in range(64):
                file.seek(size * part // 64)
                samples.append(file.read(1024).hex())
    except OSError as error:
        raise ModelError(f"The judge's model {weights} cannot be read: {error.strerror}.") from None
    return digest(size, samples).hex()[:16]
