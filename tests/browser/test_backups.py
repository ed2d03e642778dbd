"""Restoring from the Backups page, with the real command and a scripted model."""

import shutil

import pytest
from playwright.sync_api import expect

from app.store.backups import routine_backups
from tests import harness
from tests.browser.editor_helpers import press
from tests.faults import scripted_server
from tests.store.test_folder import overwrite_the_notes
from tests.store.test_open_files import SAVED, inbox, replace

pytestmark = pytest.mark.real


def signed_in(new_page, served, screen, **options):
    page = new_page(screen, base_url=served.url, **options)
    page.goto(served.link)
    expect(page).to_have_url(f"{served.url}/")
    return page


def restore(page):
    def keep_it_waiting(route):
        route.fallback() if route.request.is_navigation_request() else route.abort()

    page.route("**/backups", keep_it_waiting)
    page.get_by_role("button", name="Restore", exact=True).first.click()
    expect(page.get_by_text("Opening your work again")).to_be_visible()
    page.unroute("**/backups")
    expect(page.get_by_role("button", name="Back up now")).to_be_visible()


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_a_lost_folders_backups_are_offered_and_never_rotated(new_page, snap, tmp_path, screen):
    data, disk = tmp_path / "data", tmp_path / "disk"
    disk.mkdir()
    with harness.opened(data) as mentat:
        mentat.post("/inbox", text="The only copy")
        mentat.client.post("/backups/folder", data={"folder": str(disk)})
    real = set(disk.glob("*/*.sqlite3"))
    shutil.rmtree(data)

    with scripted_server.serve(data) as served:
        page = signed_in(new_page, served.ready(), screen)
        page.goto("/backups")
        page.get_by_label("Folder on another disk").fill(str(disk))
        press(page, "Save")
        expect(page.locator("#banners")).to_contain_text("You can restore it")
        snap(page, "backups-offered")
        for _ in range(6):
            assert served.api.client.post("/backups").is_redirect
        assert real < set(disk.glob("*/*.sqlite3"))

        restore(page)
        assert inbox(served.api) == ["The only copy"]
        expect(page.get_by_label("Folder on another disk")).to_have_value(str(disk))
        expect(page.locator("#banners")).not_to_contain_text("You can restore it")
        page.get_by_text("Go back to an earlier backup").click()
        snap(page, "backups")


@pytest.mark.parametrize("has_htmx", [True, False])
def test_work_is_restored_after_its_database_was_replaced(new_page, snap, tmp_path, has_htmx):
    with scripted_server.serve(tmp_path / "data") as served:
        page = signed_in(new_page, served, "phone", service_workers="block")
        if not has_htmx:
            page.route("**/htmx.min.js", lambda route: route.abort())
        replace(served, tmp_path / "data", "all renamed")
        page.reload()
        page.locator("#banners").get_by_role("link", name="Backups").click()
        snap(page, "backups-replaced")
        restore(page)
        served.api.post("/inbox", text="Since")
        assert inbox(served.api) == [*SAVED, "Since"]


def test_a_restore_that_fails_says_why_and_changes_nothing(new_page, tmp_path):
    with scripted_server.serve(tmp_path) as served:
        page = signed_in(new_page, served.ready(), "desktop")
        served.api.post("/inbox", text="Mine")
        served.api.client.post("/backups")
        page.goto("/backups")
        for backup in routine_backups(tmp_path / "backups").values():
            overwrite_the_notes(backup)
        page.get_by_text("Go back to an earlier backup").click()
        restore(page)
        expect(page.get_by_role("alert")).to_contain_text("is damaged")
        assert inbox(served.api) == ["Mine"]
