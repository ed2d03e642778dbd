"""Write a reply within its shape.

The model's likeliest tokens are tried against the shape in turn, where a grammar would test the
whole vocabulary. Fixed text is fed in one batch, when the model next has a choice to make.
"""

import codecs
import random
from functools import cache, reduce
from itertools import islice

import numpy as np

from app.core.errors import ModelError
from app.engine.cursor import Cursor
from app.engine.local.tokens import Logits, Tokens, shared
from app.engine.local.vocabulary import Vocabulary
from app.engine.sampling import Sampling
from app.engine.shapes import Shape

_SHORTLIST = 64
_END = -1


class Composer:
    def __init__(
        self,
        vocabulary: Vocabulary,
        shape: Shape,
        seed: int,
        temperature: float,
        sampling: Sampling,
    ) -> None:
        self._vocabulary = vocabulary
        self._cursor = Cursor.start(shape)
        self._random = random.Random(seed)
        self._temperature, self._sampling = temperature, sampling.at(temperature)
        self._chosen: set[int] = set()
        """The model's own tokens so far, and not the shape's."""
        self._tokenize = cache(vocabulary.text)
        self.tokens: Tokens = ()
        self.text = ""
        self._held: Tokens = ()
        """The latest tokens, while they end partway through a character."""

    @property
    def over(self) -> bool:
        return self._cursor.over

    def feed(self) -> str:
        """Take whatever comes next in every branch."""
        text = ""
        while not (self.over or self._cursor.free or self._cursor.may_end):
            common = reduce(lambda a, b: a[: shared(a, b)], self._fixed())
            if not common:
                break
            text += self._take(common)
        return text

    def pick(self, logits: Logits) -> str:
        """Take the model's choice of the next token."""
        scores = {run[0]: float(logits[run[0]]) for run in self._fixed()}
        if self._cursor.free:
            penalty = self._sampling.presence_penalty
            for token in self._likeliest(logits):
                scores[token] = float(logits[token]) - penalty * (token in self._chosen)
        if self._cursor.may_end and not self._held:
            ends = [t for t in _shortlist(logits) if self._vocabulary.is_end(t)]
            scores[_END] = float(logits[[*ends, self._vocabulary.last]].max())
        if not scores or not np.isfinite(max(scores.values())):
            raise ModelError("The model gave nothing usable. Its file may be damaged.")
        if (token := self._sample(scores)) == _END:
            self._cursor = Cursor(())
            return ""
        self._chosen.add(token)
        return self._take((token,))

    def _fixed(self) -> list[Tokens]:
        """What is left of each fixed text, split as the model has always seen it split."""
        held = len(self._held)
        runs = (self._tokenize(text) for text in self._cursor.fixed)
        return [run[held:] for run in runs if run[:held] == self._held and run[held:]]

    def _likeliest(self, logits: Logits) -> list[int]:
        allowed = list(islice(filter(self._allows, _shortlist(logits)), self._sampling.top_k))
        return allowed or list(islice(filter(self._allows, np.argsort(-logits).tolist()), 1))

    def _allows(self, token: int) -> bool:
        if not self._vocabulary.is_text(token):
            return False
        try:
            text, partial = self._decode((*self._held, token))
        except UnicodeDecodeError:
            return False
        # A character that is still to be completed has to be one of free text's own.
        return bool(text or partial) and self._cursor.allows(text + "\ufffd" * partial)

    def _take(self, tokens: Tokens) -> str:
        text, partial = self._decode(self._held + tokens)
        if not partial and not self._cursor.allows(text):
            raise ModelError(f"This model's tokenizer cannot spell {self._cursor.fixed[0]!r}.")
        self.tokens += tokens
        self._held = self._held + tokens if partial else ()
        if partial:
            return ""
        text, self._cursor = self._cursor.advance(text)
        self.text += text
        return text

    def _decode(self, tokens: Tokens) -> tuple[str, bool]:
        data = self._vocabulary.spell(tokens)
        text, used = codecs.utf_8_decode(data, "strict", False)
        if data[used:].startswith(b"\xed") and data[used:] >= b"\xed\xa0":
            data.decode()  # Raises. Python waits for the rest of a surrogate, and then refuses it.
        return text, used < len(data)

    def _sample(self, scores: dict[int, float]) -> int:
        tokens = sorted(scores, key=scores.__getitem__, reverse=True)
        if self._temperature <= 0:
            return tokens[0]
        weights = np.exp([(scores[t] - scores[tokens[0]]) / self._temperature for t in tokens])
        totals = weights.cumsum()
        if self._cursor.free:
            totals = totals[: int(totals.searchsorted(self._sampling.top_p * totals[-1])) + 1]
        return self._random.choices(tokens[: len(totals)], cum_weights=totals.tolist())[0]


def _shortlist(logits: Logits) -> list[int]:
    """The best few dozen tokens, in order, found without sorting the vocabulary."""
    columns = 4 * _SHORTLIST
    tops = logits[: logits.size // columns * columns].reshape(-1, columns).max(axis=0)
    tokens = np.flatnonzero(logits >= np.sort(tops)[-_SHORTLIST])
    return list(tokens[np.argsort(-logits[tokens], kind="stable")].tolist())
