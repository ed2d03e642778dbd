"""The story bible and tasks in a browser."""

import pytest
from playwright.sync_api import expect

from tests.browser.editor_helpers import press
from tests.web.test_bible import TALL, offer


def link(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_an_entry_is_looked_over_approved_and_changed_at_a_scene(open_mentat, visit, snap, screen):
    mentat = open_mentat()
    project = mentat.project()
    hall = mentat.post(f"{project}/prose", title="The hall", text=f"It rained. {TALL}")
    mentat.post(f"{project}/prose", title="The moor", text="Barrymore stooped.")
    page = visit(mentat, f"{project}/bible", screen)
    press(page, "Read the manuscript")
    expect(page.locator("#reading")).to_contain_text("choose a model")
    job = mentat.post(f"{project}/distill")["id"]
    offer(mentat, hall, "Barrymore", "He is tall.", "He is Dutch.", job=job)
    link(page, "Look closer")

    page.get_by_label("He is Dutch.").uncheck()
    offer(mentat, hall, "Barrymore", "He is tall.", "He is Dutch.", "He is a man.", job=job)
    expect(page.get_by_label("He is a man.")).to_be_checked()
    expect(page.get_by_label("He is Dutch.")).not_to_be_checked()
    page.get_by_label("Name", exact=True).fill("John Barrymore")
    press(page, "Approve")
    link(page, "John Barrymore")
    expect(page.locator("#facts li > .words:first-child")).to_have_text(
        ["He is tall.", "He is a man."]
    )
    expect(page.locator("#appearances h2")).to_have_text("2 mentions")

    link(page, "Change")
    page.get_by_label("no longer true").select_option(label="The moor")
    page.get_by_label("What is true").fill("He is bent.")
    press(page, "Save the change")
    expect(page.locator("#facts li").first).to_contain_text("no longer true in The moor")
    expect(page.locator("#facts li").last).to_contain_text("He is bent.")
    snap(page, "entry-changed")
    link(page, TALL)
    page.wait_for_function("text => getSelection().toString() === text", arg=TALL)


def test_a_task_is_typed_dated_and_ticked_from_the_first_page(open_mentat, visit, snap):
    mentat = open_mentat()
    page = visit(mentat, f"{mentat.project()}/tasks", "phone")
    page.get_by_label("Something to do").fill("Rewrite the interview")
    page.get_by_label("When it is due").fill("2120-05-03")
    press(page, "Add")
    expect(page.locator(".tasks")).to_contain_text("Due Fri 3 May 2120")
    expect(page.get_by_label("Something to do")).to_be_empty()
    expect(page.get_by_label("When it is due")).to_be_empty()

    page.goto("/")
    expect(page.get_by_role("link", name="The Ferry House")).to_be_in_viewport(ratio=1)
    page.get_by_role("checkbox", name="Rewrite the interview").click()
    expect(page.locator("#tasks")).to_have_count(0)
    page.goto("/tasks")
    expect(page.get_by_role("checkbox", name="Rewrite the interview")).to_be_checked()
    snap(page, "task-done")
