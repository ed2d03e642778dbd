"""A plan from the model, honest and hostile."""

import itertools

import pytest

from app.core.errors import Invalid, ModelError, TooMuch
from app.moves.asking import ATTEMPTS
from tests.moves.propose.outline.book import outline, suggested
from tests.scripted import scripted

ASKED = "tighten the middle"


@pytest.mark.parametrize(
    ("plan", "expected"),
    [
        ("move [6] before [3]", "A[a d b] B[c] C[e f g]"),
        ("move [10] to the start of [0]", "A[g a b] B[c d] C[e f]"),
        ("swap [1] with [4]\nreverse [7]", "B[c d] A[a b] C[g f e]"),
        ("merge [9] with [10]\nrename [10] to Leaving", "A[a b] B[c d] C[e f+g=Leaving]"),
    ],
)
def test_the_model_points_at_numbers_and_code_carries_the_steps_out(plan, expected):
    assert outline(ASKED, scripted(f"{plan}\nDone.")) == expected


def test_a_split_falls_on_a_sentence_that_the_model_points_at():
    models = scripted("split [2] where Ilan comes\nmove [2b] after [3]\nDone.", "[3]")
    assert outline(ASKED, models) == "A[a b a>Ilan came] B[c d] C[e f g]"
    assert "[3] Ilan came at noon with bread." in models.writer.prompts[1][-1].text


def test_the_model_may_say_which_intent_no_longer_holds():
    models = scripted("swap [2] with [3]\nretire [I2]\nDone.")
    change = suggested(ASKED, models, "Mara cannot swim.", "Fire precedes grief.").change
    assert change.supersedes == ("Fire precedes grief.",)


def test_an_impossible_plan_is_sent_back_with_its_fault():
    models = scripted("merge [1] with [6]\nDone.", "merge [5] with [6]\nDone.")
    assert outline(ASKED, models) == "A[a b] B[c+d] C[e f g]"
    assert "cannot be merged" in models.writer.prompts[1][-1].text


def test_a_step_that_is_forbidden_is_not_read_as_one_that_is_asked_for():
    with pytest.raises(Invalid, match="asks for no change"):
        outline("don't move Spring before Ash", scripted("Cannot: That asks for no change."))


def test_the_model_may_decline():
    with pytest.raises(Invalid, match="Two scenes have a storm"):
        outline(ASKED, scripted("Cannot: Two scenes have a storm."))


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Done.",
        "swap [2] with [3]",
        "swap [2] with [99]\nDone.",
        "delete [2]\nDone.",
        "rewrite [2] to The house stood.\nDone.",
        "move [1] to the end of [2]\nDone.",
        "retire [I7]\nDone.",
        "rename [2] to Let us delve\nDone.",
        "rename [2] to " + "long " * 100 + "\nDone.",
        itertools.repeat("swap [2] with [3]\n"),
    ],
)
def test_a_plan_that_is_not_one_is_a_failure_after_its_attempts(reply):
    models = scripted(reply, hostile=True)
    with pytest.raises(ModelError, match="no outline that can be used"):
        outline(ASKED, models)
    assert len(models.writer.prompts) == ATTEMPTS


def test_a_split_at_no_sentence_is_refused():
    with pytest.raises(Invalid, match="Quote its first words"):
        outline(ASKED, scripted("split [2] where it ends\nDone.", "[99]"))


def test_a_small_window_is_shown_less_of_each_scene_or_says_that_it_is_too_small():
    models = scripted("swap [2] with [3]\nDone.", window=800)
    outline(ASKED, models)
    assert "They argued" not in models.writer.prompts[0][-1].text
    with pytest.raises(TooMuch, match="too long for the model's window"):
        outline(ASKED, scripted("Done.", window=100))


def test_a_refusal_names_scenes_by_their_titles():
    with pytest.raises(Invalid, match=r"^“Chapter 1” is first already"):
        outline(ASKED, scripted("Cannot: [1] is first already."))
