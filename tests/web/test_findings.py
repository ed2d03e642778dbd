"""The pages and routes of continuity, consequences and the argument."""

import pytest

from app.core.words import BookPass, JobState, ProposalKind
from app.store.database import add
from app.store.tables import Job, Proposal
from tests.proposals.project import Project
from tests.store.test_findings import GREEN, GREY, Passes, sentence_of

COMPLETE = "No contradiction found in the whole manuscript."


@pytest.fixture
def mentat(open_mentat):
    """With no model, a job that is asked for stays queued."""
    return open_mentat()


@pytest.fixture
def book(mentat):
    return Project(mentat.services.store)


@pytest.fixture
def passes(book):
    return Passes(book)


@pytest.fixture
def scenes(book):
    return book.scene("Ash", GREY), book.scene("Ford", f"Rain fell. {GREEN}")


def page(mentat, path):
    reply = mentat.client.get(path)
    assert reply.status_code == 200
    return " ".join(reply.text.split())


def change(book, job, **fields):
    with book.store.write() as db:
        db.get(Job, job.id).sqlmodel_update(fields)


def proposed(book, kind, text="Mara is blind."):
    with book.store.write() as db:
        return add(db, Proposal(project_id=book.id, kind=kind, text=text))


def test_each_route_queues_its_pass(mentat, book, scenes):
    intent, decision = book.intent("Mara is blind."), proposed(book, ProposalKind.DECISION)
    for path, kind, subject in (
        (f"/projects/{book.id}/continuity", "continuity", None),
        (f"/prose/{scenes[0].id}/continuity", "continuity", scenes[0].id),
        (f"/intents/{intent.id}/consequences", "consequences", intent.id),
        (f"/proposals/{decision.id}/consequences", "consequences", decision.id),
        (f"/projects/{book.id}/interrogate", "argument", None),
    ):
        job = mentat.post(path)
        assert (job["kind"], job["subject_id"], job["state"]) == (kind, subject, "queued")


def test_a_proposal_that_changes_no_story_has_no_consequences(mentat, book):
    path = f"/api/proposals/{proposed(book, ProposalKind.QUESTION).id}/consequences"
    reply = mentat.client.post(path)
    assert reply.status_code == 422
    assert "an intent, a decision or an outline" in reply.json()["detail"]


def test_only_a_finished_pass_over_todays_manuscript_looks_complete(mentat, book, passes, scenes):
    path, job = f"/projects/{book.id}/continuity", passes.job()
    passes.read(job, scenes[1])
    assert "1 scene not checked" in page(mentat, path)
    assert COMPLETE not in page(mentat, path)
    passes.read(job, scenes[0])
    for state in (JobState.CANCELLED, JobState.FAILED, JobState.QUEUED, JobState.DONE):
        change(book, job, state=state)
        assert (COMPLETE in page(mentat, path)) == (state is JobState.DONE)

    passes.rewrite(scenes[0], "Mara had no eyes.")
    assert "It has changed since it was read." in page(mentat, path)
    passes.read(passes.job(subject_id=scenes[0].id), scenes[0])
    assert "has not been read from end to end" in page(mentat, path)
    assert COMPLETE not in page(mentat, path)


def test_a_contradiction_is_listed_and_in_the_margin_until_it_is_deliberate(
    mentat, book, passes, scenes
):
    passes.find(passes.job(), scenes[1], GREEN, sentence_of(scenes[0], GREY))
    listing, editor = f"/projects/{book.id}/continuity", f"/prose/{scenes[1].id}"
    for path in (listing, editor):
        assert all(words in page(mentat, path) for words in (GREY, GREEN, "This is deliberate"))
    [found] = mentat.get(listing)
    assert mentat.patch(f"/findings/{found['id']}", settled=True)["settled"]
    for path in (listing, editor):
        assert "This is deliberate" not in page(mentat, path)


def test_the_list_for_a_proposal_becomes_that_of_its_intent(mentat, book, passes, scenes):
    proposal = proposed(book, ProposalKind.INTENT)
    mentat.post(f"/proposals/{proposal.id}/consequences")
    job = passes.job(BookPass.CONSEQUENCES, proposal.id)
    change(book, job, request={"wording": proposal.text})
    for scene, quote in zip(scenes, (GREY, GREEN), strict=True):
        passes.find(job, scene, quote)
    first, _ = mentat.get(f"/proposals/{proposal.id}/consequences")
    mentat.client.post(f"/findings/{first['id']}/settle", data={"settled": "true"})

    mentat.post(f"/proposals/{proposal.id}/approve")
    [intent] = mentat.get(f"/projects/{book.id}/intents")
    path = f"/intents/{intent['id']}/consequences"
    assert "1 of 2 ticked off." in page(mentat, path)
    assert "1 to tick off" in page(mentat, f"/projects/{book.id}/consequences")
    assert "earlier wording" not in page(mentat, path)
    mentat.patch(f"/intents/{intent['id']}", revision=intent["revision"], text="Mara is deaf.")
    assert "made for an earlier wording" in page(mentat, path)


def test_the_arguments_questions_are_shown_as_the_models(mentat, book, passes, scenes):
    passes.find(passes.job(BookPass.ARGUMENT), scenes[0], GREY, question="Who <saw> them?")
    shown = page(mentat, f"/projects/{book.id}/argument")
    assert 'mentat"><span class="unseen">mentat asks: </span>Who &lt;saw&gt; them?' in shown


def test_a_reply_shows_the_sentences_that_it_rests_on(mentat, book, scenes):
    session = mentat.session(f"/projects/{book.id}")
    job = mentat.post(f"{session}/interrogate", text="What colour are her eyes?")
    result = {"text": "Grey.", "quotes": [{"prose_id": scenes[0].id, "quote": GREY}]}
    change(book, Job(id=job["id"], kind=""), state=JobState.DONE, result=result)
    link = f'href="/prose/{scenes[0].id}#at=0&amp;quote=Mara+had+grey+eyes."'
    assert link in page(mentat, session)


def test_deleting_a_scene_for_good_takes_every_quote_of_it(mentat, book, passes, scenes):
    short = "He died."  # Too few words to be recognised as a trace.
    cut, kept = book.scene("Cut", short), scenes[1]
    passes.find(job := passes.job(), kept, GREEN, sentence_of(cut, short))
    passes.find(job, cut, short, sentence_of(kept, GREEN))
    change(
        book, job, result=passes.finish(job) | {"quotes": [{"prose_id": cut.id, "quote": short}]}
    )
    mentat.client.delete(f"/api/prose/{cut.id}")
    assert mentat.client.delete(f"/api/trash/{cut.id}").is_success
    assert short not in str(mentat.get(f"/jobs/{job.id}"))
    assert short.encode() not in book.store.path.read_bytes()
