"""Each text marks its range with brackets."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core.anchor import Anchor, Edit, follow


def bare(marked):
    return marked.replace("[", "").replace("]", "")


def anchor_in(texts):
    for key, marked in enumerate(texts):
        if "[" in marked:
            start = marked.index("[")
            return Anchor(str(key), marked[start + 1 : marked.index("]")], start)
    return None


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["the cat, [the] dog"], ["the hen, the cat, [the] dog, the end"]),
        (["She [ran home] fast."], ["She [ran all the way home] fast."]),
        (["She [ran home] fast."], ["She [ran] fast."]),
        (["She [ran] fast."], ["She [walked] fast."]),
        (["One. [Two.] Three."], ["One. Three."]),
        (["One. [Two.] Three.", "Two."], ["One. Three.", "Two. Four."]),
        (
            ["She was [very] late for it.", "Dawn."],
            ["She was late for it.", "A very red dawn came."],
        ),
        (["No.\n\nYes. [No.]", ""], ["No.", "Yes. [No.]"]),
        (["No. Never.", "Yes. [No.] Go."], ["No. Never.\n\nYes. [No.] Go.", ""]),
        (["[Rain.]\n\nSun.\n\nWind."], ["Sun.\n\nWind.\n\n[Rain.]"]),
    ],
)
def test_a_range_follows_its_words(before, after):
    edits = {
        str(key): Edit(bare(old), bare(new))
        for key, (old, new) in enumerate(zip(before, after, strict=True))
    }
    anchor = anchor_in(before)
    lost = Anchor(anchor.prose_id, anchor.quote, None)
    assert follow(anchor, edits, may_be_reworded=True) == (anchor_in(after) or lost)


@given(st.text("ab \n", min_size=1), st.text("ab \n"), st.data(), st.booleans())
def test_a_range_that_is_not_lost_quotes_the_new_text(before, after, data, may_be_reworded):
    start = data.draw(st.integers(0, len(before) - 1))
    anchor = Anchor("a", before[start : data.draw(st.integers(start + 1, len(before)))], start)
    now = follow(anchor, {"a": Edit(before, after)}, may_be_reworded=may_be_reworded)
    assert now.start is None or after[now.start : now.end] == now.quote
    assert may_be_reworded or now.quote == anchor.quote
