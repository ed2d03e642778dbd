"""A recording that was misheard, or not heard at all."""

import pytest

from tests.speech.helpers import Pieces, dictate, hears

WRONG, RIGHT = "Guten tock.", "Guten Tag, Mara."


@pytest.fixture
def mentat(open_mentat):
    return open_mentat()


def heard(mentat, *sentences):
    hears(mentat, *sentences)
    return f"/dictations/{dictate(mentat, b'audio')['result']['dictation_id']}"


def inbox(mentat):
    return [note["text"] for note in mentat.get("/inbox")]


@pytest.mark.parametrize("first", [(WRONG,), ()])
def test_it_is_heard_again_in_the_chosen_language_and_makes_one_note(mentat, first):
    dictation = heard(mentat, *first)
    told = hears(mentat, RIGHT)
    result = mentat.result(f"{dictation}/again", language="de")
    assert (told[0].language, told[0].insists) == ("de", True)
    assert inbox(mentat) == [RIGHT]
    assert all(text in mentat.client.get(f"/notes/{result['note_id']}").text for text in first)


def test_a_note_that_was_edited_stays_beside_the_new_one(mentat):
    dictation = heard(mentat, WRONG)
    mentat.patch(f"/notes/{mentat.get('/inbox')[0]['id']}", revision=1, text="Mine.")
    hears(mentat, RIGHT)
    mentat.result(f"{dictation}/again")
    assert sorted(inbox(mentat)) == [RIGHT, "Mine."]


def test_hearing_nothing_the_second_time_takes_nothing_away(mentat):
    dictation = heard(mentat, WRONG)
    hears(mentat)
    assert "earlier words stay" in mentat.ended(mentat.post(f"{dictation}/again"))["error"]
    assert (inbox(mentat), len(mentat.get(dictation)["sentences"])) == ([WRONG], 1)


@pytest.mark.parametrize("hands_free", [True, False])
def test_commands_are_hints_only_when_hands_free_and_approving_never_is(mentat, hands_free):
    told = hears(mentat, "Skip.")
    pieces = Pieces(mentat, live=True, hands_free=hands_free)
    pieces.put(0, b"audio")
    mentat.ended(pieces.finish(5, note=False).json())
    assert ("Skip" in told[0].commands) == hands_free
    assert "approv" not in str(told[0].commands).lower()
