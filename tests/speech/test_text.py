"""The parts of speech handling that need no model."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core.spoken import TimedText, written
from app.speech import punctuation
from app.speech.audio import RATE
from app.speech.commands import Command, command_in
from app.speech.names import Capitalised, capitalised_in
from app.speech.pauses import AudioStretch, SpeechSegment
from app.speech.respelling import respelt
from app.speech.script import script


def timed(text):
    return [TimedText(f" {word}", at, at + 0.9) for at, word in enumerate(text.split())]


@pytest.mark.parametrize(
    ("markdown", "said"),
    [
        ("[[Mara]] is **bold**.", ["Mara is bold."]),
        ("See [[people/Mara|her]] and @[The fire].", ["See her and The fire ."]),
        ("# One\n\n> _Two_ ~~three~~\n\n* * *\n\n- four[^1]", ["One", "Two three", "four"]),
        ("[[ [[həˈloʊ]] ]] <b>and</b> `so`", ["həˈloʊ and so"]),
        ("    Indented prose. It is read.", ["Indented prose.", "It is read."]),
    ],
)
def test_markup_is_not_read_aloud(markdown, said):
    assert script(markdown) == said


@given(st.text("ab []*_`#<>|\\\n.,", max_size=80), st.integers(1, 12))
def test_no_piece_is_long_or_could_be_taken_for_phonemes(text, times):
    assert all(0 < len(piece) <= 241 and "[" not in piece for piece in script(text * times))


@given(st.lists(st.sampled_from(["word", "end.", "so,", "Mr.", "x" * 300]), max_size=120))
def test_every_word_is_read_aloud(chosen):
    assert "".join(script(" ".join(chosen))).replace(" ", "") == "".join(chosen)


def test_names_are_capitalised_words_that_are_not_usually_small():
    text = "Ysolde met O'Dravik's son. The son met Kaelith, and the Son left. So did the son, OK?"
    found = capitalised_in([text, "Then came Kaelith."])
    assert found[:2] == [Capitalised("Kaelith", True), Capitalised("O'Dravik", True)]
    assert found[2:] == [Capitalised("Ysolde", False), Capitalised("Then", False)]


@pytest.mark.parametrize(
    ("heard", "meant"),
    [
        ("Tell Isolde that it is Isolde's.", "Tell Ysolde that it is Ysolde's."),
        ("They ride to Kale Dorn.", "They ride to Kaldorn."),
        ("I sold sold it.", "Ysolde sold it."),
        ("He sold went home.", "Ysolde went home."),
        ("I sold it.", None),
        ("I sold used cars.", None),
        ("The house I sold burned down.", None),
        ("The wall is old.", None),
        ("Ask Martin or Marten.", None),
        ("Ask Corin.", None),
    ],
)
def test_a_name_is_respelt_and_ordinary_words_are_left(heard, meant):
    names = ["Ysolde", "Kaldorn", "Marten", "Koryn", "Karin"]
    words = respelt(timed(heard), names, lambda word: word == "Martin")
    assert "".join(word.text for word in words).strip() == (meant or heard)


@given(st.lists(st.sampled_from(["one", "Two.", "three?", "Mr.", "four,"]), max_size=90))
def test_sentences_hold_every_word_in_order_and_none_is_long(chosen):
    sentences = punctuation.in_sentences(timed(" ".join(chosen)))
    assert written(sentences).split() == chosen
    assert all(0 < one.end - one.start <= 30 for one in sentences)


def test_a_sentence_that_runs_across_two_pieces_is_one():
    words = punctuation.continued(timed("She left..."), timed("because he lied. Good."))
    assert [one.text for one in punctuation.in_sentences(words)] == [
        "She left because he lied.",
        "Good.",
    ]


def test_chinese_sentences_are_written_without_spaces():
    words = [TimedText("你好。", 0, 1), TimedText("再见。", 1, 2)]
    assert written(punctuation.in_sentences(words)) == "你好。再见。"


@given(st.lists(st.tuples(st.floats(0.13, 20), st.floats(0.5, 28)), min_size=1, max_size=12))
def test_pieces_hold_all_the_speech_fit_whisper_and_keep_their_times(lengths):
    speech, at = [], RATE
    for pause, length in lengths:
        speech.append(AudioStretch(at + int(pause * RATE), at := at + int((pause + length) * RATE)))
    pieces, rest = SpeechSegment(np.zeros(at, np.float32), RATE, tuple(speech)).divided(
        6 * RATE, 15 * RATE
    )
    assert [one for piece in (*pieces, rest) for one in piece.speech] == speech
    for piece in (*pieces, rest):
        seconds = len(piece.sound) / RATE
        assert seconds <= 30
        [word] = piece.restored([TimedText("last", seconds - 0.45, seconds)])
        assert word.end == pytest.approx(piece.speech[-1].end / RATE, abs=0.01)


@pytest.mark.parametrize(
    ("utterance", "command"),
    [
        ("Approve.", Command.APPROVE),
        ("Okay, I approve it.", Command.APPROVE),
        ("Reject that, please.", Command.REJECT),
        ("Distil.", Command.DISTILL),
        ("Wrap it up!", Command.DISTILL),
        ("Take that back.", Command.UNDO),
        ("Yes.", None),
        ("Okay.", None),
        ("Approve?", None),
        ("A proof?", None),
        ("Don't approve.", None),
        ("Disapprove.", None),
        ("Improve it.", None),
        ("Approve. Reject.", None),
        ("Her father would never approve.", None),
        ("", None),
    ],
)
def test_only_a_whole_utterance_is_a_command(utterance, command):
    assert command_in(utterance) is command
