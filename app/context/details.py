"""Where a book gives the kinds of detail that it must keep straight, and of whom or what.

This is a search, for English. Only the models say whether a detail is a fact or a slip.
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import chain, takewhile

from app.context.grammar import subject
from app.core import numbers
from app.core.english import Word, keywords, tag

NUMBER = "number"
_CHANGEABLE = "changeable"
_APPEARANCE = ("colour", "material")
_MODIFYING = (*_APPEARANCE, "side", NUMBER)
ACTS = ("possession", "learning")
_NUMERAL = re.compile(
    rf"(?i)(?![ivxl]+\b|one\b){numbers.NUMBER}|(?:hundred|thousand|million|dozen)\b"
)
_FARTHEST_MODIFIER = 4
_FOCUS_WORDS = 28
_CLAUSE = re.compile(r".+?(?:[,;:—]\W*|$)")
_INSIDE_A_PHRASE = ("AJ", "CR", "AV", "NN", "OR")


@dataclass(frozen=True)
class Detail:
    """In "her pale blue eyes", the attribute is colour, the value blue, and it is of an eye."""

    attribute: str
    value: str
    of: str
    """The noun that it describes. Empty where it is about a person."""
    start: int
    end: int
    """Of its words in the sentence, the noun included."""


@cache
def _attributes() -> dict[str, str]:
    listed = tomllib.loads((files("app.context") / "attributes.toml").read_text(encoding="utf-8"))
    return {word: attribute for attribute, words in listed.items() for word in words.split()}


@lru_cache(maxsize=65536)
def details(sentence: str) -> tuple[Detail, ...]:
    """Tagging is slow, so a sentence with none of the search terms is spared it."""
    return tuple(_details(tag(sentence))) if possible_attributes(sentence) else ()


@lru_cache(maxsize=65536)
def possible_attributes(sentence: str) -> frozenset[str]:
    """Those of which it has a search term. This is quick."""
    found = (NUMBER if _NUMERAL.match(term) else _searched(term) for term in keywords(sentence))
    return frozenset(one for one in found if one and one != _CHANGEABLE)


def possible_things(terms: frozenset[str]) -> set[str]:
    """All that the details of a sentence with these keywords could be of."""
    endings = (term.rpartition("-")[2] for term in terms)
    return {*terms, *endings, *filter(None, map(_feature_in, terms))}


def attribute_of(lemma: str) -> str | None:
    return _attributes().get(lemma)


def _searched(lemma: str) -> str | None:
    """A compound such as "jet-black" or "steel-rimmed" gives the attribute of one of its parts."""
    of_a_part = (one for one in map(attribute_of, lemma.split("-")) if one in _APPEARANCE)
    return attribute_of(lemma) or next(of_a_part, None)


def is_changeable(lemma: str) -> bool:
    return attribute_of(lemma) == _CHANGEABLE


def focus(sentence: str, start: int) -> str:
    """The clauses around a place in a long sentence."""
    clauses = list(_CLAUSE.finditer(sentence))
    first = last = home = next(at for at, clause in enumerate(clauses) if start < clause.end())
    for other in sorted(range(len(clauses)), key=lambda at: (abs(at - home), at)):
        low, high = min(first, other), max(last, other)
        wider = sentence[clauses[low].start() : clauses[high].end()]
        if len(wider.split()) <= _FOCUS_WORDS:
            first, last = low, high
    return sentence[clauses[first].start() : clauses[last].end()].strip(" ,;:—")


def _details(words: Sequence[Word]) -> Iterator[Detail]:
    for at, word in enumerate(words):
        attribute, value = _searched(word.lemma.lower()), word.lower
        if _NUMERAL.match(word.text):
            if at and _NUMERAL.match(words[at - 1].text):
                continue
            numerals = takewhile(lambda one: _NUMERAL.match(one.text), words[at:])
            attribute, value = NUMBER, " ".join(one.lower for one in numerals)
        if attribute in _APPEARANCE and (feature := _feature_in(word.lower)):
            yield Detail(attribute, value.partition("-")[0], feature, word.start, word.end)
        elif attribute in _MODIFYING:
            if noun := _described(words, at):
                of = noun.lemma.lower().rpartition("-")[2]
                yield Detail(
                    attribute, value, of, min(word.start, noun.start), max(word.end, noun.end)
                )
        elif attribute in ACTS and not word.is_verb:
            continue
        elif attribute and attribute != _CHANGEABLE and not word.is_name:
            yield Detail(attribute, value, "", word.start, word.end)


def _feature_in(compound: str) -> str | None:
    """The eye of "blue-eyed"."""
    ending = compound.partition("-")[2]
    stems = (ending[:-1], ending[:-2]) if ending.endswith("ed") else ()
    return next((stem for stem in stems if attribute_of(stem) == "looks"), None)


def _described(words: Sequence[Word], at: int) -> Word | None:
    """The noun that ends the word's phrase, or else the subject of the "was" before it."""
    noun = None
    for word in words[at + 1 : at + 1 + _FARTHEST_MODIFIER]:
        if word.is_noun and not word.is_name:
            noun = word
        elif noun or not (word.tag[:2] in _INSIDE_A_PHRASE or word.lower in (",", "a")):
            break
    before = words[max(0, at - _FARTHEST_MODIFIER) : at]
    if not noun and any(word.lemma == "be" for word in before):
        near = [word for word in before if word.tag[:2] == "NN"]
        is_set_off = any(word.text == "," for word in before)
        head = subject(words[:at]) if is_set_off or not near else None
        heads = [word for word in words[:at] if word.lower == head and word.tag[:2] == "NN"]
        noun = next(chain(heads, reversed(near)), None)
    return noun
