import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.moves.distill.transcript import SessionLines
from tests.moves.distill.sessions import turns

BITS = [*"I.?!,\n\r-1’用", "word ", " um ", " so ", "No. "]
WRAPPED = "The keeper of the lighthouse has not been ashore for eleven long\nyears."


def lines(text):
    return [line.text for line in SessionLines(turns(text)).lines]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No. Mrs. Abara stays.", ["No.", "Mrs. Abara stays."]),
        ("- cut the map\n- rename Kate\n2) add a dog", ["cut the map", "rename Kate", "add a dog"]),
        (WRAPPED, [WRAPPED]),
        (
            "the ferry runs all winter but only on fridays um okay so the doctor comes in december",
            [
                "the ferry runs all winter but only on fridays",
                "um okay so the doctor comes in december",
            ],
        ),
    ],
)
def test_a_turn_is_cut_where_a_thought_ends(text, expected):
    assert lines(text) == expected


@given(st.lists(st.lists(st.sampled_from(BITS), max_size=60).map("".join) | st.text()))
def test_every_line_is_verbatim_from_its_speaker(said):
    session = turns(*said)
    for line in SessionLines(session).lines:
        assert line.text.strip()
        assert any(line.text in turn.text for turn in session if turn.role is line.role)


def test_an_endless_sentence_is_cut_up_and_none_of_it_is_lost():
    pieces = lines("word, " * 1000)
    assert max(len(piece.split()) for piece in pieces) <= 80
    assert sum(len(piece.split()) for piece in pieces) == 1000


def test_a_subject_is_followed_however_much_later_it_returns():
    filler = ["The weather is dull.", "Is it?"] * 200
    transcript = SessionLines(
        turns("The widow finds the body.", "Why?", *filler, "Scrap the widow.")
    )
    assert [line.text for line in transcript.echoes(transcript.lines[0], 3)] == ["Scrap the widow."]
