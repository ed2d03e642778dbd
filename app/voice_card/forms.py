"""The forms that a reply can take. The gate holds a model to one even if it ignores its shape."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol

from app.core.languages import ENGLISH, language_of
from app.core.text import count_words
from app.voice_card import quotes
from app.voice_card.gate import Refused
from app.voice_card.wording import AUXILIARIES, QUESTION_WORDS, folded

_ASKS = re.compile(r"""[?？؟]["”’'»」)]*$""")
_CLOSED = re.compile(r"""[.?!…。？！؟।]["”’'»」)]*$""")
_CLAUSE_BREAK = re.compile(r"[,;:]|\b(?:and|but|so|or|then)\b", re.IGNORECASE)
_MOST_WORDS = 45


class Form(Protocol):
    """`said` is always the model's sentences that have been released so far."""

    fiction: ClassVar[bool]

    def check(self, sentence: str, said: Sequence[str]) -> None:
        """Raise `Refused` unless `sentence` may come next."""

    def full(self, said: Sequence[str]) -> bool:
        """Whether the reply must end here."""


def is_question(sentence: str) -> bool:
    return bool(_ASKS.search(sentence)) and not quotes.own_words(sentence).endswith("\0")


def has_a_questions_order(sentence: str) -> bool:
    """False for an English statement that was only given a question mark."""
    clauses = [folded(clause) for clause in _CLAUSE_BREAK.split(quotes.own_words(sentence))]
    return any(
        clause[0] in AUXILIARIES or QUESTION_WORDS.intersection(clause[:2])
        for clause in clauses
        if clause
    )


def require_language(text: str, language: str) -> None:
    """A few words can pass for English, so only a longer text is refused for being so."""
    found = language_of(text)
    if found != language and (found != ENGLISH or count_words(text) > 5):
        raise Refused(f"it was not in {language}")


def require_whole(sentence: str) -> None:
    if not _CLOSED.search(sentence) or not folded(sentence):
        raise Refused("it was not a whole sentence")


@dataclass(frozen=True)
class _Conversational:
    """Talk about the work, in the writer's language. `is_prose` tells a piece of the work."""

    fiction: ClassVar[bool] = False
    language: str
    is_prose: Callable[[str], bool]

    def check(self, sentence: str, said: Sequence[str]) -> None:
        require_whole(sentence)
        own = quotes.own_words(sentence).replace("\0", "")
        if len(own.split()) > _MOST_WORDS:
            raise Refused("it was too long")
        require_language(own, self.language)
        if self.is_prose(sentence):
            raise Refused("it read as a line of the manuscript")


class Question(_Conversational):
    def check(self, sentence: str, said: Sequence[str]) -> None:
        asked = quotes.own_words(sentence).rpartition(": ")[2]
        if not is_question(sentence) or (
            self.language == ENGLISH and not has_a_questions_order(asked)
        ):
            raise Refused("it was not a question")
        super().check(sentence, said)

    def full(self, said: Sequence[str]) -> bool:
        return bool(said)


@dataclass(frozen=True)
class Statements(_Conversational):
    """An answer, or the reason for a verdict."""

    most: int

    def full(self, said: Sequence[str]) -> bool:
        return len(said) >= self.most


class SparringDraft:
    """A sparring draft: prose, for once, and not much of it."""

    fiction: ClassVar[bool] = True
    _MOST_SENTENCES = 10
    _MOST_WORDS = 150

    def check(self, sentence: str, said: Sequence[str]) -> None:
        require_whole(sentence)

    def full(self, said: Sequence[str]) -> bool:
        return len(said) >= self._MOST_SENTENCES or count_words(" ".join(said)) >= self._MOST_WORDS
