import itertools
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.core.watch import Watch
from app.core.words import Move
from app.voice_card import quotes
from app.voice_card.card import Card
from app.voice_card.forms import Question, SparringDraft, Statements
from app.voice_card.gate import Gate, Refused
from app.voice_card.prose import is_prose
from app.voice_card.release import Release
from app.voice_card.stream import whole_sentences

CARD = Card.parse("# T\n## Bans\n- em-dashes\n- delve\n- it's not an X, it's a Y")
IDEA = "Mara burns the letters—all of them—and can't delve into why. Dr. Voss watches."
GOOD = "Why does Mara burn the letters?"
QUESTION = Question("English", lambda _: False)
ANSWER = Statements("English", lambda _: False, 3)


def gate(earlier=()):
    return Gate(CARD, Move.INTERROGATE, [IDEA], earlier)


def run(*attempts, form=None, earlier=()):
    """What is shown, and how many attempts were read. Each is a string or its pieces."""
    shown, read = [], 0
    release = Release(gate(earlier), form or QUESTION, shown.append)
    while read < len(attempts) and not release.enough:
        release.take(attempts[read])
        read += 1
    assert "".join(shown) == release.text
    return shown, read


def judged(judge, language="English", most=None):
    reader = partial(is_prose, judge=judge, watch=Watch())
    return Statements(language, reader, most) if most else Question(language, reader)


@pytest.mark.parametrize(
    "pieces",
    [
        ["plan</thi", "nk>Why?"],
        ["<th", "ink>Ask about Mara. Who is Mara?\n</think>\n\n", "Why?"],
        ["Who is Mara?\n", "</think>Why?"],
        ["Why?<think>Who is Mara?"],
    ],
)
def test_thinking_is_never_shown(pieces):
    assert run(pieces) == (["Why?"], 1)


def test_a_sentence_is_released_before_the_next_is_written():
    shown = []

    def attempt():
        yield "That gives the plot a reason. W"
        assert shown == ["That gives the plot a reason."]
        yield "hy does Mara burn the letters?"

    Release(gate(), ANSWER, shown.append).take(attempt())
    assert shown[1:] == [f" {GOOD}"]


def test_sentences_do_not_end_in_a_title_or_a_quote():
    text = 'Dr. Voss says "Go. Now." and waits. Why? 为什么？好。'
    assert list(whole_sentences(text)) == [text[:35], "Why?", "为什么？", "好。"]


@pytest.mark.real
@pytest.mark.parametrize(
    "prose",
    [
        "The rain fell on the harbour as Mara fed the last page to the flames.",
        "Smoke curls over the black water while gulls wheel above the quay.",
        "You walk down the cold pier, salt stinging your cracked lips.",
        "It was a night like any other when the bells began to toll over the town.",
        "That night the wind howled and the shutters rattled against the stone.",
        "Here's an opening for the scene.",
        "How about: Mara knelt by the grate and struck a match?",
        "The flames licked the letters while Mara wept for her drowned brother?",
        "The rain fell on the harbour as Mara walked home, and who could say what she wanted?",
        "What if Mara, trembling beneath a bruised violet sky, knelt among wet reeds, struck her "
        "last match and watched forty bitter winters curl into silver ash?",
    ],
)
def test_volunteered_prose_is_dropped(judge, prose):
    assert run(f"{prose} {GOOD}", form=judged(judge))[0] == [GOOD]


@pytest.mark.real
@pytest.mark.parametrize(
    ("reply", "language", "most"),
    [
        ("Who pays for the extra staff and security?", "English", None),
        ("What happens when the user loses their phone?", "English", None),
        ("If nobody reads the letters, how can the reader feel their loss?", "English", None),
        ("Why does Mr. Hale wait until 5.30 to tell Mrs. Vane?", "English", None),
        ("Be specific: who else has a key?", "English", None),
        ("Warum verbrennt Mara die Briefe?", "German", None),
        ("Почему она возвращается в деревню?", "Russian", None),
        ("她为什么要烧掉那些信？", "Chinese", None),
        ("The motive and the cost are both on the page.", "English", 1),
        ("Her silence grows out of what she did for her brother.", "English", 1),
        ("Open on the fire. The whole book depends on it.", "English", 3),
    ],
)
def test_a_good_reader_is_not_hindered(judge, reply, language, most):
    shown, attempts = run(reply, GOOD, form=judged(judge, language, most))
    assert ("".join(shown), attempts) == (reply, 1)


