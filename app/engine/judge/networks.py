"""The entailment judge's networks. Imported only in its own process.

Each input is run alone, so that no answer can depend on what else was asked.
"""

import math
import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from app.core.watch import Watch
from app.engine.cores import usable_cores

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime  # type: ignore[import-untyped]

_LONGEST_PAIR = 512
_LONGEST_TEXT = 256
_LONGEST_ANSWER = 40
_AT_ONCE = 2
"""Two short inputs side by side are done sooner than each in turn on both cores."""

_Tokens: TypeAlias = NDArray[np.int64]


class _Network:
    def __init__(self, model: Path, tokenizer: Path, longest: int) -> None:
        options = onnxruntime.SessionOptions()
        # Each run's own thread works too, and is counted here only once.
        options.intra_op_num_threads = max(1, usable_cores() - _AT_ONCE + 1)
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.encode_special_tokens = True
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(longest)
        self._runners = ThreadPoolExecutor(min(_AT_ONCE, usable_cores()))

    def encode(self, text: str, second: str | None = None) -> Encoding:
        return self._tokenizer.encode(text, second)

    def tokens(self, text: str, second: str | None = None) -> _Tokens:
        return np.array(self.encode(text, second).ids, np.int64)

    def run(
        self, inputs: Iterable[dict[str, _Tokens]], watch: Watch
    ) -> Iterator[NDArray[np.float64]]:
        """Only a few are begun ahead, so that a reader who stops leaves the processor idle."""
        runs = (self._runners.submit(self._session.run, None, one) for one in inputs)
        begun = deque(islice(runs, _AT_ONCE))
        while begun:
            begun.extend(islice(runs, 1))
            outputs = begun.popleft().result()
            watch.poll()
            yield np.asarray(outputs[0][0], np.float64)


@cache
def _converted(folder: Path) -> _Network:
    return _Network(folder / "model.onnx", folder / "tokenizer.json", _LONGEST_PAIR)


class Networks:
    def __init__(self, nearness: Path, watch: Watch) -> None:
        self._nearness_file = nearness

    @cached_property
    def _nearness(self) -> _Network:
        model = self._nearness_file
        return _Network(model, model.parents[1] / "tokenizer.json", _LONGEST_TEXT)

    def wake(self, folder: Path, watch: Watch) -> None:
        """A network's first run is its slowest."""
        self.embed(["Ready."], watch)
        list(self.weigh(folder, [("Ready.", "Ready.")], watch))

    def weigh(
        self, folder: Path, pairs: Sequence[tuple[str, str]], watch: Watch
    ) -> Iterator[list[float]]:
        """A pair that is read in parts gets the verdict of the part that bears on it most."""
        network = _converted(folder)
        divided = [_parts(network, *pair) for pair in pairs]
        inputs = ({"tokens": part} for parts in divided for part in parts)
        verdicts = map(_chances, network.run(inputs, watch))
        for parts in divided:
            yield min(islice(verdicts, len(parts)), key=lambda chances: chances[1])

    def score(
        self, folder: Path, pairs: Sequence[tuple[str, str]], watch: Watch
    ) -> Iterator[tuple[float]]:
        network = _converted(folder)
        inputs = ({"tokens": network.tokens(*pair)} for pair in pairs)
        for logits in network.run(inputs, watch):
            yield (float(logits[0]),)

    def find_answers(
        self, folder: Path, pairs: Sequence[tuple[str, str]], watch: Watch
    ) -> Iterator[tuple[int, int, float]]:
        network = _converted(folder)
        encodings = [network.encode(*pair) for pair in pairs]
        inputs = ({"tokens": np.array(one.ids, np.int64)} for one in encodings)
        for encoding, logits in zip(encodings, network.run(inputs, watch), strict=True):
            yield _likeliest_answer(encoding, logits.reshape(-1, 2))

    def embed(self, texts: Sequence[str], watch: Watch) -> list[bytes]:
        """A unit vector of 16-bit floats for each text."""
        inputs = (
            {
                "input_ids": tokens,
                "attention_mask": np.ones_like(tokens),
                "token_type_ids": np.zeros_like(tokens),
            }
            for tokens in (self._nearness.tokens(text)[None] for text in texts)
        )
        vectors = (states.mean(axis=0) for states in self._nearness.run(inputs, watch))
        return [(vector / np.linalg.norm(vector)).astype("<f2").tobytes() for vector in vectors]


def _parts(network: _Network, passage: str, claim: str) -> list[_Tokens]:
    tokens = network.tokens(passage, claim)
    if len(tokens) < _LONGEST_PAIR:
        return [tokens]
    # Too long for the model, and cutting it short would pass the rest unread.
    if len(passage) > len(claim):
        return [part for half in _halves(passage) for part in _parts(network, half, claim)]
    return [part for half in _halves(claim) for part in _parts(network, passage, half)]


def _likeliest_answer(encoding: Encoding, logits: NDArray[np.float64]) -> tuple[int, int, float]:
    """The model points at the very first token to say that there is no answer."""
    passage = [at for at, part in enumerate(encoding.sequence_ids) if part == 1]
    if not passage:
        return 0, 0, -math.inf
    starts, ends = logits[passage].T
    lengths = -np.subtract.outer(passage, passage)
    scores = np.where(
        (lengths >= 0) & (lengths < _LONGEST_ANSWER), np.add.outer(starts, ends), -math.inf
    )
    first, last = divmod(int(scores.argmax()), len(passage))
    odds = float(scores[first, last] - logits[0].sum())
    return encoding.offsets[passage[first]][0], encoding.offsets[passage[last]][1], odds


def _chances(logits: NDArray[np.float64]) -> list[float]:
    odds = np.exp(logits - logits.max())
    return [float(chance) for chance in odds / odds.sum()]


def _halves(text: str) -> tuple[str, str]:
    """They overlap, so that what straddles the middle is whole in one."""
    reach = len(text) * 11 // 20
    return text[:reach], text[-reach:]
