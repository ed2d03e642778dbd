from datetime import date

import pytest

from app.core.words import ProposalKind
from app.moves.changes import TaskTerms
from app.moves.results import Suggestion
from app.proposals import queue
from app.store.database import add
from app.store.tables import Job


@pytest.fixture
def mentat(open_mentat):
    return open_mentat()


def test_a_task_is_dated_ticked_and_listed_with_every_other(mentat):
    novel, essay = mentat.project(), mentat.project("Lamps")
    undated = mentat.post(f"{novel}/tasks", text="Read it aloud.")
    late = mentat.post(f"{essay}/tasks", text="Find the source.", due="2030-06-01")
    soon = mentat.post(f"{novel}/tasks", text="Rewrite the interview.", due="2030-05-03")

    def order(path):
        return [one["id"] for one in mentat.get(path)]

    assert order("/tasks") == [soon["id"], late["id"], undated["id"]]
    ticked = mentat.patch(f"/tasks/{soon['id']}", done=True)
    assert (ticked["text"], ticked["due"], ticked["done"]) == (soon["text"], "2030-05-03", True)
    assert order(f"{novel}/tasks") == [undated["id"], soon["id"]]
    assert mentat.patch(f"/tasks/{late['id']}", due=None)["due"] is None
    assert [hit["id"] for hit in mentat.get("/search", q="aloud")] == [undated["id"]]


@pytest.mark.parametrize(
    ("body", "cause"),
    [({"text": " "}, "cannot be empty"), ({"due": "Friday"}, "due"), ({"text": None}, "text")],
)
def test_a_bad_edit_names_its_cause(mentat, body, cause):
    task = mentat.post(f"{mentat.project()}/tasks", text="Read it aloud.")
    reply = mentat.client.patch(f"/api/tasks/{task['id']}", json=body)
    assert (reply.status_code, cause in reply.json()["detail"]) == (422, True)


def test_a_task_outlives_its_scene_and_can_itself_be_deleted_for_good(mentat):
    project = mentat.project()
    scene = mentat.post(f"{project}/prose", title="The interview", text="They talked.")["id"]
    mentat.client.post(f"{project}/tasks", data={"text": "Cut it down.", "prose_id": scene})
    assert "The interview" in mentat.client.get("/tasks").text
    for path in (f"/api/prose/{scene}", f"/api/trash/{scene}"):
        mentat.client.delete(path).raise_for_status()
    [task] = mentat.get("/tasks")
    assert task["prose_id"] is None
    for path in (f"/api/tasks/{task['id']}", f"/api/trash/{task['id']}"):
        mentat.client.delete(path).raise_for_status()
    assert mentat.get("/trash") == mentat.get("/search", q="cut") == []


def test_a_proposed_task_brings_its_date_and_scene(mentat):
    project = mentat.project()
    scene = mentat.post(f"{project}/prose", title="The interview", text="They talked.")
    said = ("Rewrite the interview!", "It drags, so Friday it is.")
    terms = TaskTerms(date(2120, 5, 3), scene["id"])
    with mentat.services.store.write() as db:
        job = add(db, Job(kind="distill", project_id=scene["project_id"], state="done"))
        suggestion = Suggestion(ProposalKind.TASK, "Rewrite the interview.", said, change=terms)
        proposal = f"/proposals/{queue.submit(db, suggestion, job, seen={}).id}"
    page = mentat.client.get("/review").text
    assert "Due Fri 3 May 2120" in page
    assert [quote in page for quote in said] == [False, True]
    mentat.post(f"{proposal}/approve", text="Shorten the interview.")
    assert [(one["text"], one["due"], one["prose_id"]) for one in mentat.get("/tasks")] == [
        ("Shorten the interview.", "2120-05-03", scene["id"])
    ]
    mentat.post(f"{proposal}/undo")
    assert mentat.get("/tasks") == []


def test_a_tasks_form_keeps_a_scene_that_is_in_the_trash(mentat):
    project = mentat.project()
    scene = mentat.post(f"{project}/prose", title="The moor", text="It howled.")["id"]
    task = mentat.post(f"{project}/tasks", text="Rewrite it.", prose_id=scene)
    mentat.client.delete(f"/api/prose/{scene}")
    page = mentat.client.get(f"/tasks/{task['id']}").text
    assert f'<option value="{scene}" selected>The moor (removed)</option>' in page
