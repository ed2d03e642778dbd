"""Keeping what the writer asks to have kept."""

import pytest

from app.context.project_state import ProjectState
from app.core.errors import Invalid, ModelError, NotFound
from app.core.watch import Watch
from app.core.words import ProposalKind
from app.moves.propose import RequestContext, crystallize, keep_both, keep_open, replace_intent
from tests.moves.check.helpers import entries
from tests.moves.distill.sessions import texts, turns
from tests.scripted import SUPPORTS, ScriptedJudge, literal, scripted

IDEA = "Mara burns the letters before the funeral."
PAST, NORWAY = "The story is told in the past tense.", "The novel is set in Norway."
STANDING = ProjectState(entries=tuple(entries(PAST, NORWAY, "Mara cannot swim.")))


def locked_in(models, *said, request="Lock that in.", **project_state):
    return crystallize(
        RequestContext(request, turns(*said)), ProjectState(**project_state), models, Watch()
    )


@pytest.mark.parametrize(
    "wording",
    ["Mr. Hale never tells Mrs. Vane the truth.", "It is 5.30.", 'She says "no." He stays.'],
)
def test_a_wording_is_not_cut_at_a_full_stop(wording):
    models = scripted(wording, judge=ScriptedJudge(literal))
    assert texts(locked_in(models, wording)) == [wording]


def test_a_wording_that_is_about_nothing_said_is_refused_though_the_judge_finds_it_entailed():
    models = scripted("Spin suspend debug constants.", judge=ScriptedJudge(lambda *pair: SUPPORTS))
    with pytest.raises(ModelError, match="more than the writer did"):
        locked_in(models, IDEA)


@pytest.mark.parametrize(
    ("refused", "fault"),
    [
        ("Mara burns the letters and drowns the miller.", "more than the writer did"),
        ("Does Mara burn the letters?", "it was a question"),
        ("Question: Who burns the letters?", "one labelled sentence"),
    ],
)
def test_a_wording_that_will_not_do_is_sent_back(refused, fault):
    models = scripted("Mara burns the letters.", judge=ScriptedJudge(literal))
    models.writer.write = replying(models.writer.write, refused)
    [intent] = locked_in(models, IDEA)
    assert (intent.text, intent.evidence) == ("Mara burns the letters.", (IDEA, "Lock that in."))
    assert fault in models.writer.prompts[0][-1].text


def replying(write, first):
    """The first reply is exactly `first`, with a label unless it has one."""
    waiting = ["Words: burns the letters\n" + (first if ": " in first else f"Intent: {first}")]
    return lambda *given, **sampling: (
        (piece for piece in [waiting.pop()]) if waiting else write(*given, **sampling)
    )


def test_nothing_stands_in_for_a_wording_that_never_comes():
    with pytest.raises(ModelError, match="no wording that can be used"):
        locked_in(scripted("Ilan sails away.", judge=ScriptedJudge(literal)), IDEA)


@pytest.mark.parametrize("known", [{"entries": entries(IDEA)}, {"rejected": (IDEA,)}])
def test_what_stands_or_was_rejected_is_not_proposed_again(known):
    assert locked_in(scripted(IDEA, judge=ScriptedJudge(literal)), IDEA, **known) == []


def test_the_button_needs_an_idea():
    with pytest.raises(Invalid, match="no idea here"):
        locked_in(scripted(), request="")


def test_an_intent_that_is_not_there_cannot_be_replaced():
    models = scripted(IDEA, judge=ScriptedJudge(lambda *_: SUPPORTS))
    with pytest.raises(NotFound, match="Quote the one to replace"):
        replace_intent(
            RequestContext("Replace my rule on dragons.", []), None, STANDING, models, Watch()
        )


@pytest.mark.real
class TestOnTheStartersRecordedReplies:
    def test_a_decision_takes_its_names_from_the_talk(self, recorded):
        said = ("What if Mara finds Tomas's lighter?", "What would she do with it?")
        request = "Yes. That's it. She returns the lighter and never asks. Lock that in."
        [made] = locked_in(recorded, *said, request=request)
        assert made.text.startswith("Mara returns")
        assert "never asks" in made.text

    def test_an_answer_that_revises_the_idea_takes_its_place(self, recorded):
        said = (IDEA, "Why?", "No, actually Mara keeps the letters safe.")
        assert texts(locked_in(recorded, *said, request="")) == ["Mara keeps the letters safe."]

    @pytest.mark.parametrize(
        ("old", "new"),
        [(PAST, PAST.replace("past", "present")), (NORWAY, NORWAY.replace("Norway", "Portugal"))],
    )
    def test_one_changed_word_is_a_replacement(self, recorded, old, new):
        asked = RequestContext(f"Replace the intent about that with: {new}", [])
        [by_button] = crystallize(RequestContext("", turns(new)), STANDING, recorded, Watch())
        [by_request] = replace_intent(asked, None, STANDING, recorded, Watch())
        assert {(one.text, one.supersedes_id) for one in (by_button, by_request)} == {(new, old)}

    def test_a_conflict_is_settled_either_way(self, recorded):
        said, old = turns("What if Mara swims to the island?"), STANDING.entries[-1]
        [instead] = replace_intent(
            RequestContext("Yes, replace it", said), old, STANDING, recorded, Watch()
        )
        [beside] = keep_both(RequestContext("Both can be true", said), STANDING, recorded, Watch())
        assert (instead.text, instead.supersedes_id) == ("Mara swims to the island.", old.id)
        assert (beside.text, beside.supersedes_id) == ("Mara swims to the island.", None)

    def test_the_question_that_is_kept_is_the_writers_and_not_mentats(self, recorded):
        said = turns("The dog follows Mara onto the ice.", "Why does Mara go out there?")
        request = "Leave open whether the dog survives. Keep that as an open question."
        [kept] = keep_open(RequestContext(request, said), ProjectState(), recorded, Watch())
        assert kept.kind is ProposalKind.QUESTION
        assert "dog survive" in kept.text
