"""A stale proposal is renewed with one request, and conflicts are as of approval."""

import pytest
from sqlmodel import select

from app.core.errors import ModelError
from app.core.words import ProposalKind
from app.jobs import conflict_recheck, records
from app.moves.changes import NoteMerge
from app.moves.results import Suggestion
from app.proposals import queue
from app.store.database import find
from app.store.tables import Job, Note
from tests.harness import until
from tests.proposals.waiting import FIRE, KNOWS, clashing, submit


def settled(mentat):
    until(lambda: "data-pulse" not in mentat.client.get("/review").text)


def texts(mentat, path):
    return [one["text"] for one in mentat.get(path)]


def answer(mentat, *suggestions):
    """End the job that waits as a model would, with these suggestions."""
    with mentat.services.store.write() as db:
        [job] = [one for one in db.exec(select(Job)) if one.live and one.kind == "propose"]
        seen = {note.id: note.revision for note in db.exec(select(Note))}
        for one in suggestions:
            queue.submit(db, one, job, seen=seen, session_id=job.subject_id)
        find(db, Job, job.id).state = "done"
        return job.request


def test_a_proposal_whose_note_was_reworded_is_asked_for_again_and_keeps_its_card(open_mentat):
    mentat = open_mentat()
    project = mentat.project()
    note = mentat.post(f"{project}/notes", text="Mara never lerns.")["id"]
    proposal = submit(mentat, mentat.session(project), "intent", "Mara never lerns.", note_id=note)
    mentat.patch(f"/notes/{note}", text=FIRE, revision=1)
    assert mentat.client.post(f"/api{proposal}/approve").status_code == 409

    mentat.post(f"{proposal}/renew")
    answer(mentat)
    assert "had nothing to propose" in mentat.client.get("/review").text
    for _ in range(2):
        mentat.post(f"{proposal}/renew")
    assert "Renewing it" in mentat.client.get("/review").text
    asked = answer(mentat, Suggestion(ProposalKind.INTENT, FIRE, (FIRE,), note_id=note))
    assert asked["want"] == "crystallize"
    assert texts(mentat, "/proposals") == [FIRE]
    mentat.post(f"{proposal}/approve")
    assert texts(mentat, f"{project}/intents") == [FIRE]


@pytest.mark.parametrize("change", [{"text": "Mara suspects."}, {"retired": True}])
def test_a_replacement_is_renewed_at_once_against_the_intent_as_it_is(open_mentat, change):
    mentat = open_mentat()
    project = mentat.project()
    old = mentat.post(f"{project}/intents", text=FIRE)["id"]
    proposal = submit(mentat, mentat.session(project), "intent", KNOWS, supersedes_id=old)
    mentat.patch(f"/intents/{old}", revision=1, **change)
    assert "Renew it" in mentat.client.get("/review").text
    renewed = mentat.post(f"{proposal}/renew")
    assert renewed["supersedes_id"] == (old if "text" in change else None)
    mentat.post(f"{proposal}/approve")
    assert texts(mentat, f"{project}/intents") == [KNOWS]


def test_a_merge_is_renewed_by_the_one_about_its_notes_or_else_only_rejected(open_mentat):
    mentat = open_mentat()
    project = mentat.project()
    a, b, c, d = (mentat.post(f"{project}/notes", text=text)["id"] for text in "ABCD")
    proposal = submit(mentat, mentat.session(project), "merge", "AB", change=NoteMerge((a, b)))
    mentat.patch(f"/notes/{a}", text="E", revision=1)
    mentat.post(f"{proposal}/renew")
    merges = {"CD": (c, d), "EB": (a, b)}
    answer(
        mentat,
        *(Suggestion(ProposalKind.MERGE, t, (), change=NoteMerge(n)) for t, n in merges.items()),
    )
    assert mentat.get(proposal)["text"] == "EB"
    mentat.client.post(f"/notes/{b}/trash")
    assert "Renew it" not in mentat.client.get("/review").text
    assert "only be rejected" in mentat.client.post(f"/api{proposal}/renew").json()["detail"]


def two_that_clash(mentat):
    project = mentat.project()
    session = mentat.session(project)
    return project, [submit(mentat, session, "intent", text) for text in (FIRE, KNOWS)]


def test_approving_one_intent_shows_its_conflict_on_another_that_waits(mentat, monkeypatch):
    clashing(monkeypatch)
    project, (first, second) = two_that_clash(mentat)
    mentat.post(f"{first}/approve")
    settled(mentat)
    assert mentat.get(second)["conflicts"] == [mentat.get(f"{project}/intents")[0]["id"]]


@pytest.mark.parametrize("how", ["typed since", "edited wording"])
def test_an_approval_weighs_what_the_proposals_job_never_saw(mentat, monkeypatch, how):
    clashing(monkeypatch)
    project = mentat.project()
    if how == "typed since":
        proposal = submit(mentat, mentat.session(project), "intent", KNOWS)
    old = mentat.post(f"{project}/intents", text=FIRE)["id"]
    if how == "edited wording":
        proposal = submit(mentat, mentat.session(project), "intent", "It rains.")
    assert mentat.post(f"{proposal}/approve", text=KNOWS)["conflicts"] == [old]
    assert "This conflicts with an intent" in mentat.client.get("/review").text


def test_an_approval_that_could_not_be_weighed_says_so_and_can_be(mentat, monkeypatch):
    def fail(*arguments):
        raise ModelError("The judge crashed.")

    monkeypatch.setattr(conflict_recheck, "conflicts", fail)
    project, (_, proposal) = two_that_clash(mentat)
    old = mentat.post(f"{project}/intents", text=FIRE)["id"]
    mentat.post(f"{proposal}/approve")
    settled(mentat)
    assert "not weighed against your latest intents" in mentat.client.get("/review").text
    clashing(monkeypatch)
    with mentat.services.store.read() as db:
        [job] = records.about(db, proposal.split("/")[2])
    mentat.result(f"/jobs/{job.id}/retry")
    assert mentat.get(proposal)["conflicts"] == [old]


def test_hands_free_reads_out_a_new_conflict_before_it_approves(mentat, monkeypatch):
    clashing(monkeypatch)
    project = mentat.project()
    session = mentat.session(project)
    submit(mentat, session, "intent", KNOWS)
    step = mentat.post(f"{session}/talk")
    mentat.post(f"{project}/intents", text=FIRE)
    step = mentat.post(f"{session}/talk", text="Approve.", place=step["place"])
    assert "Not approved yet" in step["say"] and FIRE in step["say"]
    assert texts(mentat, f"{project}/intents") == [FIRE]
    mentat.post(f"{session}/talk", text="Approve.", place=step["place"])
    assert texts(mentat, f"{project}/intents") == [FIRE, KNOWS]
