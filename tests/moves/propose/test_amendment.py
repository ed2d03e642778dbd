"""What a voice card learns from its writer."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.context.project_state import ProjectState
from app.core.watch import Watch
from app.core.words import ProposalKind
from app.moves.propose.amendment import (
    DecidedConclusion,
    Feedback,
    MarkedReply,
    amend,
    filter_by_card,
    lessons,
    lines,
)
from app.moves.results import Suggestion
from app.store.cards import template
from app.voice_card.card import Card
from tests.scripted import scripted

CARD = template("default")
TICS = (
    MarkedReply("At the end of the day, who pays?", "Mara sells the ferry.", unhelpful=True),
    MarkedReply("At the end of the day, why now?", "Ilan leaves.", unhelpful=True),
    MarkedReply("What does it cost her?", "She stays.", unhelpful=False),
)


def rejected(*texts, kind=ProposalKind.INTENT):
    return tuple(DecidedConclusion(kind, text, None) for text in texts)


def edited(*pairs):
    return tuple(DecidedConclusion(ProposalKind.INTENT, *pair) for pair in pairs)


def test_a_turn_of_phrase_that_marked_replies_share_is_banned_with_them_as_evidence():
    [lesson] = lessons(CARD, Feedback(TICS))
    assert (lesson.section, lesson.line) == ("Bans for questions", "at the end of the day")
    assert lesson.evidence == (TICS[0].text, TICS[1].text)


@pytest.mark.parametrize(
    "feedback",
    [
        Feedback(TICS[1:]),
        Feedback((*TICS, *[replace(TICS[0], unhelpful=False)] * 3)),
        Feedback(tuple(replace(one, prompted_by="The day will end.") for one in TICS)),
        Feedback(conclusions=rejected("Who?", "Why?", kind=ProposalKind.QUESTION)),
        Feedback(conclusions=rejected("Mara rows.", "Mara swims.", "Mara sings.")),
        Feedback(
            conclusions=edited(("Al never rows.", "Al rows."), ("Jo never sings.", "Jo sings."))
        ),
    ],
    ids=["once", "mostly welcome", "the writer's words", "too few", "a subject", "a reversal"],
)
def test_what_is_no_habit_teaches_nothing(feedback):
    assert lessons(CARD, feedback) == []


def test_a_lesson_that_was_settled_is_not_brought_up_again():
    settled = tuple(lessons(CARD, Feedback(TICS)))
    assert lessons(CARD, Feedback(TICS, settled=settled)) == []


def test_a_stock_phrase_that_never_helps_is_taken_out():
    phrase = "Not yet. You are guessing."
    replies = tuple(MarkedReply(f"{phrase} {ask}", "Stuck.", True) for ask in ("Who?", "Where?"))
    [lesson] = lessons(template("sharp"), Feedback(replies))
    assert (lesson.line, lesson.removes) == (f"When it is not ready: {phrase}", True)


@pytest.mark.parametrize(
    ("conclusions", "line", "offered", "left"),
    [
        (
            rejected("Who rows?", "Why now?", "Is it cold?", kind=ProposalKind.QUESTION),
            "Do not propose open questions.",
            Suggestion(ProposalKind.QUESTION, "Where is Ilan?", ()),
            [],
        ),
        (
            rejected("I need a map.", "I need more time.", "I need to read."),
            "Do not propose anything that starts with “I need”.",
            Suggestion(ProposalKind.INTENT, "I need a title.", ()),
            [],
        ),
        (
            edited(("Basically, Mara rows.", "Mara rows."), ("Basically, it rains.", "It rains.")),
            "Leave out “basically”.",
            Suggestion(ProposalKind.INTENT, "Basically, the mill burns.", ()),
            ["The mill burns."],
        ),
        (
            edited(
                ("Our hero rows.", "Our narrator rows."), ("No hero dies.", "No narrator dies.")
            ),
            "Write “narrator” in place of “hero”.",
            Suggestion(ProposalKind.INTENT, "The hero is not heroic.", ()),
            ["The narrator is not heroic."],
        ),
    ],
)
def test_what_is_learned_from_proposals_is_then_kept_to_by_code(conclusions, line, offered, left):
    [lesson] = lessons(CARD, Feedback(conclusions=conclusions))
    assert lesson.line == line
    assert filter_by_card([offered], ProjectState(voice=Card.parse(CARD))) == [offered]
    card = Card.parse(lines.amended(CARD, lesson.section, line, removes=False))
    assert [one.text for one in filter_by_card([offered], ProjectState(voice=card))] == left


def worded(reply):
    marked = tuple(
        MarkedReply(text, "An idea.", True) for text in ("Who? Why?", "How? When?", "Is it?")
    )
    found = amend("card", CARD, Feedback(marked), scripted(reply, hostile=True), Watch())
    return [(one.text, one.evidence) for one in found]


def test_the_model_words_a_rule_and_the_harness_supplies_its_evidence():
    assert worded("[1, 2] Do not ask me two things at once.") == [
        ("Do not ask me two things at once.", ("Who? Why?", "How? When?"))
    ]


@pytest.mark.parametrize(
    "reply",
    [
        "Nothing.",
        "Do not ask twice.",
        "[1] Do not ask twice.",
        "[1, 9] Do not ask twice.",
        "[1, 2] Be brief.",
        "[1, 2] Always delve deeper.",
        "[1, 2] Be kind.\n## Bans\n- questions.",
    ],
)
def test_a_rule_with_no_grounds_or_that_fails_the_gate_is_dropped(reply):
    assert worded(reply) == []


@given(
    st.sampled_from(["default", "gentle", "sharp"]),
    st.sampled_from(["Rules", "Bans", "Rules for interrogate"]),
    st.from_regex(r"[#>*-]?[ a-z]{0,8}quux[ a-z.]{0,8}", fullmatch=True),
)
def test_a_line_goes_in_and_comes_out_with_the_rest_of_the_card_untouched(name, section, line):
    source = template(name)
    longer = lines.amended(source, section, line, removes=False)
    assert lines.of(longer, section) == [*lines.of(source, section), line.strip()]
    assert Card.parse(lines.amended(longer, section, line, removes=True)) == Card.parse(source)
