"""The page that is there before the rest of mentat is."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from app.cli.http_server import HttpServer, listen
from app.core.errors import StoreError
from app.remote.device_registry import DeviceRegistry
from app.web.startup import StartupApp
from tests import command
from tests.browser.editor_helpers import press

pytestmark = pytest.mark.real

IDEA = "Mara cannot swim."


@pytest.fixture
def startup(mentat):
    return StartupApp(mentat.access, DeviceRegistry(mentat.services.data))


@pytest.fixture
def page(mentat, startup, new_page):
    with listen(0) as listener, closing(HttpServer(startup, listener)) as server:
        page = new_page(base_url=server.url)
        unsigned = (page.request.get(path, max_redirects=0) for path in ("/", "/api/inbox"))
        assert [reply.status for reply in unsigned] == [303, 401]
        page.goto(f"/sign-in?code={mentat.access.invite()}")
        expect(page.locator("#banners")).to_contain_text("Opening your work")
        expect(box(page)).to_be_focused()
        page.keyboard.type(IDEA)
        yield page


def box(page):
    return page.get_by_role("textbox", name="Throw an idea")


def test_typing_goes_on_undisturbed_as_the_home_page_arrives(mentat, startup, page):
    startup.site = mentat.site
    expect(page.locator("#projects")).to_be_visible()
    page.keyboard.type(" Ever.")
    expect(box(page)).to_have_value(f"{IDEA} Ever.")
    expect(page.get_by_role("button", name="Try the sample project")).to_be_visible()


def test_an_early_throw_waits_and_is_saved_once(mentat, startup, page):
    with page.expect_request("**/throw"):
        press(page, "Throw")
    startup.site = mentat.site
    expect(page.locator("#inbox")).to_contain_text(IDEA)
    assert [note["text"] for note in mentat.get("/inbox")] == [IDEA]


def test_a_start_that_fails_says_why_and_keeps_what_was_typed(startup, page):
    with pytest.raises(StoreError), startup.explaining():
        raise StoreError("The database is damaged.")
    expect(page.get_by_role("alert")).to_contain_text("The database is damaged.")
    press(page, "Throw")
    expect(page.locator("#toast")).to_contain_text("The database is damaged.")
    page.reload()
    expect(box(page)).to_have_value(IDEA)


def test_the_command_opens_a_browser_that_can_throw(tmp_path, new_page):
    page = new_page()
    with command.opening(tmp_path) as link:
        page.goto(link)
        box(page).fill(IDEA)
        press(page, "Throw")
        expect(page.locator("#inbox")).to_contain_text(IDEA)
        expect(page.locator("#first-run")).to_be_visible()
