"""Words as the gate compares them, whatever their case, ending or apostrophe."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import snowballstemmer  # type: ignore[import-untyped]
from rapidfuzz.distance import Indel

from app.core import english
from app.core.text import UNSPACED

_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+(?:['’][^\W_{UNSPACED}]+)*")
_CONTRACTION = re.compile(r"(.+?)(n't|'s|'re|'m|'ll|'ve|'d)")
_IN_FULL = {"n't": "not", "'s": "is", "'re": "are", "'m": "am", "'ll": "will", "'ve": "have"}
_CLIPPED = {"ca": "can", "wo": "will", "sha": "shall"}


def vocabulary(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def cue(pattern: str) -> re.Pattern[str]:
    """A pattern for the writer's words, in any case and with either apostrophe.

    A space in it stands for any spacing, and a line break for nothing.
    """
    joined = re.sub(r"\n\s*", "", pattern)
    return re.compile(joined.replace(" ", r"(?:\s+)").replace("'", "['’]"), re.IGNORECASE)


QUESTION_WORDS = vocabulary("what why how who whom whose when where which")
AUXILIARIES = vocabulary(
    "am is are was were do does did has have had can could will would shall should may might must"
)
NEGATIONS = vocabulary("not no never nobody nothing none neither nor cannot without")
_KEPT = vocabulary(
    """'d 'll 'm 're 's 've although always ca having n't onto ours ourselves theirs under upon wo
    yourselves"""
)
_FILLERS = vocabulary(
    """again anyone anything doing done else even more most much now oh ok okay once one other own
    really someone something still uh um well whether yeah yes"""
)
IGNORED_WORDS = (english.FUNCTION_WORDS - _KEPT) | NEGATIONS | _FILLERS
"""What the gate passes over: English's function words, adjusted for conversation."""
_SAME_WORDING = 0.8


@dataclass(frozen=True)
class FoldedWord:
    """`text` is folded. The two halves of a contraction share their place in the source."""

    text: str
    start: int
    end: int


def words(source: str) -> list[FoldedWord]:
    return [
        FoldedWord(part, found.start(), found.end())
        for found in _WORD.finditer(source)
        for part in _in_full(unicodedata.normalize("NFKC", found.group()).casefold())
    ]


def _in_full(word: str) -> tuple[str, ...]:
    short = _CONTRACTION.fullmatch(word.replace("’", "'"))
    if not short:
        return (word,)
    return _CLIPPED.get(short[1], short[1]), _IN_FULL.get(short[2], "would")


def folded(source: str) -> list[str]:
    return [word.text for word in words(source)]


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    # A stemmer keeps state while it works, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))


@lru_cache(maxsize=8192)
def content(source: str) -> frozenset[str]:
    """The stems of the words that say what a text is about."""
    return frozenset(stem(word) for word in folded(source) if word not in IGNORED_WORDS)


def same_words(text: str, others: Iterable[str]) -> bool:
    """Whether `text` is one of `others`, whatever its case and punctuation."""
    return folded(text) in map(folded, others)


def repeats(text: str, earlier: Iterable[str]) -> bool:
    """Whether `text` is one of `earlier` again, give or take a word.

    This is for mentat's own sentences. In the writer's, one word can be a change of mind.
    """
    pivots, rest = _outline(text)
    return any(
        pivots == other_pivots and Indel.normalized_similarity(rest, other_rest) >= _SAME_WORDING
        for other_pivots, other_rest in map(_outline, earlier)
    )


def _outline(text: str) -> tuple[set[str], list[str]]:
    """The words that change a meaning all alone (why, not, 3), and the content words in order."""
    said = folded(text)
    pivots = {word for word in said if word in QUESTION_WORDS or word.isdigit()}
    if NEGATIONS.intersection(said):
        pivots.add("not")
    return pivots, [stem(word) for word in said if word not in IGNORED_WORDS] or said
