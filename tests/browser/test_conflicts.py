"""What a session offers after a conflict, a misread turn, and a reply that failed."""

import pytest
from playwright.sync_api import expect

from app.core.errors import ModelError
from tests.browser.editor_helpers import press
from tests.browser.test_session import send
from tests.jobs.test_requests import FIRE, LEARNS, QUESTION, WHAT_IF, editor

pytestmark = pytest.mark.real

SCREENS = pytest.mark.parametrize("screen", ["desktop", "phone"])


def raise_a_conflict(mentat, visit, screen="desktop"):
    """The page, and the path of the project's intents."""
    project = mentat.project()
    scene = mentat.post(f"{project}/prose", title="Ash", text="It burned.")
    mentat.post(f"{project}/intents", text=FIRE, tag="frame", until_id=scene["id"])
    page = visit(mentat, mentat.session(project), screen)
    page.locator("#composer textarea").fill(WHAT_IF)
    press(page, "Send")
    expect(page.locator(".conflict")).to_contain_text(FIRE)
    return page, f"{project}/intents"


def approve(page):
    press(page, "Approve")
    expect(page.locator(".proposal.approved")).to_be_visible()


def texts(mentat, path):
    return [one["text"] for one in mentat.get(path)]


@SCREENS
def test_replace_proposes_the_idea_with_the_old_intents_scope(open_mentat, visit, snap, screen):
    mentat = open_mentat(editor())
    page, intents = raise_a_conflict(mentat, visit, screen)
    expect(page.locator(".reply")).to_contain_text(QUESTION)
    snap(page, "conflict")
    [old] = mentat.get(intents)
    press(page, "Replace")
    expect(page.locator(".proposal")).to_contain_text("in place of an older one")
    expect(page.get_by_role("button", name="Replace", exact=True)).to_have_count(0)
    snap(page, "conflict-replacing")
    assert mentat.get(intents) == [old]
    approve(page)
    [new] = mentat.get(intents)
    assert (new["text"], new["tag"], new["until_id"]) == (LEARNS, "frame", old["until_id"])


def test_keep_both_proposes_the_idea_beside_the_old_intent(open_mentat, visit):
    mentat = open_mentat(editor())
    page, intents = raise_a_conflict(mentat, visit)
    press(page, "Keep both")
    expect(page.locator(".proposal")).to_contain_text(LEARNS)
    approve(page)
    expect(page.locator(".conflict")).to_have_count(0)
    assert texts(mentat, intents) == [FIRE, LEARNS]


@pytest.mark.parametrize(("button", "left"), [("Approve", [LEARNS]), ("Keep both", [FIRE, LEARNS])])
def test_the_words_do_what_the_button_does(open_mentat, visit, snap, button, left):
    mentat = open_mentat(editor())
    page, intents = raise_a_conflict(mentat, visit)
    send(page, "Yes, replace it")
    expect(page.locator(".proposal")).to_contain_text("in place of an older one")
    snap(page, "conflict-in-words")
    press(page, button)
    expect(page.locator(".proposal.approved")).to_be_visible()
    assert texts(mentat, intents) == left


@SCREENS
def test_an_idea_that_was_taken_for_a_request_is_questioned(open_mentat, visit, snap, screen):
    mentat = open_mentat(editor())
    page = visit(mentat, mentat.session(mentat.project()), screen)
    page.locator("#composer textarea").fill("Swap Meet is what they call the Sunday market.")
    press(page, "Send")
    expect(page.get_by_role("log")).to_contain_text("no manuscript to restructure")
    snap(page, "misread")
    press(page, "That was an idea: question it")
    expect(page.locator(".reply")).to_contain_text(QUESTION)
    expect(page.get_by_role("button", name="That was an idea")).to_have_count(0)
    expect(page.get_by_role("button", name="Try again")).to_have_count(0)
    snap(page, "misread-questioned")


@SCREENS
def test_a_reply_that_failed_is_tried_again_for_the_same_turn(open_mentat, visit, snap, screen):
    mentat = open_mentat(editor(*["She stood in the ashes."] * 3, QUESTION))
    page = visit(mentat, mentat.session(mentat.project()), screen)
    page.locator("#composer textarea").fill(LEARNS)
    press(page, "Send")
    expect(page.get_by_role("log")).to_contain_text("The model gave no reply that can be used")
    expect(page.get_by_role("button", name="That was an idea")).to_have_count(0)
    snap(page, "reply-failed")
    press(page, "Try again")
    expect(page.locator(".turn")).to_have_text([f"You: {LEARNS}", f"mentat: {QUESTION}"])


@SCREENS
def test_a_reply_that_broke_off_stays_and_is_asked_for_again(open_mentat, visit, snap, screen):
    mentat = open_mentat(editor(ModelError("The model was killed."), QUESTION))
    project = mentat.project()
    mentat.post(f"{project}/intents", text=FIRE)
    page = visit(mentat, mentat.session(project), screen)
    page.locator("#composer textarea").fill(WHAT_IF)
    press(page, "Send")
    expect(page.get_by_role("log")).to_contain_text("The model was killed.")
    snap(page, "reply-broken-off")
    press(page, "Try again")
    expect(page.locator(".reply")).to_contain_text([FIRE, QUESTION])
    expect(page.get_by_role("button", name="Replace", exact=True)).to_be_visible()
    expect(page.get_by_role("button", name="Try again")).to_have_count(0)
    snap(page, "reply-asked-again")
