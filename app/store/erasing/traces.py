"""Recognises a text's words where they have been quoted, however they were punctuated."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeAlias

from app.core.english import FUNCTION_WORDS
from app.core.text import UNSPACED, sentences

Run: TypeAlias = tuple[str, ...]

DELETED = "[deleted]"

_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_QUOTATION = re.compile('["“”«»]')
_LONGEST = 6
_MORE_THAN_CHANCE = 4
"""Two scenes of one novel share a few runs without either being a copy."""


class Traces:
    """A trace is six words in a row, all of a shorter sentence, or fewer in quotation marks.

    It is never a stock phrase.
    """

    def __init__(self, texts: Iterable[str]) -> None:
        self._runs: set[Run] = set()
        self._sentences: set[Run] = set()
        self._kept: list[str] = []
        # Thousands of autosaves share all their paragraphs but one.
        for paragraph in {part for text in texts for part in text.split("\n\n")}:
            for sentence in sentences(paragraph):
                self._sentences.add(words := _words(sentence.text))
                self._runs.update(filter(_is_telling, _windows(words, min(len(words), _LONGEST))))

    def spare(self, texts: Iterable[str]) -> None:
        """The writer is keeping these, so what they share with the deleted ones is no trace."""
        for text in texts if self._runs else ():
            self._runs -= self._among(words := _words(text))
            self._kept.append(_spelled(words))

    def are_copied_in(self, text: str) -> bool:
        found = self._among(_words(text))
        long = sum(len(run) == _LONGEST for run in found)
        return long >= _MORE_THAN_CHANCE or 0 < len(found) == len(self._runs)

    def make_up(self, text: str) -> bool:
        """Whether most of the text is these words."""
        own = Traces([text])._runs
        return 2 * len(own & self._runs) > len(own)

    def are_in(self, value: Any) -> bool:
        return bool(self.struck_from(value) != value)

    def struck_from(self, value: Any, mark: str = DELETED) -> Any:
        """A text, or any JSON, with a mark in place of each sentence that holds a trace."""
        if isinstance(value, dict):
            return {key: self.struck_from(item, mark) for key, item in value.items()}
        if isinstance(value, list):
            return [self.struck_from(item, mark) for item in value]
        if isinstance(value, str) and self._runs:
            spans = sentences(value)
            struck = {one for one in spans if self._is_struck(one.text)}
            # Beside a trace, even a stock phrase is no coincidence.
            for one in reversed(spans) if struck else ():
                words = _words(one.text)
                if one in struck or (words in self._sentences and not self._is_kept(words)):
                    rest = value[one.end :]
                    value = value[: one.start] + (mark + rest if mark else rest.lstrip())
        return value

    def _is_struck(self, sentence: str) -> bool:
        """A short sentence turns up inside longer ones by chance, so there it must be a quote."""
        words, quotes = _words(sentence), _QUOTATION.split(sentence)[1::2]
        if words in self._runs or any(quotes or len(r) == _LONGEST for r in self._among(words)):
            return True
        cut_short = [sentence] if sentence.endswith("…") else []
        return any(self._is_fragment(_words(text)) for text in (*quotes, *cut_short))

    def _is_fragment(self, words: Run) -> bool:
        is_among = _is_telling(words) and _spelled(words) in self._spelled_out
        return is_among and not self._is_kept(words)

    def _is_kept(self, words: Run) -> bool:
        spelled = _spelled(words)
        return any(spelled in text for text in self._kept)

    @cached_property
    def _spelled_out(self) -> str:
        return "\n".join(map(_spelled, self._sentences))

    def _among(self, words: Run) -> set[Run]:
        lengths = range(2, _LONGEST + 1)
        return {run for n in lengths for run in self._runs.intersection(_windows(words, n))}


def _words(text: str) -> Run:
    return tuple(_WORD.findall(text.casefold()))


def _spelled(words: Run) -> str:
    return f" {' '.join(words)} "


def _windows(words: Sequence[str], length: int) -> Iterator[Run]:
    return zip(*(words[start:] for start in range(length)), strict=False)


def _is_telling(run: Run) -> bool:
    """One letter is mostly the end of a contraction."""
    return sum(w not in FUNCTION_WORDS and (len(w) > 1 or not w.isascii()) for w in run) >= 2
