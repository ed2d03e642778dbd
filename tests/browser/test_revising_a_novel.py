"""Revising a draft, and shaping an essay, on the real command, starter and browser."""

import re

import pytest
from playwright.sync_api import expect

from tests import command
from tests.books import FERRY
from tests.browser.editor_helpers import expect_state, type_on
from tests.browser.test_journey import PATIENCE, finish, press

pytestmark = pytest.mark.real

NOTES = (
    "Open with the night the last tram ran in Leeds.",
    "My grandmother kept her last ticket.",
    "A tram carries three times as many people as a bus.",
    "Buses sit in the same jams as cars.",
    "A tram line costs thirty million a mile.",
    "Moving the pipes under the street is most of the cost.",
    "Besançon built its line for half the usual price.",
    "Shopkeepers fear the years of roadworks.",
    "Two earlier schemes were cancelled.",
    "End by asking for one line, built cheaply.",
)
INTENT = "Leeds should build only one tram line."
DRIFT = "So Leeds should build five tram lines at once."
DRAFT = (
    "The last tram ran in 1959. Everyone knows that commuters hate buses. "
    f"A line costs thirty million a mile. {DRIFT} The pipes are moved first."
)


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


def test_ten_notes_become_an_outline_and_a_checked_draft(signed_in, new_page, snap_each_way):
    page = new_page("desktop", **signed_in)
    page.goto("/")
    page.get_by_label("A new project's title").fill("Trams")
    press(page, "Start it")
    expect(page).to_have_title("Trams · mentat")
    box = page.get_by_role("textbox", name="Throw an idea")
    for text in NOTES:
        box.fill(text)
        press(page, "Throw")
        expect(page.locator("#thrown")).to_contain_text(text)
        expect(box).to_have_value("")
    snap_each_way(page, "essay-1-notes")

    press(page, "Make an outline")
    outline = page.locator("article.proposal")
    expect(outline).to_be_visible(timeout=PATIENCE)
    expect(outline.locator("blockquote")).to_have_count(len(NOTES))
    snap_each_way(page, "essay-2-outline")
    titles = outline.locator(".sections h3").all_text_contents()
    press(page, "Approve")
    expect(outline).to_contain_text("Approved")
    page.get_by_role("link", name="Open the manuscript").click()
    expect(page.locator("#rows a")).to_have_text(titles)
    expect(page.locator("#whole")).to_contain_text("0 words")
    snap_each_way(page, "essay-3-sections")

    page.locator("#rows a").first.click()
    expect_state(page, "saved")
    section = page.url
    type_on(page, DRAFT)
    expect(page.locator("#counts")).to_contain_text(f"{len(DRAFT.split())} words")
    expect_state(page, "saved")
    snap_each_way(page, "essay-4-draft")

    page.goto(f"/projects/{page.locator('#outline').get_attribute('data-project')}/intents")
    page.get_by_label("Something the prose must hold to").fill(INTENT)
    press(page, "Commit to it")
    expect(page.get_by_role("link", name=INTENT)).to_be_visible()
    snap_each_way(page, "essay-5-intent")

    page.get_by_role("link", name="Check", exact=True).click()
    press(page, "Check the manuscript")
    expect(page.locator("#drifts")).to_contain_text(DRIFT, timeout=PATIENCE)
    finish(page)
    snap_each_way(page, "essay-6-check")
    page.get_by_role("link", name="Argument").click()
    start(page, "Question it")
    weakest = page.locator(".finding", has_text="Everyone knows")
    expect(weakest.locator(".mentat")).to_contain_text("?")
    snap_each_way(page, "essay-7-argument")

    page.goto(section)
    expect(page.locator("#margin")).to_contain_text(INTENT)
    page.locator("#sheet mark", has_text=DRIFT).last.click()
    snap_each_way(page, "essay-8-finding")
