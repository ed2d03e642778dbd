"""Revising without leaving the page: the pane, comments, findings, and find and replace."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.editor_helpers import expect_state, press, sheet, type_on, wait
from tests.proposals.project import Project
from tests.scripted import scripted
from tests.store.test_findings import GREEN, GREY, Passes, sentence_of

pytestmark = [pytest.mark.real, pytest.mark.parametrize("screen", ["desktop", "phone"])]
QUESTIONS = ("Why does Mara watch the ferry?", "What does the debt cost her?")


@pytest.fixture
def mentat(open_mentat):
    return open_mentat(scripted(*QUESTIONS))


@pytest.fixture
def book(mentat):
    return Project(mentat.services.store)


@pytest.fixture
def scenes(book):
    return book.scene("Ash", GREY), book.scene("Ford", f"🌧 Rain fell. {GREEN}")


@pytest.fixture
def page(mentat, visit, scenes, screen):
    page = visit(mentat, f"/prose/{scenes[1].id}", screen)
    expect_state(page, "saved")
    return page


def select_the_end(page, words):
    type_on(page, "")
    for _ in words:
        page.keyboard.press("Shift+ArrowLeft")


def open_beside(page, name):
    page.get_by_role("link", name="Beside", exact=True).click()
    page.locator("#beside").get_by_role("link", name=name).click()


def test_a_passage_is_questioned_and_answered_beside_the_text(page, scenes, snap):
    select_the_end(page, GREEN)
    press(page, "Question it")
    replies = page.locator("#beside .reply")
    expect(replies).to_contain_text(QUESTIONS[:1])
    page.get_by_label("Your answer").fill("She owes the ferryman a debt.")
    press(page, "Send")
    expect(replies).to_contain_text(QUESTIONS)
    expect(page.get_by_label("Your answer")).to_have_value("")
    expect(page).to_have_url(re.compile(scenes[1].id))
    snap(page, "session-beside")
    press(page, "Close")
    type_on(page, " Night came.")
    expect_state(page, "saved")


def test_the_manuscript_is_asked_beside_the_text(page, scenes):
    page.get_by_role("link", name="Beside", exact=True).click()
    page.get_by_label("Ask the manuscript").fill("Where do I first mention the ferry?")
    press(page, "Ask")
    expect(page.locator("#beside .turn").first).to_contain_text("first mention the ferry?")
    expect(page).to_have_url(re.compile(scenes[1].id))


def test_a_comment_follows_its_words_and_becomes_a_task(mentat, book, page, snap):
    select_the_end(page, "the ferry.")
    press(page, "Comment")
    page.get_by_label("Your comment").fill("Name the boat.")
    press(page, "Add the comment")
    expect(page.locator(".commented")).to_have_text("the ferry.")
    for _ in "ferry.":
        page.keyboard.press("ArrowLeft")
    page.keyboard.type("old ")
    expect_state(page, "saved")
    expect(page.locator(".commented")).to_have_text("the old ferry.")
    assert [one["quote"] for one in mentat.get(f"/projects/{book.id}/comments")] == [
        "the old ferry."
    ]
    snap(page, "comment")
    press(page, "Make it a task")
    wait(page, lambda: mentat.get(f"/projects/{book.id}/tasks"))
    press(page, "Resolve")
    expect(page.locator(".commented")).to_have_count(0)
    assert [one["text"] for one in mentat.get(f"/projects/{book.id}/tasks")] == ["Name the boat."]


def test_a_contradiction_opens_each_of_its_sentences_and_is_silenced(book, scenes, page, snap):
    passes = Passes(book)
    passes.find(passes.job(), scenes[1], GREEN, sentence_of(scenes[0], GREY))
    page.reload()
    expect_state(page, "saved")
    open_beside(page, "Contradictions")
    page.locator("#beside").get_by_role("link", name=GREEN).click()
    page.wait_for_function("words => getSelection().toString() === words", arg=GREEN)
    expect(page.locator("#sheet mark")).to_have_text(GREEN)
    snap(page, "contradiction")
    page.locator("#margin").get_by_role("link", name=GREY).click()
    page.wait_for_function("words => getSelection().toString() === words", arg=GREY)
    expect(page).to_have_url(re.compile(f"{scenes[0].id}$"))

    open_beside(page, "Contradictions")
    press(page, "This is deliberate")
    expect(page.locator("#beside")).to_contain_text("Flag it again")


def test_replacing_beside_the_text_changes_it_and_is_undone(page, snap):
    type_on(page, " Mara left.")
    expect_state(page, "saved")
    open_beside(page, "Find and replace")
    page.get_by_role("textbox", name="Find", exact=True).fill("Mara")
    page.get_by_label("Replace with").fill("Odile")
    press(page, "Preview replacing")
    expect(page.locator("#beside ins")).to_have_count(2)
    snap(page, "replacing")
    press(page, "Replace all 2")
    expect(sheet(page)).to_contain_text("Odile left.")
    press(page, "Undo")
    expect(sheet(page)).to_contain_text("Mara left.")


def test_a_scene_reopens_at_the_last_cursor(page, book, scenes):
    type_on(page, "")
    page.keyboard.press("ArrowLeft")
    page.goto(f"/projects/{book.id}")
    page.goto(f"/prose/{scenes[1].id}")
    expect_state(page, "saved")
    sheet(page).focus()
    page.keyboard.type("man")
    expect(sheet(page)).to_contain_text("the ferryman.")
