"""Shapes hold whatever the logits, on the vocabularies of Qwen and of a SentencePiece model."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app import bootstrap
from app.core.errors import ModelError
from app.engine.local.composing import Composer
from app.engine.local.vocabulary import Vocabulary
from app.engine.local.weights import load_vocabulary
from app.engine.sampling import sampling_for
from app.engine.shapes import Text, either, optional
from tests import twin
from tests.engine.shaped import SHAPES, WITH_FULL_STOPS, fits


@cache
def qwen():
    return Vocabulary(load_vocabulary(twin.tiny()))


@cache
def sentencepiece():
    models = bootstrap.engine_source() / "vendor" / "llama.cpp" / "models"
    return Vocabulary(load_vocabulary(models / "ggml-vocab-llama-spm.gguf"))


def compose(vocabulary, shape, score, seed=0, temperature=0.7, model="smollm3"):
    """The reply, its tokens, and how many of them the model was asked for."""
    composer = Composer(vocabulary, shape, seed, temperature, sampling_for(model))
    text, asked = composer.feed(), 0
    while not composer.over:
        text += composer.pick(score(composer.tokens)) + composer.feed()
        asked += 1
    return text, composer.tokens, asked


def liking(*tokens):
    """A model that likes these tokens, the first best, whatever came before."""
    logits = np.random.default_rng(0).random(qwen().size, np.float32)
    logits[list(tokens)] = 10 * np.arange(len(tokens), 0, -1)
    return lambda written: logits


def writing(tokens):
    """A model that wants to write just these."""
    return lambda written: liking(tokens[len(written)])(written)


@pytest.mark.parametrize("vocabulary", [qwen, sentencepiece])
@settings(derandomize=True, max_examples=100, deadline=None)
@given(shape=SHAPES, seed=st.integers(0, 99))
def test_a_model_fond_of_stray_bytes_still_writes_whole_text_in_shape(vocabulary, shape, seed):
    vocabulary, rng = vocabulary(), np.random.default_rng(seed)

    def score(written):
        logits = rng.random(vocabulary.size, np.float32)
        logits[:260] += 0.001 * (seed % 3)
        return logits

    text, tokens, _ = compose(vocabulary, shape, score, seed)
    assert fits(text, shape)
    assert vocabulary.spell(tokens).decode().startswith(text)


@pytest.mark.parametrize(
    "tag", ["<|im_start|>", "<|im_end|>", "<think>", "</think>", "<tool_call>"]
)
def test_a_tag_is_read_as_text_and_never_sampled(tag):
    [token] = qwen().markup(tag)
    spelled = qwen().text(f"a{tag}{tag} b")
    assert token not in spelled
    assert qwen().spell(spelled).decode() == f"a{tag}{tag} b"
    assert token not in compose(qwen(), (Text(most=30),), liking(token))[1]


def test_fixed_text_is_fed_and_the_model_decides_only_where_branches_part():
    shape = ("Why does Mara ", either(("burn the letters",), ("keep the letters",)), " at all?")
    for word in (" burn", " keep"):
        text, tokens, asked = compose(qwen(), shape, liking(*qwen().text(word)))
        assert (text, asked) == (f"Why does Mara{word} the letters at all?", 1)
        assert tokens == qwen().text(text)


def test_branches_are_drawn_by_their_probabilities():
    logits = np.zeros(qwen().size, np.float32)
    logits[qwen().text("Yes")[0]] = np.log(3)
    shape = (either(("Yes, and at much greater length",), ("No",)),)
    texts = [compose(qwen(), shape, lambda _: logits, seed, 1)[0] for seed in range(400)]
    assert 75 < texts.count("No") < 125


def test_the_model_decides_whether_to_go_on():
    shape, more = ("One.", optional(" Two.")), qwen().text(" Two")[0]
    [end] = qwen().markup("<|im_end|>")
    assert compose(qwen(), shape, liking(end, more))[0] == "One."
    assert compose(qwen(), shape, liking(more, end))[0] == "One. Two."


def test_a_character_split_across_tokens_comes_out_whole():
    wanted = qwen().text("𓅓 ꙮ?")
    assert len(wanted) > 4
    assert compose(qwen(), (Text(ends="?"),), writing(wanted))[0] == "𓅓 ꙮ?"


def test_bytes_that_no_character_starts_with_are_no_dead_end():
    spellings = {qwen().spell((token,)): token for token in range(256)}
    lead, surrogate, sound = (spellings[bytes([byte])] for byte in (0xED, 0xA0, 0x95))

    def score(written):
        return (liking(surrogate, sound) if written else liking(lead))(written)

    assert compose(qwen(), (Text(1),), score, temperature=0)[0] == "\ud560"


@pytest.mark.parametrize("line", WITH_FULL_STOPS)
def test_a_line_with_full_stops_comes_out_whole(line):
    wanted = [*qwen().text(line), *qwen().markup("<|im_end|>")]
    assert compose(qwen(), (Text(),), writing(wanted), temperature=0)[0] == line


@pytest.mark.parametrize("shape", [(Text(),), (either(("a",), ("b",)),)])
def test_logits_that_are_not_numbers_are_an_error(shape):
    with pytest.raises(ModelError, match="nothing usable"):
        compose(qwen(), shape, lambda _: np.full(qwen().size, np.nan, np.float32))


@pytest.mark.parametrize(
    ("model", "temperature", "begins"),
    [("qwen35", 0.01, "catdogcat"), ("qwen35", 0, "catcatcat"), ("smollm3", 0.01, "catcatcat")],
)
def test_only_a_model_that_is_advised_to_avoids_repeating_itself(model, temperature, begins):
    logits = np.zeros(qwen().size, np.float32)
    logits[[*qwen().text("cat"), *qwen().text("dog")]] = 20, 19
    text, *_ = compose(qwen(), (Text(12),), lambda written: logits, 0, temperature, model)
    assert text.startswith(begins)
