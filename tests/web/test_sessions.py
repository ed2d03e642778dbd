"""A session's state follows its note and its project."""

import pytest

from app.jobs import records
from app.store import search
from tests.proposals.waiting import submit

IDEA = "Mara never learns who set the fire."


@pytest.fixture
def idle(open_mentat):
    """With no model, jobs stay queued."""
    return open_mentat()


def hardening(mentat, project):
    note = f"/notes/{mentat.post(f'{project}/notes', text=IDEA)['id']}"
    return note, f"/sessions/{mentat.post(f'{note}/harden')['id']}"


def said(mentat, session):
    return [turn["text"] for turn in mentat.get(f"{session}/turns")]


def test_a_hardening_note_is_questioned_in_the_session_that_it_has(idle):
    project = idle.project()
    note, session = hardening(idle, project)
    idle.client.post(f"{session}/end")
    again = idle.post(f"{note}/harden")
    assert (f"/sessions/{again['id']}", again["ended"]) == (session, False)
    assert said(idle, session) == [IDEA]

    idle.patch(note, text="Mara suspects.", revision=idle.get(note)["revision"])
    idle.post(f"{note}/harden")
    assert said(idle, session) == [IDEA, "Mara suspects."]
    assert len(idle.get(f"{project}/sessions")) == 1


@pytest.mark.parametrize(
    ("parks", "evidence", "state"),
    [
        (False, IDEA, "hardened"),
        (False, "The dog lives.", "hardening"),
        (True, "The dog lives.", "not yet"),
        (True, IDEA, "not yet"),
    ],
)
def test_an_intent_hardens_its_sessions_note_only_if_it_is_that_idea(idle, parks, evidence, state):
    project = idle.project()
    note, session = hardening(idle, project)
    if parks:
        idle.client.post(f"{session}/park")
    before = idle.get(note)["state"]
    proposal = submit(idle, session, "intent", "So it goes.", evidence=(evidence,))
    idle.post(f"{proposal}/approve")
    assert idle.get(note)["state"] == state
    [intent] = idle.get(f"{project}/intents")
    assert bool(intent["note_id"]) == (state == "hardened")
    idle.post(f"{proposal}/undo")
    assert idle.get(note)["state"] == before


def test_a_session_and_its_waiting_conclusions_move_with_the_note(idle):
    old, new = idle.project(), idle.project("An essay")
    rival = idle.post(f"{old}/intents", text="Mara knows.")["id"]
    note, session = hardening(idle, old)
    waiting = [
        submit(idle, session, "intent", IDEA, note_id=note.split("/")[2], supersedes_id=rival),
        submit(idle, session, "intent", "The dog lives.", conflicts=[rival]),
    ]
    idle.client.post(f"{note}/mark", data={"project_id": new.split("/")[2]})
    for proposal in waiting:
        idle.post(f"{proposal}/approve", retire_conflicts=True)
    assert [one["text"] for one in idle.get(f"{new}/intents")] == [IDEA, "The dog lives."]
    assert [one["text"] for one in idle.get(f"{old}/intents")] == ["Mara knows."]
    assert (len(idle.get(f"{old}/sessions")), len(idle.get(f"{new}/sessions"))) == (0, 1)
    with idle.services.store.read() as db:
        assert search.find(db, "fire", project_id=new.split("/")[2], kinds=["session"])


@pytest.mark.parametrize("move", ["interrogate", "propose", "distill", "talk"])
def test_a_trashed_projects_session_is_refused_until_the_project_is_restored(idle, move):
    project = idle.project()
    session = idle.session(project, IDEA)
    idle.client.post(f"{project}/trash")
    refusal = idle.client.post(f"/api{session}/{move}", json={"text": "And then?"})
    assert (refusal.status_code, refusal.json()["detail"]) == (404, "That project is in the trash.")
    restore = f"/trash/{project.split('/')[2]}/restore"
    assert restore in idle.client.get(session).text
    idle.client.post(restore)
    idle.post(f"{session}/{move}", text="And then?")


def test_a_job_whose_project_was_trashed_while_it_waited_says_so(mentat):
    project = mentat.project()
    session = mentat.session(project, IDEA)
    mentat.client.post(f"{project}/trash")
    with mentat.services.store.write() as db:
        job = records.enqueue(db, "distill", project.split("/")[2], session.split("/")[2])
    assert mentat.ended({"id": job.id})["error"] == "That project is in the trash."


def test_pinning_a_note_elsewhere_does_not_refuse_an_edit_of_its_words(idle):
    note = f"/notes/{idle.post(f'{idle.project()}/notes', text=IDEA)['id']}"
    idle.client.post(f"{note}/mark", data={"pinned": True})
    assert idle.client.post(note, data={"revision": 1, "text": "Mine."}).is_success
    assert idle.client.post(note, data={"revision": 1, "text": "Theirs."}).status_code == 409
    assert idle.get(note)["text"] == "Mine."
