"""What a book establishes about its cast: search picks a sentence, the model words its fact, and
the judge holds the fact to the sentence."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from app.context.book import Book
from app.context.details import Detail, attribute_of, details, focus
from app.core.mentions import NameFinder
from app.core.watch import Silent, Watch
from app.core.words import Move
from app.engine.abilities import Models
from app.moves.changes import BibleDraft, CitedFact
from app.moves.conclusion import says_it_already
from app.moves.odds import odds_for
from app.moves.stated_fact import stated_fact
from app.moves.untruth import is_untrue
from app.voice_card.card import Card
from app.voice_card.gate import Gate, Refused

_TELLS_OF = {
    "looks": "This describes what a person looks like.",
    "age": "This says how old a person is.",
    "kin": "This says how two people are related.",
    "death": "Somebody has died.",
    "possession": "This says what somebody owns.",
    "learning": "Somebody finds out a secret.",
}
"""What the judge must grant of a sentence with such a detail, before the model reads it."""
_TELLS, _BORNE_OUT, _BY_THE_SENTENCE = -3.5, 2.0, -1.0
_SOMEONE = re.compile(r"(?i)\b(?:s?he|his|her)\b")
_THE_SPEAKERS = re.compile(r"(?i)\b(?:my|your|our)\s+(?:[\w-]+\s+)?$")
"""Nothing here knows who is speaking, and the model's guess is often wrong."""
_BEFORE = 2


class FactFinder:
    def __init__(
        self, book: Book, cast: Sequence[BibleDraft], voice: Card, models: Models, watch: Watch
    ) -> None:
        self._book, self._models, self._watch = book, models, Silent(watch)
        self._names = NameFinder(
            {name: one.name for one in cast for name in (one.name, *one.aliases)}
        )
        self._gate = Gate(voice, Move.DISTILL, ())
        self.found: dict[str, list[CitedFact]] = {one.name: [] for one in cast}
        """By the entry's name, in the order found."""

    def read(self, passage: range) -> set[str]:
        """Add a passage's facts to `found`, and give the names of the entries that gained any."""
        gained = set()
        for at in passage if self._book.scene_of(passage.start).is_real else ():
            for name, fact in self._facts(at):
                known = [one.text for one in self.found[name]]
                if says_it_already(fact, known, self._models.judge, self._watch) is None:
                    quote = self._book.quote(at)
                    self.found[name].append(CitedFact(fact, quote.prose_id, quote.text))
                    gained.add(name)
        return gained

    def _facts(self, at: int) -> Iterator[tuple[str, str]]:
        book, sentence = self._book, self._book.texts[at]
        first = max(at - _BEFORE, book.extents[book.scene_of(at).id].start)
        before = " ".join(book.texts[first:at])
        nearby = self._named_in(f"{before} {sentence}")
        is_about_someone = self._named_in(sentence) or (nearby and _SOMEONE.search(sentence))
        if not is_about_someone or "?" in sentence:
            return
        for detail in self._telling(sentence):
            words, line = sentence[detail.start : detail.end], focus(sentence, detail.start)
            fact = stated_fact(before, line, words, self._models, self._watch)
            about = self._subject(fact) if fact else None
            if fact and about and about in nearby and self._is_borne_out(fact, before, at):
                with suppress(Refused):
                    yield about, self._gate.vet(fact)

    def _subject(self, fact: str) -> str | None:
        """The entry whose name opens it, after an article at most."""
        opening = (name for name, start, _ in self._names.find(fact) if start <= len("The "))
        return next(opening, None)

    def _named_in(self, text: str) -> list[str]:
        return [name for name, *_ in self._names.find(text)]

    def _telling(self, sentence: str) -> Iterator[Detail]:
        """The first detail of each kind that the sentence really tells of, and each feature's
        colour."""
        own = [one for one in details(sentence) if not _THE_SPEAKERS.search(sentence[: one.start])]
        features = [one for one in own if one.of and attribute_of(one.of) == "looks"]
        yield from features
        firsts = {one.attribute: one for one in reversed(own) if one.attribute in _TELLS_OF}
        wanted = [one for one in firsts.values() if not (features and one.attribute == "looks")]
        pairs = [(focus(sentence, one.start), _TELLS_OF[one.attribute]) for one in wanted]
        told = odds_for(pairs, self._models.judge, self._watch)
        yield from (one for one, odds in zip(wanted, told, strict=True) if odds >= _TELLS)

    def _is_borne_out(self, fact: str, before: str, at: int) -> bool:
        """By the sentence itself. What comes before may only say who "she" is."""
        sentence = self._book.texts[at]
        passages = (f"{before} {sentence}", before or ".")
        together, without = odds_for(
            [(one, fact) for one in passages], self._models.judge, self._watch
        )
        if together < _BORNE_OUT or without > _BY_THE_SENTENCE:
            return False
        return not is_untrue(passages[0], sentence, self._models, self._watch)
