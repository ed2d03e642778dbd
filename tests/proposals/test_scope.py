import pytest

from app.core.errors import Conflict
from app.proposals import scope
from app.store import intents

SECRET = "Watson does not learn it until chapter 3."


@pytest.fixture
def chapters(project):
    return [project.chapter(f"Chapter {number}", "It rained.") for number in (1, 2, 3, 4)]


def waiting(project):
    return project.do(scope.waiting, project.id)


def committed(project, text):
    return project.on(project.intent(text), scope.offer)


def reword(project, intent, text):
    project.on(project.on(intent, intents.edit, text=text), scope.offer)


def test_a_named_stretch_is_offered_and_applies_only_once_approved(project, chapters):
    intent = committed(project, SECRET)
    [offer] = waiting(project)
    assert offer.text == f"Apply this intent only up to and including “Chapter 2”: “{SECRET}”"
    assert project.now(intent).until_id is None
    project.approve(offer)
    assert project.now(intent).until_id == chapters[1].id
    project.undo(offer)
    assert project.now(intent).until_id is None


def test_the_offer_follows_the_wording(project, chapters):
    intent = committed(project, "Watson never learns it.")
    assert waiting(project) == []
    reword(project, intent, SECRET)
    reword(project, intent, "From chapter 4 on, Watson knows.")
    assert [one.payload["from_id"] for one in waiting(project)] == [chapters[3].id]
    reword(project, intent, "Watson knows.")
    assert waiting(project) == []


def test_a_rejected_scope_is_not_offered_again(project, chapters):
    intent = committed(project, SECRET)
    project.reject(waiting(project)[0])
    project.on(intent, scope.offer)
    assert waiting(project) == []


def test_the_writers_own_scope_is_never_overwritten(project, chapters):
    intent = committed(project, SECRET)
    project.on(intent, intents.edit, scope=intents.Scope(until_id=chapters[0].id))
    with pytest.raises(Conflict, match="You have said where"):
        project.approve(waiting(project)[0])


def test_approving_an_intent_offers_its_scope_and_undoing_withdraws_that(project, chapters):
    proposal = project.approve(project.submit("intent", SECRET))
    assert len(waiting(project)) == 1
    project.undo(proposal)
    assert waiting(project) == []
