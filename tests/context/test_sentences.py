from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.context.grammar import with_names
from app.context.passages import MOST_WORDS, passages
from app.context.sentences import read
from app.core.text import count_words
from app.moves.check.claims import claim
from tests.moves.check.helpers import chapter

SCRAPS = st.sampled_from(
    [*"“”\"'‘’*_#>-.?!\n\n  \r\0", "Ana", "she lied", "dreamed", "<!--", "你。"]
)


@given(st.lists(SCRAPS | st.text(max_size=4), max_size=40).map("".join))
def test_every_sentence_is_a_stretch_of_the_source_and_none_overlap(source):
    spans = [sentence.span for sentence in read(source)]
    assert all(span.text == source[span.start : span.end] for span in spans)
    assert all(one.end <= other.start for one, other in pairwise(spans))


def test_markup_and_wrapping_are_not_read():
    source = (
        "---\ntitle: x\n---\n# One\nThe *old*\r\nmill [burned](http://a.b/c). <!-- Or not. -->\n\n"
        "- first\n- second\n\n```\ncode.\n```\n\n> Quoted."
    )
    texts = [sentence.text for sentence in read(source)]
    assert texts == ["One", "The old mill burned.", "first", "second", "Quoted."]


def test_a_long_speech_is_cut_into_sentences_and_a_tag_stays_with_its_own():
    scene = read("“Go home. It is late. Who sent you?” Ana asked. He left.")
    assert [(each.text, each.narration) for each in scene] == [
        ("“Go home.", "“”"),
        ("It is late.", "“”"),
        ("Who sent you?” Ana asked.", "“” Ana asked."),
        ("He left.", "He left."),
    ]


def test_a_pronoun_is_given_the_name_that_it_stands_for():
    scene = read("Mara sat down. She was tired. Tom came in. He was wet. She slept.")
    named = with_names([sentence.text for sentence in scene], scene)
    assert named[1::2] == ["Mara was tired.", "Tom was wet."]
    assert named[4] == "Mara slept."


@pytest.mark.parametrize(
    ("directive", "breach"),
    [
        ("Mara never learns who did it", "Mara learns who did it."),
        ("The bell must not be rung until dawn.", "The bell is rung before dawn."),
        ("No one dies.", "Someone dies."),
        ("Entry is free; we won’t charge.", "We will charge."),
        ("The essay argues that cars are costly.", "Cars are not costly."),
        ("Ilan lives at the mill.", "Ilan does not live at the mill."),
    ],
)
def test_a_directive_gives_the_claim_that_would_breach_it(directive, breach):
    assert claim(directive).breach == breach


def cut(paragraphs):
    scene = read("\n\n".join(paragraphs))
    return [" ".join(scene[at].text for at in stretch) for stretch in passages(scene)]


@given(st.integers(0, 79), st.integers(0, 12))
def test_passages_cover_the_scene_and_an_edit_moves_only_those_beside_it(place, added):
    before = chapter(80)
    after = [*before]
    after[place] = "Rain fell on the quay all night. " * added + "It stopped."
    assert " ".join(cut(after)) == " ".join(after)
    assert max(map(count_words, cut(after))) <= MOST_WORDS
    assert len(set(cut(after)) - set(cut(before))) <= 4 < len(cut(before)) / 3
