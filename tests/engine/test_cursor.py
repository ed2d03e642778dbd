import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.engine.cursor import Cursor
from app.engine.shapes import Text, either, optional
from tests.engine.shaped import SHAPES, WITH_FULL_STOPS, fits

PIECES = [
    "Yes",
    ",",
    " but",
    " ",
    ":",
    "\n",
    "1",
    "2",
    "é",
    "🦉",
    "🦊",
    "你",
    '"',
    "\\",
    "e. ",
    "?",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(SHAPES, st.randoms(use_true_random=False))
def test_a_reply_may_end_exactly_where_it_fits_its_shape(shape, random):
    cursor, text = Cursor.start(shape), ""
    while not cursor.over:
        assert not cursor.may_end or fits(text, shape)
        allowed = [piece for piece in (*PIECES, *"esbut") if cursor.allows(piece)]
        assert all(piece in allowed for piece in PIECES if fits(text + piece, shape))
        taken, cursor = cursor.advance(random.choice(allowed))
        text += taken
    assert fits(text, shape)


def test_free_text_that_runs_out_stops_the_reply_at_its_limit():
    text, cursor = Cursor.start((Text(most=5), " never")).advance("one two")
    assert (text, cursor.over) == ("one t", True)


def test_free_text_is_one_line_and_not_empty():
    cursor = Cursor.start((Text(),))
    assert [cursor.allows(text) for text in ("a\nb", "\n", "a\tb", "a\n")] == [0, 0, 0, 1]
    assert not cursor.may_end


@pytest.mark.parametrize("line", WITH_FULL_STOPS)
def test_no_full_stop_closes_free_text_and_only_the_last_line_needs_no_break(line):
    text, last = Cursor.start((Text(),)).advance(line)
    assert (text, last.may_end, last.over) == (line, True, False)
    _, first = Cursor.start((Text(), "Next")).advance(line)
    assert (first.may_end, first.advance("\n")[1].fixed) == (False, ["Next"])


def test_fixed_text_and_free_text_are_followed_together():
    _, cursor = Cursor.start((either(("This holds.",), (Text(ends="?"),)),)).advance("This holds.")
    assert cursor.may_end
    assert cursor.allows(" Why?")


def test_a_space_is_left_to_the_word_after_it():
    cursor = Cursor.start(("Pick ", either(("one",), ("two",)), optional(".")))
    assert cursor.fixed == ["Pick"]
    assert cursor.advance("Pick")[1].fixed == [" one", " two"]
