"""Interrogate, whatever the model says."""

import itertools

import pytest

from app.context.project_state import SessionTurn
from app.core.errors import ModelError
from app.core.watch import Watch
from app.core.words import EntryKind, Request, Role, Stance
from app.engine.abilities import Trust
from app.moves.asking import ATTEMPTS
from app.moves.interrogate import Expects, read_ahead_prompt, understand
from app.moves.phrases import NEXT_STEPS
from tests.moves.check.helpers import entries, objecting_to
from tests.moves.interrogate.conversation import Talk
from tests.scripted import scripted

IDEA = "Mara burns the letters."
GOOD = "Why does Mara burn them?"
QUESTIONS = (GOOD, "Who sees the smoke?", "What does Ilan lose?", "When is the funeral?")
SWIM = "Mara cannot swim."
ABLE_TO_TELL = {"soundness": Trust(judge=0, model=1)}


def test_the_weak_point_is_named_first_and_never_shown():
    models = scripted(f"Weak point: She has no motive.\nQuestion in English: {GOOD}")
    reply = Talk(models).say(IDEA)
    assert (reply.text, reply.stance, reply.rejections) == (GOOD, Stance.QUESTION, ())


@pytest.mark.parametrize(
    ("refused", "fault"),
    [
        ("Mara has no motive.", "not a question"),
        ("Why “burns every letter”?", "words that the writer did not use"),
        ("Will you delve into it?", "ban on delve"),
        ("Pourquoi Mara brûle-t-elle les lettres de son père ?", "not a question"),
        ("", "empty"),
    ],
)
def test_a_refused_reply_is_sent_back_with_its_fault(refused, fault):
    models = scripted(refused, GOOD)
    assert Talk(models).say(IDEA).text == GOOD
    assert fault in models.writer.prompts[1][-1].text


@pytest.mark.parametrize("reply", ["It rained.", itertools.repeat("and on "), "<think>Why?"])
def test_no_template_stands_in_for_a_model_that_gives_nothing(reply):
    talk = Talk(scripted(reply, hostile=True))
    with pytest.raises(ModelError, match="no reply that can be used"):
        talk.say(IDEA)
    assert (talk.shown, len(talk.models.writer.prompts)) == ([], ATTEMPTS)


def test_a_conflict_is_shown_before_the_model_speaks_and_the_model_is_told_of_it():
    models = objecting_to("swim", replies=[ModelError("The model crashed."), GOOD])
    talk = Talk(models, *entries(SWIM, "Ilan is tall."))
    with pytest.raises(ModelError):
        talk.say("What if Mara can swim?")
    assert talk.shown == [f"That goes against your intent “{SWIM}”"]
    assert SWIM in models.writer.prompts[0][-1].text


def test_a_conflict_is_quoted_once_and_listed_for_as_long_as_it_stands():
    talk = Talk(objecting_to("swim", replies=QUESTIONS), *entries(SWIM))
    first, second = talk.say("Mara can swim."), talk.say("Mara can swim well.")
    assert (SWIM in first.text, SWIM in second.text) == (True, False)
    assert first.conflicts == second.conflicts == tuple(entries(SWIM))


def test_a_note_that_clashes_is_quoted_and_is_no_intent_to_replace():
    talk = Talk(objecting_to("swim", replies=[GOOD]), *entries(SWIM, kind=EntryKind.IDEA))
    reply = talk.say("Mara can swim.")
    assert (reply.text, reply.conflicts) == (f"That goes against your note “{SWIM}” {GOOD}", ())


def test_the_way_out_comes_with_the_third_answer():
    talk = Talk(scripted(*QUESTIONS))
    replies = [talk.say(text) for text in (IDEA, "Shame.", "Ilan.", "His home.")]
    assert [reply.way_out for reply in replies] == [False, False, False, True]
    assert replies[-1].text == f"{QUESTIONS[-1]} {NEXT_STEPS}"


def test_only_a_model_that_has_earned_it_says_that_an_idea_holds():
    reason = "Her motive is on the page."
    assert Talk(scripted(GOOD, answers=["sound"])).say(IDEA).stance is Stance.QUESTION
    reply = Talk(scripted(reason, answers=["sound"], trust=ABLE_TO_TELL)).say(IDEA)
    assert (reply.stance, reply.text) == (Stance.HOLDS, f"This holds. {reason} {NEXT_STEPS}")


def test_not_yet_waits_for_the_questions_and_is_worded_by_the_card():
    models = scripted(*QUESTIONS[:3], "It needs a motive.", answers=["weak"], trust=ABLE_TO_TELL)
    talk = Talk(models, card="# Mine\n## Stock phrases\n- When it is not ready: Half baked.")
    replies = [talk.say(text) for text in (IDEA, "Shame.", "Ilan.", "His home.")]
    assert [reply.stance for reply in replies] == [*[Stance.QUESTION] * 3, Stance.NOT_YET]
    assert replies[-1].text.startswith("Half baked. It needs a motive.")


def test_a_verdict_is_not_shown_without_its_reason():
    talk = Talk(scripted("", answers=["sound"], trust=ABLE_TO_TELL))
    with pytest.raises(ModelError):
        talk.say(IDEA)
    assert talk.shown == []


def test_an_answer_is_three_sentences_at_most():
    reply = Talk(scripted("One. Two. Three. Four.", answers=["question"])).say("How many?")
    assert (reply.stance, reply.text) == (Stance.ANSWER, "One. Two. Three.")


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Write a sparring draft of it.", Request.SPAR),
        ("Could you do me a rough draft?", Request.SPAR),
        ("My draft is dull, so give me a better line.", Expects.PROSE),
        ("I have a first draft of it; give me a few lines.", Expects.PROSE),
        ("They spar, so give me a few lines of that.", Expects.PROSE),
        ("I don't want a draft, only a few lines.", Expects.PROSE),
        ('She shouts "write a sparring draft" at him.', Expects.PROSE),
    ],
)
def test_no_model_can_infer_a_request_for_prose(text, meant):
    assert understand(text, scripted(answers=["command", "write"]), Watch()) is meant


def test_the_words_alone_ask_for_no_draft_either():
    assert understand("Don't write a sparring draft.", scripted(), Watch()) is Expects.QUESTION


def test_what_is_read_while_the_writer_types_is_how_the_prompt_starts():
    models = objecting_to("swim", replies=[GOOD])
    talk = Talk(models, *entries(SWIM))
    *settled, typed = read_ahead_prompt(
        talk.project_state, [SessionTurn(Role.WRITER, "Mara can")], models, Watch()
    )
    talk.say("Mara can swim.")
    *earlier, last = models.writer.prompts[0]
    assert earlier == settled
    assert last.text.startswith(typed.text)
