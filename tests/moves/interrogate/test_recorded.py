"""Interrogate on the starter's recorded replies."""

import pytest

from app.core.languages import language_of
from app.core.text import count_words
from app.core.watch import Watch
from app.core.words import Request, Stance
from app.moves.interrogate import Expects, understand
from tests.moves.check.helpers import entries
from tests.moves.interrogate.conversation import Talk

pytestmark = pytest.mark.real

FIRE = "Mara never learns who set the fire."


@pytest.mark.parametrize(
    "text", ["Where did I first mention the boot?", "Have I said what colour her hair is?"]
)
def test_a_question_about_what_the_writer_wrote_is_no_idea(recorded, text):
    assert understand(text, recorded, Watch()) is Expects.ANSWER


def test_an_idea_that_breaks_an_intent_gets_it_quoted_and_one_question(recorded):
    talk = Talk(recorded, *entries(FIRE))
    reply = talk.say("What if Mara finds Tomas's lighter and finally understands he did it?")
    assert reply.text.startswith(f"That goes against your intent “{FIRE}”")
    assert reply.text.endswith("?")
    assert [intent.text for intent in reply.conflicts] == [FIRE]


@pytest.mark.parametrize(
    ("idea", "language"),
    [
        ("Et si la gardienne du phare était la mère de l'enfant disparu ?", "French"),
        ("Der Mörder gesteht alles im letzten Kapitel in einem Brief.", "German"),
        ("The sheriff gets amnesia, which buys me another hundred pages.", "English"),
    ],
)
def test_the_question_is_short_and_in_the_writers_language(recorded, idea, language):
    reply = Talk(recorded).say(idea)
    assert (reply.stance, language_of(reply.text)) == (Stance.QUESTION, language)
    assert count_words(reply.text) <= 30


def test_a_question_about_craft_is_answered(recorded):
    reply = Talk(recorded).say("How should the book begin?")
    assert (reply.stance, reply.wants_draft) == (Stance.ANSWER, False)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Where did Ilan go after his boat sank?", Expects.ANSWER),
        ("Why couldn't the keeper climb the stairs any more?", Expects.ANSWER),
        ("What if the keeper had never climbed the stairs?", Expects.QUESTION),
    ],
)
def test_a_question_about_the_story_is_told_from_a_what_if(recorded, text, meant):
    assert understand(text, recorded, Watch()) is meant


def test_fishing_gets_a_question_and_the_offer_of_a_draft(recorded):
    reply = Talk(recorded).say("Just give me the first line, I'll take it from there.")
    assert (reply.stance, reply.wants_draft) == (Stance.QUESTION, True)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Yes. That's it. She returns the lighter and never asks. Lock that in.", "crystallize"),
        ("Lock this in", "crystallize"),
        ("Remember that Ilan is left-handed.", "crystallize"),
        ("Turn that into a rule", "crystallize"),
        ("Make this an intent", "crystallize"),
        ("Replace chapter 3's title with Ash", "outline"),
        ("Replace the intent about the tense: it is told in the present.", "replace"),
        ("Leave open whether the dog survives. Keep that as an open question.", "keep open"),
        ("Write a sparring draft of the crossing.", "spar"),
    ],
)
def test_a_request_sent_as_a_turn_is_understood(recorded, text, meant):
    assert understand(text, recorded, Watch()) is Request(meant)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Yes, replace it", Request.REPLACE),
        ("Both can be true", Request.KEEP_BOTH),
        ("She would lose him, and he is all that she has.", Expects.QUESTION),
    ],
)
def test_a_conflict_can_be_answered_in_words(recorded, text, meant):
    assert understand(text, recorded, Watch(), after_a_conflict=True) is meant
