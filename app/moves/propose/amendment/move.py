"""Gather lessons, by counting and from the model, and propose those that are new."""

import re
from collections.abc import Iterator
from contextlib import suppress

from app.core.errors import Invalid
from app.core.text import excerpt
from app.core.watch import Watch
from app.core.words import Move, ProposalKind
from app.engine.abilities import Models, Writer
from app.engine.shapes import Shape, Text, either
from app.moves.asking import Ask, NoAnswer, answer
from app.moves.changes import Amendment
from app.moves.propose.amendment import from_proposals, from_replies, lines
from app.moves.propose.amendment.feedback import Feedback, Lesson
from app.moves.results import Suggestion
from app.voice_card.card import Card
from app.voice_card.gate import Gate, Refused
from app.voice_card.wording import repeats

_MOST_AT_ONCE = 5
_MOST_SHOWN = 20
_ENOUGH_TO_ASK = 3
_ASK = Ask("moves/propose", "amendment")
_NOTHING = "Nothing."
_RULE: Shape = (either((_NOTHING,), ("[", Text(40, ends="]"), " ", Text(200))),)


def amend(
    card_id: str, source: str, feedback: Feedback, models: Models, watch: Watch
) -> list[Suggestion]:
    """`source` is the card's text. With too little to go on, there is nothing."""
    found = lessons(source, feedback)
    worded = _worded(Card.parse(source), feedback, models.writer, watch)
    found += (lesson for lesson in worded if _is_new(lesson, source, feedback))
    return [
        Suggestion(
            ProposalKind.AMENDMENT,
            lesson.line,
            lesson.evidence,
            change=Amendment(card_id, lesson.section, lesson.reason, lesson.removes),
        )
        for lesson in found
    ]


def lessons(source: str, feedback: Feedback) -> list[Lesson]:
    """Those that need no model."""
    found = (
        *from_replies.lessons(feedback.replies, Card.parse(source)),
        *from_proposals.lessons(feedback.conclusions),
    )
    return [lesson for lesson in found if _is_new(lesson, source, feedback)][:_MOST_AT_ONCE]


def _is_new(lesson: Lesson, source: str, feedback: Feedback) -> bool:
    """What was settled is not brought up again, in other words or on the same grounds."""
    for old in (one for one in feedback.settled if one.section == lesson.section):
        same_grounds = 2 * len({*lesson.evidence} & {*old.evidence}) > len({*lesson.evidence})
        overlaps = lesson.line in old.line or old.line in lesson.line
        if (
            same_grounds
            or overlaps
            or (lesson.section == "Rules" and repeats(lesson.line, [old.line]))
        ):
            return False
    amended = lines.amended(source, lesson.section, lesson.line, removes=lesson.removes)
    try:
        return Card.parse(amended) != Card.parse(source)
    except Invalid:
        return False


def _worded(card: Card, feedback: Feedback, writer: Writer, watch: Watch) -> Iterator[Lesson]:
    """A rule in the model's words, which must point at two pieces of evidence or more."""
    most = min(_MOST_SHOWN, writer.window // 400)
    cases = [("Unhelpful", one.text) for one in feedback.replies if one.unhelpful][:most]
    cases += [
        ("Reworded" if one.was_edited else "Rejected", one.cited)
        for one in feedback.conclusions
        if one.approved_as != one.text
    ][:most]
    if len(cases) < _ENOUGH_TO_ASK:
        return
    shown = [(fate, excerpt(text, 300)) for fate, text in cases]

    def read(reply: str) -> list[Lesson]:
        if reply == _NOTHING:
            return []
        found = re.fullmatch(r"\[([0-9, ]{1,40})\] (.{1,160})", reply)
        numbers = sorted({int(n) for n in re.findall("[0-9]+", found[1])}) if found else []
        if not found or len(numbers) < 2 or not 0 < numbers[0] <= numbers[-1] <= len(cases):
            raise Refused("it was not one short rule after the numbers of two cases or more")
        evidence = tuple(cases[number - 1][1] for number in numbers)
        rule = Gate(card, Move.PROPOSE, evidence, [one.text for one in card.rules]).vet(found[2])
        return [Lesson("Rules", rule, "The model sees this in what you turned down.", evidence)]

    asked = _ASK(cases=shown, rules=[rule.text for rule in card.rules])
    with suppress(NoAnswer):  # The lessons that were counted still stand.
        yield from answer(asked, _RULE, read, "rule", writer, watch)
