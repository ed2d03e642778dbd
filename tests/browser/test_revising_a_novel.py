"""Revising a draft, and shaping an essay, on the real command, starter and browser."""

import re

import pytest
from playwright.sync_api import expect

from tests import command
from tests.books import FERRY
from tests.browser.test_journey import PATIENCE, finish, press

pytestmark = pytest.mark.real

NOTES = (
    "Open with the night the last tram ran in Leeds.",
    "A tram carries three times as many people as a bus.",
    "A tram line costs thirty million a mile.",
    "Moving the pipes under the street is most of the cost.",
    "End by asking for one line, built cheaply.",
)
DRAFT = """The last tram ran in 1959. Everyone knows that commuters hate buses. A line costs thirty
million a mile. So every city must build one at once. The pipes are moved first."""


@pytest.fixture(scope="module")
def served(library, tmp_path_factory):
    with command.serve(tmp_path_factory.mktemp("revising"), "--model", "starter") as served:
        yield served.ready()


@pytest.fixture(scope="module")
def signed_in(served, browser):
    context = browser.new_context()
    context.new_page().goto(served.link)
    yield {"base_url": served.url, "storage_state": context.storage_state()}
    context.close()


def start(page, button):
    press(page, button)
    expect(page.get_by_role("button", name=button, exact=True)).to_have_count(0, timeout=PATIENCE)
    finish(page)


def test_a_draft_is_asked_read_and_checked(served, signed_in, new_page, snap):
    project, page = served.api.project(), new_page("phone", **signed_in)
    for number, text in enumerate(FERRY, 1):
        served.api.post(f"{project}/prose", title=f"Chapter {number}", text=text)
    page.goto(project)
    page.get_by_label("Ask the manuscript").fill("Where did I first mention the key?")
    press(page, "Ask")
    expect(page.locator(".reply")).to_contain_text("“Chapter 1”", timeout=PATIENCE)
    snap(page, "asked")
    page.get_by_role("link", name=re.compile("gave Mara a brass key")).click()
    expect(page.locator(".cm-content")).to_contain_text("brass key")

    page.goto(f"{project}/bible")
    start(page, "Read the manuscript")
    snap(page, "bible-offered")
    page.get_by_role("button", name=re.compile("^Approve all")).click()
    page.locator("#person").get_by_role("link", name="Tom", exact=True).click()
    expect(page.locator("main")).to_contain_text("Tom is Mara's cousin.")
    snap(page, "entry")

    page.goto(f"{project}/continuity")
    start(page, "Check continuity")
    eyes = page.locator(".finding", has_text="Tears stood")
    expect(eyes).to_contain_text("green eyes")
    snap(page, "continuity")
    eyes.get_by_role("button", name="This is deliberate").click()
    expect(eyes).to_contain_text("Flag it again")

    for text in ("Mara destroys the letters.", "Tom asks Mara to marry him."):
        served.api.post(f"{project}/intents", text=text)
    page.goto(f"{project}/drift")
    press(page, "Check the manuscript")
    expect(page.locator("#not_found")).to_contain_text("marry him", timeout=PATIENCE)
    expect(page.locator("#kept")).to_contain_text("burned the letters")
    snap(page, "promises")

    intent = served.api.post(f"{project}/intents", text="Mara never burns the letters.")
    page.goto(f"/intents/{intent['id']}/consequences")
    start(page, "Find what it breaks")
    burning = page.locator(".finding", has_text="She burned the letters").first
    burning.get_by_role("button", name="Tick it off").click()
    expect(page.locator("#outcome")).to_contain_text(re.compile(r"1 of \d+ ticked off"))
    snap(page, "consequences")


def test_notes_become_an_outline_and_the_draft_is_questioned(served, signed_in, new_page, snap):
    project, page = served.api.project("Trams"), new_page("desktop", **signed_in)
    for text in NOTES:
        served.api.post(f"{project}/notes", text=text)
    page.goto(project)
    press(page, "Make an outline")
    expect(page.locator("article.proposal")).to_contain_text(NOTES[2], timeout=PATIENCE)
    snap(page, "outline")
    press(page, "Approve")
    expect(page.locator("article.proposal")).to_contain_text("Approved")
    first, *others = served.api.get(f"{project}/prose")
    assert {one["text"] for one in (first, *others)} == {""}

    served.api.patch(f"/prose/{first['id']}", text=DRAFT, revision=first["revision"])
    page.goto(f"{project}/argument")
    start(page, "Question it")
    expect(page.locator(".finding", has_text="Everyone knows").locator(".mentat")).to_contain_text(
        "?"
    )
    snap(page, "argument")
