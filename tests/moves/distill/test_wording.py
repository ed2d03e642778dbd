import pytest
from app.moves.distill.wording import kind_of, suggested
from hypothesis import given
from hypothesis import strategies as st

from app.core.watch import Watch
from app.core.words import ProposalKind
from app.moves.distill import stand_alone
from tests.scripted import SUPPORTS, UNRELATED, ScriptedJudge, scripted


def alone(sentence, *before, rule=lambda passage, claim: UNRELATED):
    return stand_alone(sentence, before, scripted(judge=ScriptedJudge(rule)), Watch())


@pytest.mark.parametrize(
    ("said", "statement"),
    [
        ("Okay, so the mill burns down, that's decided.", "The mill burns down."),
        ("um so the mill burns down", "The mill burns down."),
        ("Yes, the mill burns down, and that’s final!", "The mill burns down."),
        ("I've decided that the mill burns down.", "The mill burns down."),
        ("The pony is saved, I'm not a monster.", "The pony is saved."),
        ("I'm dropping the map and using a list.", "Drop the map and use a list."),
        ("Fine, I'll cut the prologue.", "Cut the prologue."),
        ("No, the ghost never speaks.", "The ghost never speaks."),
    ],
)
def test_what_is_said_around_a_statement_is_taken_off(said, statement):
    assert alone(said) == statement


@pytest.mark.parametrize(
    "statement",
    [
        "No one owns a clock.",
        "No guns in this world.",
        "Right turns are forbidden.",
        "Good people die first.",
        "So many die that the town is abandoned.",
        "I'm not cutting the prologue.",
        "The mill burns down, I think.",
        "The mill burns down, but I'm not sure.",
        "When she dies, I'm ending the book.",
        "She thinks that he is dead, but that's wrong.",
        "Mara is not who she says she is.",
        "iPhones do not exist.",
    ],
)
def test_words_that_carry_meaning_are_kept(statement):
    assert alone(statement) == statement


def test_a_pronoun_becomes_the_name_that_the_judge_bears_out():
    def rule(passage, claim):
        return SUPPORTS if "Mara" in passage and "Tom" not in claim else UNRELATED

    assert (
        alone("She never learns it.", "Does Tom tell Mara?", rule=rule) == "Mara never learns it."
    )


def test_a_pronoun_that_could_be_either_of_two_people_is_left():
    either = alone("She never learns it.", "Does Anna tell Mara?", rule=lambda *_: SUPPORTS)
    assert either == "She never learns it."


@pytest.mark.parametrize(
    ("statement", "kind"),
    [
        ("The Zurich section is cut.", ProposalKind.DECISION),
        ("Merge the two interviews.", ProposalKind.DECISION),
        ("The prologue goes.", ProposalKind.DECISION),
        ("Mara never learns who set the fire.", ProposalKind.INTENT),
        ("Elin only sees it after her aunt has gone.", ProposalKind.INTENT),
        ("Start every chapter with a date.", ProposalKind.INTENT),
    ],
)
def test_a_choice_about_the_work_is_a_decision(statement, kind):
    assert kind_of(statement) is kind


@pytest.mark.parametrize(
    ("remark", "suggestion"),
    [
        ("You could cut the prologue.", "cut the prologue"),
        ("How about cutting the prologue?", "cut the prologue"),
        ("What if Petra steals the key?", "Petra steals the key"),
        ("Would you cut it or keep it?", None),
        ("What about the dog?", None),
        ("Is the prologue long?", None),
    ],
)
def test_only_a_single_suggestion_can_be_accepted(remark, suggestion):
    assert suggested(remark) == suggestion


@given(st.text(), st.lists(st.text(), max_size=3), st.sampled_from(["", "She ", "I'm being "]))
def test_any_text_gives_one_line(text, before, opening):
    assert "\n" not in alone(opening + text, *before, rule=lambda *_: SUPPORTS)
