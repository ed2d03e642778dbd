"""What a book establishes about its cast: search picks a sentence, the model words its fact, and
the judge holds the fact to the sentence.

Left free, a small model reports that someone's sister is singing. So a fact has a fixed opening,
such as "Oona has", and must still give the kind of detail for which its sentence was picked.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from app.context.book import Book
from app.context.details import ACTS, Detail, attribute_of, details, focus, is_changeable
from app.context.names import names_in
from app.core.english import tag
from app.core.mentions import NameFinder
from app.core.watch import Silent, Watch
from app.core.words import Move
from app.engine.abilities import Models
from app.engine.shapes import Shape, either
from app.moves.changes import BibleDraft, CitedFact
from app.moves.conclusion import says_it_already
from app.moves.odds import odds_for
from app.moves.parallel import in_parallel
from app.moves.stated_fact import stated_fact
from app.moves.untruth import is_untrue
from app.voice_card.card import Card
from app.voice_card.gate import Gate, Refused


@dataclass(frozen=True)
class _Kind:
    verbs: tuple[str, ...]
    tells_of: str = ""
    """What the judge must grant, with `least` log-odds, before the model reads the sentence."""
    least: float = 0


_KINDS = {
    "looks": _Kind(("is", "has"), "This describes what a person looks like.", -2.5),
    "age": _Kind(("is", "was born"), "This says how old a person is.", -2.5),
    "kin": _Kind(("is", "has"), "This says how two people are related.", 0),
    "death": _Kind(("is", "died", "was"), "Somebody has died.", 2),
    "possession": _Kind(("owns", "inherited", "has"), "This says what somebody owns.", 0),
    "learning": _Kind(("learns",), "Somebody finds something out.", 2),
}
_OF_A_THING = _Kind(("has", "is"))
_BORNE_OUT, _BY_THE_SENTENCE = 2.0, -1.0
_BEFORE = 2
_IN_PASSING = ("VVG", "VBN")
"""The tags of "is bringing" and "has been"."""
_SOMEONE = re.compile(r"(?i)\b(?:s?he|his|her)\b")
_WHOSE_UNKNOWN = re.compile(r"(?i)\b(?:my|your|our|their)\s+(?:[\w-]+\s+)?$")
"""Nothing here knows who is speaking or who "they" are, and the model's guess is often wrong."""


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

    def read_each(self, passages: Sequence[range]) -> Iterator[tuple[range, set[str]]]:
        """Add each passage's facts to `found`, and give it with the names that gained any."""
        for passage, stated in in_parallel(self._stated_in, passages, self._models.writer):
            yield passage, {name for at, name, fact in stated if self._keep(at, name, fact)}

    def _stated_in(self, passage: range) -> tuple[range, list[tuple[int, str, str]]]:
        self._watch.poll()
        real = passage if self._book.scene_of(passage.start).is_real else ()
        return passage, [(at, name, fact) for at in real for name, fact in self._facts(at)]

    def _keep(self, at: int, name: str, fact: str) -> bool:
        """Whether the fact is new."""
        known = [one.text for one in self.found[name]]
        if says_it_already(fact, known, self._models.judge, self._watch) is not None:
            return False
        quote = self._book.quote(at)
        self.found[name].append(CitedFact(fact, quote.prose_id, quote.text))
        return True

    def _facts(self, at: int) -> Iterator[tuple[str, str]]:
        sentence, before = self._book.texts[at], self._book.before(at, _BEFORE)
        named = self._named_in(f"{before} {sentence}" if _SOMEONE.search(sentence) else sentence)
        if not named or "?" in sentence:
            return
        for detail, kind in self._telling(sentence):
            words, line = sentence[detail.start : detail.end], focus(sentence, detail.start)
            opening = _opening(named, kind)
            fact = stated_fact(before, line, words, self._models, self._watch, opening=opening)
            about = self._named_in(fact or "")
            if (
                fact
                and about
                and _gives(fact, detail, len(about))
                and self._is_real(fact, before, at)
            ):
                with suppress(Refused):
                    yield about[0], self._gate.vet(fact)

    def _named_in(self, text: str) -> list[str]:
        return list(dict.fromkeys(name for name, *_ in self._names.find(text)))

    def _telling(self, sentence: str) -> Iterator[tuple[Detail, _Kind]]:
        """Each thing that is described, and the first detail of each kind that is told of."""
        own = [one for one in details(sentence) if not _WHOSE_UNKNOWN.search(sentence[: one.start])]
        things = {one.of: one for one in own if one.of and not is_changeable(one.of)}
        has_a_name = bool(self._named_in(sentence))
        for noun, detail in things.items():
            if attribute_of(noun) or (has_a_name and detail.attribute != "side"):
                yield detail, _OF_A_THING
        covered = set(map(attribute_of, things))
        firsts = {one.attribute: one for one in reversed(own) if one.attribute in _KINDS}
        wanted = [(one, _KINDS[name]) for name, one in firsts.items() if name not in covered]
        pairs = [(focus(sentence, one.start), kind.tells_of) for one, kind in wanted]
        told = odds_for(pairs, self._models.judge, self._watch)
        yield from (each for each, odds in zip(wanted, told, strict=True) if odds >= each[1].least)

    def _is_real(self, fact: str, before: str, at: int) -> bool:
        """Borne out by the sentence itself. What comes before may only say who "she" is."""
        sentence = self._book.texts[at]
        passage = f"{before} {sentence}"
        # A small model can take an example's people for the writer's.
        known = " ".join([passage, *self._named_in(passage)])
        if any(word not in known for name in names_in([f"and {fact}"]) for word in name.words):
            return False
        pairs = [(passage, fact), (before or ".", fact)]
        together, without = odds_for(pairs, self._models.judge, self._watch)
        if together < _BORNE_OUT or without > _BY_THE_SENTENCE:
            return False
        return not is_untrue(passage, sentence, self._models, self._watch)


def _opening(names: Sequence[str], kind: _Kind) -> Shape:
    return either(*((name,) for name in names)), either(*((f" {verb} ",) for verb in kind.verbs))


def _gives(fact: str, wanted: Detail, names: int) -> bool:
    """Whether a fact is lasting, and has the detail. Kin means little unless it says whose."""
    if any(word.tag in _IN_PASSING for word in tag(fact)):
        return False
    if wanted.of:
        return wanted.value in fact.lower()
    if wanted.attribute in ACTS:
        return True
    has_it = any(one.attribute == wanted.attribute for one in details(fact))
    return has_it and (wanted.attribute != "kin" or names > 1 or " has " in fact)
