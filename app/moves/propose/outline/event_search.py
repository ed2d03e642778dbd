"""Finding where something happens: shared words and nearness shortlist, and the judge decides."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import TypeVar

from app.core.english import tag
from app.core.errors import Invalid
from app.core.text import Span, excerpt, paragraphs, sentences
from app.core.watch import Silent, Watch
from app.engine.abilities import Judge
from app.moves.changes import Row
from app.moves.propose.outline.manuscript import Manuscript, listed
from app.voice_card import quotes
from app.voice_card.wording import content, cue

_T = TypeVar("_T")

_MOST_COMPARED = 1500
"""In a long book, only the sentences that share the most words are compared by meaning."""
_MOST_WEIGHED = 8
_MOST_A_SCENE = 2
_LONGEST_PASSAGE = 600
_FAINT = 0.1
_FOUND = 0.45
"""Just under a half, so that one of the two ways of putting it is enough."""
_CLEAR_LEAD = 0.25
_NAME = r"(?!The |An? )[A-Z][\w.]*(?: [A-Z]\w*)*(?![\w'’.])"
_DOER = re.compile(rf"^(?:{_NAME}|s?he\b)")
_SEVERAL_DOERS = re.compile(rf"^(?:{_NAME} and {_NAME}|they\b)")
_SPOKEN_OF = cue(r"\b(?:after|before|since|until|about) (?:the|that|his|her|their|my) (\w+ ?\w*)")


@dataclass(frozen=True)
class _Sentence:
    row: Row
    span: Span
    words: frozenset[str]
    so_far: str
    """With the two sentences before it, which say who "she" is."""
    paragraph: str
    """Or as much of a long one as lies nearest."""


class Happenings:
    def __init__(self, book: Manuscript, judge: Judge, watch: Watch) -> None:
        self._book, self._judge, self._watch = book, judge, Silent(watch)

    def scenes(self, what: str) -> list[Row]:
        """The scene in which it happens, or each that it could as well be."""
        passages: dict[Row, set[str]] = {}
        for one in self._alike(what, self._sentences):
            if sum(map(len, passages.values())) == _MOST_WEIGHED:
                break
            if len(held := passages.setdefault(one.row, set())) < _MOST_A_SCENE:
                held.add(one.paragraph)
        odds = {row: max(self._odds(what, one) for one in held) for row, held in passages.items()}
        return _leading({row: odds[row] for row in self._book.rows if row in odds})

    def place(self, what: str, within: Row | None) -> tuple[Row, Span]:
        """The sentence that the writer quotes, or the one in which it happens."""
        rows = set(self._book.under(within) if within else self._book.rows)
        among = [sentence for sentence in self._sentences if sentence.row in rows]
        wanted = content(what)
        found = [s for s in among if wanted <= s.words and quotes.find(what, [s.span.text])]
        if not found:
            likely = sorted(self._alike(what, among)[:_MOST_WEIGHED], key=among.index)
            found = _leading({one: self._odds(what, one.so_far) for one in likely})
        where = f"“{within.title}”" if within else "the manuscript"
        if not found:
            raise Invalid(f"I found no place in {where} that fits “{what}”. Quote its first words.")
        # Neighbouring sentences tell one event, which starts with the first of them.
        if among.index(found[-1]) - among.index(found[0]) > len(found):
            places = listed([excerpt(one.span.text, 50) for one in found], "or")
            raise Invalid(f"In {where}, “{what}” could be {places}. Quote the one that you mean.")
        return found[0].row, found[0].span

    @cached_property
    def _sentences(self) -> list[_Sentence]:
        found = []
        for row in self._book.rows:
            self._watch.poll()
            text, starts = self._book.texts[row.id], []
            for paragraph in paragraphs(text):
                for span in sentences(paragraph.text):
                    start, end = paragraph.start + span.start, paragraph.start + span.end
                    starts.append(start)
                    so_far = text[starts[-3:][0] : end][-_LONGEST_PASSAGE:]
                    around = paragraph.text[max(span.end - _LONGEST_PASSAGE, 0) :]
                    words, placed = frozenset(content(span.text)), Span(span.text, start, end)
                    found.append(_Sentence(row, placed, words, so_far, around[:_LONGEST_PASSAGE]))
        return found

    def _odds(self, what: str, passage: str) -> float:
        """That it happens in this passage. In "a week after the funeral" it is only spoken of."""
        passage, wanted = " ".join(passage.split()), content(what)
        verdicts = self._judge.weigh([(passage, claim) for claim in _claims(what)], self._watch)
        odds = fmean(verdict.supports for verdict in verdicts)
        if wanted & content(" ".join(_SPOKEN_OF.findall(passage))):
            return odds if wanted <= content(_SPOKEN_OF.sub("", passage)) else odds / 2
        return max(odds, _FOUND) if wanted <= content(passage) else odds

    def _alike(self, what: str, among: Sequence[_Sentence]) -> list[_Sentence]:
        """The likeliest first. Names are left out of nearness, which they would swamp."""
        rarity = {
            word: math.log(2 + len(among) / (1 + sum(word in one.words for one in among)))
            for word in content(what)
        }
        whole = sum(rarity.values()) or 1
        shared = [(sum(rarity[w] for w in one.words & rarity.keys()) / whole, one) for one in among]
        shared = sorted(shared, key=lambda pair: -pair[0])[:_MOST_COMPARED]
        texts = [excerpt(one.span.text, _LONGEST_PASSAGE) for _, one in shared]
        deed = " ".join(word for word in what.split() if not word.istitle()) or what
        [nearness] = self._judge.nearness([deed], texts, self._watch)
        alike = {
            one: 0.3 * share + 0.7 * near
            for (share, one), near in zip(shared, nearness, strict=True)
        }
        return sorted((one for one in alike if alike[one] >= _FAINT), key=lambda one: -alike[one])


def _leading(odds: dict[_T, float]) -> list[_T]:
    best = max(odds.values(), default=0)
    return [one for one, value in odds.items() if value >= max(_FOUND, best - _CLEAR_LEAD)]


def _claims(what: str) -> list[str]:
    """Ways to put it. Prose seldom repeats a name, so a deed is also put without its doer."""
    if not any(word.is_finite for word in tag(what)[1:]):
        thing = re.sub(r"(?i)^(?:the|an?) ", "", what)
        article = "an" if thing.startswith(tuple("aeiou")) else "a"
        return [f"This is about the {thing}.", f"There is {article} {thing}."]
    unnamed = _SEVERAL_DOERS.sub("People", what), _DOER.sub("Someone", what)
    claims = [what, *[one for one in unnamed if one != what][:1]]
    return [f"{claim[0].upper()}{claim[1:]}." for claim in claims]
