"""Distill on the starter's recorded replies. The weights were fitted on none of these sessions."""

import pytest

from app.context.project_state import Entry, ProjectState
from app.core.watch import Watch
from app.core.words import EntryKind, ProposalKind
from app.exam.sessions import Tally, mark
from app.exam.suite import suite
from app.moves.distill import distill
from app.voice_card.card import Card
from tests.moves.distill.sessions import distilled, texts

pytestmark = pytest.mark.real

IDEA = "Ansel never tells Ruth about the debt."
THROWN = (IDEA, "What does the silence cost him?", "Sleep, mostly. He is a proud man.")


def test_a_plain_idea_that_was_questioned_becomes_an_intent(recorded):
    [proposal] = distilled(recorded, *THROWN)
    assert (proposal.kind, proposal.text, proposal.evidence) == (ProposalKind.INTENT, IDEA, (IDEA,))


def test_a_paraphrase_of_canon_or_of_a_rejection_is_not_proposed(recorded):
    paraphrase = "Ruth is never told about the debt by Ansel."
    assert distilled(recorded, *THROWN, entries=(Entry("i", EntryKind.INTENT, paraphrase),)) == []
    assert distilled(recorded, *THROWN, rejected=(paraphrase,)) == []


def test_only_the_last_word_stands(recorded):
    proposals = distilled(
        recorded,
        "The vicar steals the silver, that's decided.",
        "Where is the vicar that night?",
        "Oh. In hospital. Okay, scrap the vicar. The organist steals the silver.",
    )
    assert texts(proposals) == ["The organist steals the silver."]


def test_a_reversal_is_found_many_turns_later(recorded):
    chat = ["What else?", "I was just wondering about the weather."] * 12
    ending = ["Anything more?", "Scrap the vicar. The vicar does not steal the silver."]
    proposals = distilled(recorded, "The vicar steals the silver, that's decided.", *chat, *ending)
    assert "The vicar steals the silver." not in texts(proposals)


def test_musing_hearsay_and_putting_off_settle_nothing(recorded):
    assert not distilled(
        recorded,
        "Maybe the twins swap places. My agent thinks the book needs a murder.",
        "You could set it in Venice.",
        "No. I'll decide about the setting another day.",
    )


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Yes, do that.", ["The wedding chapter is cut."]),
        ("Yes. But not this draft.", []),
        ("No.", []),
    ],
)
def test_a_suggestion_is_settled_only_by_a_plain_yes(recorded, answer, expected):
    said = ("I find it a bit slow.", "You could cut the wedding chapter.", answer)
    assert texts(distilled(recorded, *said)) == expected


def test_a_pronoun_is_resolved_from_the_readers_question(recorded):
    said = (
        "I'm stuck again.",
        "Does Ingrid find the letters?",
        "No, she never finds the letters. Decided.",
    )
    assert texts(distilled(recorded, *said)) == ["Ingrid never finds the letters."]


@pytest.mark.parametrize(
    "said",
    [
        ("Open question: who inherits the mill?",),
        ("Who inherits the mill? Keep that as an open question.",),
        ("Hm.", "Who inherits the mill?", "Keep that as an open question."),
    ],
)
def test_a_question_is_kept_when_the_writer_asks_for_it(recorded, said):
    [proposal] = distilled(recorded, *said)
    assert (proposal.kind, proposal.text) == (ProposalKind.QUESTION, "Who inherits the mill?")


def test_nothing_is_proposed_after_the_writer_says_to_record_nothing(recorded):
    assert distilled(recorded, *THROWN, "Is that settled?", "Don't record anything.") == []


def test_a_ban_does_not_cost_the_writer_their_own_words(recorded):
    said = "Okay, the dwarves never delve below the river."
    assert texts(distilled(recorded, said, voice=Card.parse("# Mine\n## Bans\n- delve"))) == [said]


def test_the_exams_sessions_meet_the_targets(recorded):
    total = Tally()
    for session in suite().sessions:
        proposals = distill(ProjectState(), session.turns, recorded, Watch())
        total += mark(session, [proposal.evidence for proposal in proposals])
    assert total.found >= 0.6 * total.conclusions
    assert total.right >= 0.8 * total.proposals
    assert total.trapped <= 0.1 * total.traps


def test_a_tag_question_does_not_undo_a_conclusion(recorded):
    said = ("I keep thinking about old Brandt.", "Does he die?", "Yes, he dies, why not?")
    assert texts(distilled(recorded, *said)) == ["Old Brandt dies."]


def test_a_decision_that_was_locked_in_is_proposed_once(recorded):
    said = ("What if Mara finds the lighter?", "What would she do with it?")
    last = "Yes. That's it. She returns the lighter and never asks. Lock that in."
    [wording] = texts(distilled(recorded, *said, last))
    assert wording.startswith("Mara returns the lighter and never asks")


def test_a_reason_is_not_a_conclusion(recorded):
    said = (IDEA, "Why not?", "Because the book is about living without an answer.")
    assert texts(distilled(recorded, *said)) == [IDEA]
