"""Intents about how a story is told: its tense, its person and whose mind it enters.

An entailment model is at chance on these, so a tagger stands in for it.
"""

import re
from collections.abc import Callable, Iterator, Sequence

from app.context import grammar
from app.context.grammar import PLURAL_WE, SINGULAR_I, YOU, narrated_words, narration
from app.context.sentences import Sentence
from app.moves.check.rules import NEGATIVE, WordingRule
from app.moves.check.viewpoint import owner, thinker, viewpoint_rules

_TENSE = re.compile(r"(?i)\b(past|present)(?=[- ]tense)|(?<=\bin the )(past|present)(?=[.,;]|$)")
_PERSON = re.compile(
    r"(?i)\b(first|second|third)[- ]person\b(?! (?:to|who|that)\b)( plural)?"
    r"|\b(?:close|limited) (third)\b"
)
_TOLD = re.compile(r"(?i)\b(?:tense|narrat\w+|told|written)\b")
_ADDRESS = re.compile(
    r"(?i)\baddress\w* (?:the )?readers?\b|\breaders? (?:is|are) \w+ addressed|\bdirect address"
)
_WITHOUT_A_NARRATOR = 8
"""So many sentences about "he" or "she", and never an "I", are not in the first person."""


def telling_rules(intent: str) -> Iterator[WordingRule]:
    if _TOLD.search(intent) and (tense := _TENSE.search(intent)):
        past = (tense[0].lower() == "past") != _denied(intent, tense)
        yield _tense_rule("past" if past else "present")
    if person := _PERSON.search(intent):
        yield _person_rule(intent, person)
    if (address := _ADDRESS.search(intent)) and NEGATIVE.search(intent[: address.end()]):
        yield WordingRule(_in_narration(YOU))
    yield from viewpoint_rules(intent)


def _denied(intent: str, found: re.Match[str]) -> bool:
    clause = re.split(r"[,;:]|\b(?:and|but)\b", intent[: found.start()])[-1]
    keeps_to = re.search(r"\b(?:leaves?|out of|from|breaks?)\b", clause)
    return bool(NEGATIVE.search(clause)) and not keeps_to


def _first_of_each_run(
    scene: Sequence[Sentence], wrong: Callable[[Sentence], bool], right: Callable[[Sentence], bool]
) -> list[Sentence]:
    """A page in the wrong tense is one slip, shown where it starts."""
    slips = []
    slipping = False
    for sentence in scene:
        if wrong(sentence):
            if not slipping:
                slips.append(sentence)
            slipping = True
        elif right(sentence):
            slipping = False
    return slips


def _tense_rule(wanted: grammar.Tense) -> WordingRule:
    def keeps(sentence: Sentence) -> bool:
        return grammar.tense(sentence) == wanted

    def breaches(scene: Sequence[Sentence]) -> list[Sentence]:
        return _first_of_each_run(
            scene, lambda each: grammar.tense(each) not in (wanted, None), keeps
        )

    return WordingRule(breaches, keeps=keeps)


def _narrates(sentence: Sentence, *pronouns: re.Pattern[str]) -> bool:
    return any(pronoun.search(narration(sentence)) for pronoun in pronouns)


def _in_narration(*pronouns: re.Pattern[str]) -> Callable[[Sequence[Sentence]], list[Sentence]]:
    return lambda scene: _first_of_each_run(
        scene,
        lambda each: _narrates(each, *pronouns),
        lambda each: bool(narration(each).strip("“” ")),
    )


def _person_rule(intent: str, found: re.Match[str]) -> WordingRule:
    person = (found[1] or found[3]).lower()
    if _denied(intent, found):
        both = (SINGULAR_I,) if "singular" in intent else (SINGULAR_I, PLURAL_WE)
        if person != "third":
            return WordingRule(_in_narration(*((YOU,) if person == "second" else both)))
        person = "first"
    if person == "third":
        return WordingRule(_in_narration(SINGULAR_I, PLURAL_WE))
    if found[2]:
        return WordingRule(_in_narration(SINGULAR_I), keeps=lambda each: _narrates(each, PLURAL_WE))
    if person == "second":
        return _narrator_rule(frozenset(("i", "we")), YOU)
    return _narrator_rule(owner(intent) - {"i", "we"}, SINGULAR_I, PLURAL_WE)


def _narrator_rule(not_as: frozenset[str], *own: re.Pattern[str]) -> WordingRule:
    """The narrator goes by the pronouns `own`, and is never the subject as one of `not_as`."""

    def keeps(sentence: Sentence) -> bool:
        return _narrates(sentence, *own)

    def doer(sentence: Sentence) -> str | None:
        words = narrated_words(sentence)
        return grammar.subject(words) if any(word.is_finite for word in words) else None

    def strays(sentence: Sentence) -> bool:
        return not keeps(sentence) and (doer(sentence) in not_as or _muses(sentence))

    def breaches(scene: Sequence[Sentence]) -> list[Sentence]:
        third = [sentence for sentence in scene if doer(sentence) in ("he", "she")]
        if len(third) >= _WITHOUT_A_NARRATOR and not any(map(keeps, scene)):
            return third[:1]
        return _first_of_each_run(scene, strays, keeps)

    return WordingRule(breaches, keeps=keeps)


def _muses(sentence: Sentence) -> bool:
    """A narrator may report what another wants or knows, but cannot follow their thoughts."""
    inward = re.search(r"\b(?:wonder|thought|felt|remember|reali[sz]|wish)", narration(sentence))
    return bool(inward) and thinker(sentence) is not None
