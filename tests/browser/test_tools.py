import pytest
from playwright.sync_api import expect

from tests.browser.editor_helpers import expect_toast, press
from tests.harness import until
from tests.scripted import scripted
from tests.tools.searxng import Server

pytestmark = pytest.mark.real


@pytest.fixture
def mentat(open_mentat):
    lines = {"Answer": "Your notes do not say."}
    return open_mentat(scripted(lines=lines, answers=("question",)))


@pytest.mark.parametrize(("screen", "scheme"), [("desktop", "light"), ("phone", "dark")])
def test_set_search_up_then_edit_approve_and_keep(mentat, visit, snap, screen, scheme):
    session = mentat.session(mentat.project())
    with Server() as searxng:
        page = visit(mentat, "/tools", screen, color_scheme=scheme)
        snap(page, "tools-empty")
        page.get_by_label("SearXNG's address").fill(searxng.url)
        press(page, "Save")
        expect(page.get_by_role("button", name="Test it")).to_be_visible()
        with expect_toast(page, "SearXNG is ready"):
            press(page, "Test it")
        searxng.received.clear()

        page.goto(session)
        page.locator("#composer textarea").fill("When did Mara's ferry stop for the night?")
        press(page, "Send")
        press(page, "Search the web for that…")
        card = page.locator("article.call")
        expect(card).to_contain_text("q=When did Mara's ferry stop for the night?")
        snap(page, "search-proposed")
        press(page, "Edit")
        expect(card.get_by_role("button", name="Search", exact=True)).to_be_hidden()
        expect(page.get_by_label("Query")).to_be_focused()
        page.get_by_label("Query").fill("night ferries")
        snap(page, "search-editing")
        page.keyboard.press("Enter")
        expect(card.locator(".plan")).to_contain_text("q=night ferries")
        assert searxng.received == []

        press(page, "Search")
        card.get_by_role("button", name="Keep as a note").first.click()
        expect(card.get_by_role("link", name="Kept as a note")).to_be_visible()
        assert [request.form["q"] for request in searxng.received] == ["night ferries"]
        snap(page, "search-results")
        page.get_by_role("link", name="Notes", exact=True).click()
        expect(page.locator("main .list")).to_contain_text("From the web")
        snap(page, "search-kept")


@pytest.mark.parametrize(("screen", "scheme"), [("desktop", "dark"), ("phone", "light")])
def test_commit_with_the_example_until_it_fails_and_is_turned_off(
    mentat, visit, snap, screen, scheme, tmp_path, monkeypatch
):
    session = mentat.session(mentat.project())
    page = visit(mentat, "/tools", screen, color_scheme=scheme)
    monkeypatch.setenv("HOME", str(tmp_path))
    press(page, "Start from the example")
    expect(page.get_by_role("heading", name="Commit to git")).to_be_visible()

    page.goto(session)
    page.get_by_text("Other things to ask for").click()
    press(page, "Commit to git")
    card = page.locator("article.call")
    expect(card).to_contain_text("'--message=Save the work so far'")
    snap(page, "commit-proposed")
    card.press("x")
    expect(card.locator(".output")).to_contain_text("root-commit")
    snap(page, "commit-done")

    (tmp_path / "mentat-history/The Ferry House.git/index.lock").touch()
    for failures in (1, 2, 3):
        press(page, "Run it again")
        until(lambda wanted=failures: mentat.get("/tools")[0]["failures"] == wanted)
        page.reload()
    expect(card).to_contain_text("failed 3 times in a row")
    snap(page, "commit-failed")
    card.get_by_role("link", name="Tools").click()
    snap(page, "tools-off")
    press(page, "Turn on")
    expect(page.locator("#tool-commit")).to_contain_text("On.")