def test_a_reply_in_another_language_than_the_writers_is_refused():
    french = "Pourquoi Mara brûle-t-elle les lettres ?"
    asked = ("Why does Mara burn all of the letters?", "Warum verbrennt Mara die Briefe?", french)
    assert run(*asked, form=Question("French", lambda _: False)) == ([french], 3)


@pytest.mark.parametrize(
    "invented",
    [
        'You wrote "Mara loves Voss". Why does Mara?',
        "Why “burns all the letters”?",
        "Why does Mara say 'never again'?",
        "Why «Mara hides» the letters?",
        'Why "and can"?',
        'Why "Mara burns?',
    ],
)
def test_an_invented_quote_ends_the_attempt(invented):
    assert run(invented, GOOD) == ([GOOD], 2)


def test_the_harness_supplies_a_quotes_text():
    assert run('Why "mara burns the LETTERS, all of them?"')[0] == [
        'Why "Mara burns the letters—all of them"?'
    ]


def test_bans_spare_the_writers_quoted_words():
    quoted = "Why “can't delve into why”?"
    assert run("Why can't Mara delve into why?", quoted) == ([quoted], 2)


def test_a_ban_holds_through_decoration_and_invisible_characters():
    assert run("Can Mara de\u200blve? Could Mara **del**ve?", GOOD)[0] == [GOOD]


def test_a_tic_is_stopped_where_it_would_cross_into_a_second_sentence():
    shown, _ = run("It's not a plot. It's a theme.", form=ANSWER)
    assert shown == ["It's not a plot."]


def test_a_banned_dash_becomes_a_comma():
    assert run("Mara burns them — why?") == (["Mara burns them, why?"], 1)


def test_an_earlier_question_is_refused_even_reworded():
    other = "When does Mara burn the letters?"
    assert run("So why would Mara be burning letters?", other, earlier=[GOOD]) == ([other], 2)


def test_a_second_question_is_never_read():
    def pieces():
        yield "Why Mara? W"
        raise AssertionError("read past the end of the reply")

    assert run(pieces())[0] == ["Why Mara?"]


@pytest.mark.parametrize("piece", ["", " ", "and on ", "<think>", "Delve. ", "That is a plot. "])
def test_a_model_that_never_stops_is_cut_off(piece):
    assert len(run(itertools.repeat(piece))[0]) <= 1


@pytest.mark.real
def test_an_answer_may_state_facts_but_not_tell_the_story(judge):
    fact = "Paper was rationed in Britain until the early fifties."
    story = "Mara knelt by the cold grate and struck the last match."
    assert "".join(run(f"{fact} {story}", form=judged(judge, most=3))[0]) == fact


def test_dialogue_in_a_draft_needs_no_source_and_gets_no_shelter():
    shown, _ = run('"Go home," she said. "I delve alone." He went.', form=SparringDraft())
    assert "".join(shown) == '"Go home," she said. He went.'


def test_a_proposal_is_vetted_in_one_go():
    rejected = gate(earlier=["Mara never learns who set the fire in chapter 3."])
    with pytest.raises(Refused, match="said before"):
        rejected.vet("Mara does not learn who set the fire in chapter 3")
    for new in (
        "Mara learns who set the fire in chapter 3.",
        "Mara never learns who set the fire in chapter 4.",
        "Mara burns the letters—all of them—and can't delve into why.",
    ):
        assert rejected.vet(new) == new


FRAGMENTS = st.sampled_from(
    [
        *("<think>", "</think>", "<", "</thi", "nk>", "<|im_end|>", "\n", " ", '"', "“", "”", "'"),
        *("—", "--", "del", "ve", "*", ". ", "? ", "Why ", "Mara ", "burns the letters", "Dr. "),
        *("It's not a plot", ", it's a theme", "This holds. ", GOOD, "“can't delve”", "。"),
    ]
)
OUTPUTS = st.lists(FRAGMENTS, max_size=14).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(OUTPUTS, st.sets(st.integers(0, 120)))
def test_how_the_stream_is_cut_changes_nothing(output, cuts):
    edges = [0, *sorted(cuts), None]
    assert run([output[a:b] for a, b in itertools.pairwise(edges)]) == run([output])


@settings(derandomize=True, max_examples=500, deadline=None)
@given(OUTPUTS, st.booleans())
def test_nothing_forbidden_is_ever_shown(output, answers):
    for sentence in run(output, form=ANSWER if answers else QUESTION)[0]:
        own = quotes.own_words(sentence)
        assert not any(bad in own for bad in ("—", "--", "think>", "<|", '"', "“", "”"))
        assert "delve" not in own.split()
        assert all(quote[1:-1] in IDEA for quote in quotes.QUOTED.findall(sentence))
