import pytest

from app.core.words import ProposalKind
from app.moves.results import Suggestion
from app.proposals import queue
from app.speech.commands import command_in
from app.speech.script import script
from app.store.database import add
from app.store.tables import Job
from tests.jobs.test_requests import LEARNS, editor
from tests.scripted import scripted

QUESTION = "Why does Mara fear the river?"


class Talker:
    def __init__(self, mentat, *proposed):
        self.mentat, self.place, self.project = mentat, {}, mentat.project()
        self.session = mentat.session(self.project)
        project_id, session_id = (path.rpartition("/")[2] for path in (self.project, self.session))
        with mentat.services.store.write() as db:
            job = add(db, Job(kind="distill", project_id=project_id, state="done"))
            for text in proposed:
                suggestion = Suggestion(ProposalKind.INTENT, text, ())
                queue.submit(db, suggestion, job, seen={}, session_id=session_id)

    def say(self, text):
        self.step = self.mentat.post(f"{self.session}/talk", text=text, place=self.place)
        self.place = self.step["place"]
        return self.step["say"]

    @property
    def intents(self):
        return [intent["text"] for intent in self.mentat.get(f"{self.project}/intents")]


def test_anything_but_a_command_is_a_turn_and_is_one_however_often_sent(open_mentat):
    mentat = open_mentat(scripted(QUESTION))
    session, key = Talker(mentat).session, {"Idempotency-Key": "k"}
    for _ in range(2):
        body = {"text": "Mara will not approve of the river."}
        step = mentat.client.post(f"/api{session}/talk", json=body, headers=key).json()
    assert mentat.ended({"id": step["job_id"]})["text"] == QUESTION
    assert len(mentat.get(f"{session}/turns")) == 2


def test_what_a_spoken_request_made_is_read_out_before_older_proposals(open_mentat):
    talker = Talker(open_mentat(editor()), "Tom lies.")

    def request(text):
        talker.say(text)
        assert talker.mentat.ended({"id": talker.step["job_id"]})["result"]["stance"] == "proposed"
        return talker.say(None)

    assert request(f"{LEARNS} Lock that in.").startswith(f"An intent: {LEARNS}")
    assert "An intent: Tom lies." in talker.say("Approve.")
    talker.say("Skip.")
    assert request("Lock that in.") == "There is nothing new to propose for that."
    assert "review queue" in request("Write a sparring draft of the fire.")
    assert "nothing has changed" in talker.say("Approve.")
    assert talker.intents == [LEARNS]


def test_a_decision_is_confirmed_aloud_and_can_be_undone(mentat):
    talker = Talker(mentat, "Mara cannot swim.", "Tom lies.", "It rains.")
    assert "An intent: Mara cannot swim." in talker.say(None)
    assert talker.say("Approve.").startswith("Approved: Mara cannot swim. Say undo")
    assert talker.intents == ["Mara cannot swim."]
    assert "An intent: Mara cannot swim." in talker.say("Undo.")
    assert talker.intents == []
    assert talker.say("Reject.").startswith("Rejected: Mara cannot swim.")
    assert "An intent: It rains." in talker.say("Skip.")
    assert "last one" in talker.say("I approve.")
    assert talker.intents == ["It rains."]
    assert [one["text"] for one in mentat.get(f"{talker.project}/proposals")] == ["Tom lies."]


@pytest.mark.parametrize("answer", ["Yes.", "Sure, why not.", "I don't approve.", "Wrap up."])
def test_only_an_explicit_word_decides(mentat, answer):
    talker = Talker(mentat, "Mara cannot swim.")
    talker.say(None)
    assert talker.say(answer).startswith("Nothing has changed.")
    assert len(mentat.get(f"{talker.project}/proposals")) == 1


def test_a_proposal_that_was_cut_short_is_read_again_before_it_is_decided(mentat):
    talker = Talker(mentat, "Mara cannot swim.")
    talker.say(None)
    talker.place["interrupted"] = True
    assert "An intent: Mara cannot swim." in talker.say("Approve.")
    assert talker.intents == []
    talker.say("Approve.")
    assert talker.intents == ["Mara cannot swim."]


def test_an_idea_spoken_while_a_proposal_waits_is_kept(mentat):
    talker, idea = Talker(mentat, "Mara cannot swim."), "She learns in the last chapter."
    talker.say(None)
    talker.say(idea)
    assert [turn["text"] for turn in mentat.get(f"{talker.session}/turns")] == [idea]


def test_approve_does_nothing_before_a_proposal_is_read_out(mentat):
    talker = Talker(mentat, "Mara cannot swim.")
    assert "nothing has changed" in talker.say("Approve.")
    assert talker.intents == []


def test_no_echo_of_mentats_own_voice_approves_even_if_the_model_wrote_the_word(mentat):
    talker = Talker(mentat, "Approve.", "Approve")
    for prompt in (None, "What?", "Skip."):
        words = " ".join(script(talker.say(prompt))).split()
        assert not any(command_in(" ".join(words[start:])) for start in range(len(words)))
    talker.say(" ".join(words))
    assert talker.intents == []


def test_a_proposal_decided_elsewhere_is_not_decided_again(mentat):
    talker = Talker(mentat, "Mara cannot swim.")
    talker.say(None)
    mentat.post(f"/proposals/{talker.place['asked']}/reject")
    assert "already rejected" in talker.say("Approve.")
    assert talker.intents == []


def test_another_sessions_proposal_is_out_of_reach(mentat):
    one, other = Talker(mentat, "Mara cannot swim."), Talker(mentat)
    one.say(None)
    body = {"text": "Approve.", "place": one.place}
    assert mentat.client.post(f"/api{other.session}/talk", json=body).status_code == 422


def test_wrapping_up_distills_and_stopping_stops(mentat):
    talker = Talker(mentat)
    talker.say("Wrap up.")
    assert (mentat.ended({"id": talker.step["job_id"]})["kind"], talker.step["then"]) == (
        "distill",
        "go on",
    )
    assert "Nothing new was settled" in talker.say(None)
    talker.say("Stop listening.")
    assert talker.step["then"] == "stop"
