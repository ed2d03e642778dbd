"""One box does everything: what is sent with Send may be a request, or settle a conflict."""

import pytest

from tests.harness import until
from tests.scripted import CONTRADICTS, ScriptedJudge, credulous, literal, reading, scripted

FIRE, LEARNS = "Mara never learns who set the fire.", "Mara learns who set the fire."
WHAT_IF, QUESTION = "What if Mara learns who set the fire?", "What does knowing cost her?"
MEANINGS = {
    "Lock that in": ("command", "rule"),
    "Swap": ("command", "outline"),
    "Write": ("command", "write"),
    "replace it": ("replace",),
    "Both can be true": ("both",),
}


def judge(passage, claim):
    is_against = FIRE in (passage, claim) and "Mara learns" in f"{passage} {claim}"
    return CONTRADICTS if is_against else credulous(passage, claim)


def editor(*replies, wording=LEARNS):
    lines = {"Intent": wording, "Draft": "The roof went first. Nobody rang the bell."}
    replies = replies or (QUESTION, "Who would she tell?")
    return scripted(*replies, lines=lines, pick=reading(MEANINGS), judge=ScriptedJudge(judge))


@pytest.fixture
def mentat(open_mentat):
    return open_mentat(editor())


def send(mentat, session, text, **options):
    return mentat.result(f"{session}/interrogate", text=text, **options)


def texts(mentat, path):
    return [one["text"] for one in mentat.get(path)]


def test_a_request_becomes_a_proposal_which_distill_does_not_make_again(mentat):
    project = mentat.project()
    session = mentat.session(project, f"I have decided that {LEARNS}", QUESTION)
    result = send(mentat, session, "Lock that in.")
    [proposal] = result["proposals"]
    assert (result["stance"], proposal["kind"], proposal["text"]) == ("proposed", "intent", LEARNS)
    assert texts(mentat, f"{project}/intents") == []
    distilled = mentat.result(f"{session}/distill")["proposals"]
    assert [one["id"] for one in distilled] == [proposal["id"]]
    mentat.post(f"/proposals/{proposal['id']}/approve")
    assert texts(mentat, f"{project}/intents") == [LEARNS]
    again = send(mentat, session, "Lock that in.")
    assert (again["proposals"], "nothing new" in again["text"]) == ([], True)


def test_a_request_that_was_sent_as_a_turn_is_renewed_when_it_is_stale(mentat):
    project = mentat.project()
    for title in ("Ash", "Salt"):
        mentat.post(f"{project}/prose", title=title, text="It rained.")
    session = mentat.session(project)
    [proposal] = send(mentat, session, "Swap Ash and Salt.")["proposals"]
    proposal = f"/proposals/{proposal['id']}"
    mentat.post(f"{project}/prose", title="Bread", text="Ilan came.")
    assert mentat.client.post(f"/api{proposal}/approve").status_code == 409

    mentat.post(f"{proposal}/renew")
    until(lambda: "data-pulse" not in mentat.client.get("/review").text)
    assert mentat.client.get(session).text.count("<article") == 1
    mentat.post(f"{proposal}/approve")
    assert [one["title"] for one in mentat.get(f"{project}/prose")] == ["Salt", "Ash", "Bread"]
    assert len(mentat.get(f"{session}/turns")) == 2


def test_prose_is_written_only_if_a_sparring_draft_is_asked_for_by_name(mentat):
    session = mentat.session(mentat.project())
    fished = send(mentat, session, "Write the fire scene for me.")
    assert (fished["text"], fished["proposals"], fished["wants_draft"]) == (QUESTION, [], True)
    [draft] = send(mentat, session, "Write a sparring draft of the fire.")["proposals"]
    assert draft["kind"] == "sparring"


@pytest.mark.parametrize(
    ("answer", "left"), [("Yes, replace it.", [LEARNS]), ("Both can be true.", [FIRE, LEARNS])]
)
def test_a_conflict_is_settled_in_words_but_only_just_after_it_is_raised(mentat, answer, left):
    project = mentat.project()
    old = mentat.post(f"{project}/intents", text=FIRE)
    assert send(mentat, mentat.session(project), answer)["proposals"] == []
    session = mentat.session(project)
    assert send(mentat, session, WHAT_IF)["conflicts"] == [{"id": old["id"], "text": FIRE}]
    [proposal] = send(mentat, session, answer)["proposals"]
    mentat.post(f"/proposals/{proposal['id']}/approve")
    assert texts(mentat, f"{project}/intents") == left


def test_an_idea_that_was_taken_for_a_request_can_be_questioned_and_then_distilled(open_mentat):
    idea = "I have decided on the title Swap Meet, and that is final."
    mentat = open_mentat(editor("Any subject.", QUESTION, wording="The title is Swap Meet."))
    mentat.models.writer.pick = reading({"Swap": ("command", "duplicates")})
    mentat.models.judge.rule = literal
    session = mentat.session(mentat.project())
    assert send(mentat, session, idea)["stance"] == "proposed"
    assert mentat.result(f"{session}/distill")["proposals"] == []
    assert send(mentat, session, idea, as_an_idea=True)["text"] == QUESTION
    [proposal] = mentat.result(f"{session}/distill")["proposals"]
    assert proposal["evidence"] == [idea]


def test_a_conclusion_that_was_approved_with_an_edit_is_not_distilled_again(open_mentat):
    three, seven = (f"The fire is set in chapter {number}." for number in ("three", "seven"))
    mentat = open_mentat(editor(wording=three))
    project = mentat.project()
    session = mentat.session(project, "I have decided that the fire is set in chapter three.")
    [proposal] = mentat.result(f"{session}/distill")["proposals"]
    assert proposal["text"] == three
    mentat.post(f"/proposals/{proposal['id']}/approve", text=seven)
    assert mentat.result(f"{session}/distill")["proposals"] == []
    assert texts(mentat, f"{project}/intents") == [seven]


def test_what_is_put_in_the_box_for_questions_is_answered_whatever_the_model_would_call_it(
    open_mentat,
):
    mentat = open_mentat(editor("Nobody swaps them."))
    asked = {"text": "Swap what for the letters?", "act": "ask"}
    session = mentat.client.post(f"{mentat.project()}/box", data=asked).url.path
    [_, reply] = until(lambda: (turns := mentat.get(f"{session}/turns"))[1:] and turns)
    assert reply["text"] == "Nobody swaps them."
