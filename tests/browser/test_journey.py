"""The whole loop, as a writer goes through it: the real command, starter and browser."""

import re

import pytest
from playwright.sync_api import expect

from tests import command
from tests.llama_server import free_port

pytestmark = pytest.mark.real

INTENT = "Mara never learns who set the fire."
IDEA = "What if Mara finds Tomas's lighter and finally understands he did it?"
ANSWER = "It would cost her Tomas. Okay, so the inquest chapter goes, I never needed it."
DECISION = "Mara cannot swim. Lock that in."
DRIFT = "By the time the kettle boiled, Mara knew that the miller had set the fire."
CHAPTER = f"""The ferry house had burned on a Tuesday. Mara went down to look at it every morning.

Ilan brought the miller's tin to the kitchen and put it on the table. {DRIFT} She poured the tea.

The river was high for October."""
PATIENCE = 300_000
"""Milliseconds. A real model reads its examples from cold."""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def finish(page):
    expect(page.get_by_role("button", name="Stop")).to_have_count(0, timeout=PATIENCE)


def send(page, text, replies):
    page.get_by_label("Your answer").fill(text)
    press(page, "Send")
    expect(page.locator(".reply")).to_have_count(replies, timeout=PATIENCE)
    finish(page)


def test_an_idea_that_breaks_an_intent_is_talked_through_and_a_chapter_is_checked(
    library, tmp_path, new_page, snap
):
    port, page = free_port(), new_page("phone")
    with command.serve(tmp_path, "--model", "starter", port=port) as served:
        project = served.api.project("The Ferry House")
        served.api.post(f"{project}/intents", text=INTENT)
        page.goto(served.link)
        page.get_by_role("link", name="The Ferry House").click()
        page.get_by_role("textbox", name="Throw an idea").fill(IDEA)
        press(page, "Question it")
        expect(page.locator(".reply")).to_contain_text("?", timeout=PATIENCE)
        expect(page.locator(".conflict")).to_contain_text(INTENT)
        expect(page.get_by_role("button", name="Keep both")).to_be_visible()
        snap(page, "1-conflict")

        send(page, ANSWER, replies=2)
        send(page, DECISION, replies=3)
        locked = page.locator("article.proposal").last
        expect(locked.locator(".wording")).to_have_text("Mara cannot swim.")
        snap(page, "2-locked-in")
        locked.get_by_role("button", name="Approve", exact=True).click()
        expect(locked).to_contain_text("Approved", timeout=PATIENCE)

        press(page, "End the session")
        press(page, "Distill it")
        distilled = page.locator("article.proposal.pending .wording")
        expect(distilled).to_contain_text(["inquest chapter"], timeout=PATIENCE)
        finish(page)
        snap(page, "3-distilled")

    with command.serve(tmp_path, port=port) as served:
        page.goto(served.url)
        page.get_by_role("link", name="The Ferry House").click()
        expect(page.locator("#conclusions")).to_contain_text("Mara cannot swim.")
        page.get_by_role("link", name="Manuscript").click()
        page.get_by_label("Title").fill("Chapter 9")
        page.get_by_label("Text").fill(CHAPTER)
        press(page, "Add to the manuscript")
        page.get_by_role("button", name=re.compile("^Check")).click()
        expect(page.locator("mark")).to_have_text([DRIFT], timeout=PATIENCE)
        finish(page)
        expect(page.locator(".finding")).to_contain_text(INTENT)
        snap(page, "4-drift")
