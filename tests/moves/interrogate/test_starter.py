"""The real starter set, for which the harness words each reply."""

import pytest
from app.moves.interrogate.points import points
from hypothesis import given, settings
from hypothesis import strategies as st

from app.core.words import Stance
from app.moves.interrogate import asks, grammar, session
from app.stance import quotes
from tests.moves.check.helpers import entries
from tests.moves.interrogate.talk import Talk
from tests.scripted import scripted

IDEA = "Mara burns her father's letters before the funeral."


@pytest.mark.real
@pytest.mark.parametrize(
    ("idea", "own_word"),
    [
        (IDEA, "letters"),
        ("Public libraries should open at night.", "libraries"),
        ("I'll launch a podcast about canals.", "canals"),
        ("um so what if the lighthouse keeper is secretly blind", "blind"),
    ],
)
def test_a_question_is_made_of_the_ideas_own_words(starter, idea, own_word):
    reply = Talk(starter).say(idea)
    assert reply.stance is Stance.QUESTION
    assert own_word in reply.text


@pytest.mark.real
def test_it_follows_the_answers_and_then_says_that_the_idea_holds(starter):
    talk = Talk(starter)
    talk.say(IDEA)
    assert "miller" in talk.say("The letters name the miller as her real father.").text
    talk.say("Ilan has already read one of them.")
    last = talk.say("She loses the proof that would have saved the ferry.")
    assert (last.stance, last.way_out) == (Stance.HOLDS, True)


@pytest.mark.real
def test_an_idea_that_rests_on_doubt_is_not_yet(starter):
    talk = Talk(starter)
    replies = [talk.say(turn) for turn in (IDEA, "No idea.", "Maybe spite.", "I don't know.")]
    assert replies[-1].stance is Stance.NOT_YET


@pytest.mark.real
@pytest.mark.parametrize("last", ["Yes. That is settled.", "I'm sure of it.", "She burns, once."])
def test_a_short_last_word_is_no_doubt(starter, last):
    talk = Talk(starter)
    answers = ("She wants the town to forget the debt.", "It costs her the only proof.", last)
    replies = [talk.say(turn) for turn in (IDEA, *answers)]
    assert replies[-1].way_out
    assert replies[-1].stance is not Stance.NOT_YET


@pytest.mark.real
def test_it_brings_up_the_intent_that_an_idea_contradicts(starter):
    talk = Talk(starter, *entries("Ilan is the younger brother.", "Mara cannot swim."))
    assert "“Mara cannot swim.”" in talk.say("Mara swims across the river at night.").text


@pytest.mark.real
def test_a_wish_can_contradict_an_intent_too(starter):
    talk = Talk(starter, *entries("Ghosts never appear."))
    assert (
        "“Ghosts never appear.”" in talk.say("Ghosts should appear in part two, in daylight.").text
    )


def test_a_plan_to_write_is_no_request_for_prose():
    assert asks.read("I'll rent a desk by the canal, and write down who passes.") is asks.Ask.IDEA
    assert asks.read("I'll do the ending. You take the storm, and write it.") is asks.Ask.FISHING


def test_a_comparison_keeps_its_more():
    [point] = points("More people drown in June than in May.")
    assert grammar.slots(point)["clause"].startswith("more people drown")


@pytest.mark.real
def test_it_answers_from_the_notes_or_says_that_it_cannot(starter):
    talk = Talk(starter, *entries("Mara never learns who set the fire."))
    assert "never learns" in talk.say("What did I decide about the fire?").text
    assert "can't answer" in talk.say("When was the Battle of Hastings?").text


@settings(max_examples=60)
@given(st.lists(st.text(min_size=1).filter(str.strip) | st.just(IDEA), min_size=1, max_size=4))
def test_any_turns_get_a_reply_with_only_real_quotes_and_no_repeat(said):
    talk = Talk(scripted(composes=False))
    for turn in said:
        for quote in quotes.QUOTED.findall(talk.say(turn).text):
            assert any(quote[1:-1] in text for text in said)
    asked = session.asked(talk.turns)
    assert len(set(asked)) == len(asked)
