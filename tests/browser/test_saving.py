"""Whatever happens to the tab, the network or the server, no line is lost."""

import pytest
from playwright.sync_api import expect

from tests.browser.editor_helpers import SAVES, add, expect_state, hold, press, sheet, type_on, wait

pytestmark = pytest.mark.real


@pytest.fixture
def project(mentat):
    return mentat.project()


@pytest.fixture
def scene(mentat, project):
    return add(mentat, project, "Ash", "It burned.")


@pytest.fixture
def page(mentat, visit, scene):
    page = visit(mentat, scene)
    expect_state(page, "saved")
    return page


def another_tab(page, path):
    tab = page.context.new_page()
    tab.goto(path)
    return tab


def texts(mentat, scene):
    """The saved one, then any rivals."""
    return [mentat.get(scene)["text"], *(one["rival"] for one in mentat.get(f"{scene}/rivals"))]


def test_saved_is_shown_only_once_it_is_true(mentat, scene, page):
    held = hold(page, SAVES)
    type_on(page, " One.")
    expect_state(page, "saving")
    wait(page, lambda: held)
    type_on(page, " Two.")
    held[0].continue_()
    wait(page, lambda: len(held) == 2)
    expect_state(page, "saving")
    held[1].continue_()
    expect_state(page, "saved")
    assert texts(mentat, scene) == ["It burned. One. Two."]
    assert not [name for name in page.evaluate("Object.keys(localStorage)") if "unsent" in name]


@pytest.mark.parametrize(("choice", "kept"), [("saved", "First"), ("second", "Second")])
def test_two_tabs_on_one_revision_both_survive_and_the_writer_chooses(
    mentat, visit, scene, page, snap, choice, kept
):
    other = visit(mentat, scene, "phone")
    held = hold(other, SAVES, times=1)
    type_on(other, " Second")
    type_on(page, " First")
    expect_state(page, "saved")
    wait(other, lambda: held)
    held[0].continue_()
    expect_state(other, "aside")
    assert texts(mentat, scene) == ["It burned. First", "It burned. Second"]
    expect(sheet(other)).to_have_text("It burned. Second")
    expect(other.locator("#rivals .difference del")).to_have_text("First")
    expect(other.locator("#rivals .difference ins")).to_have_text("Second")
    snap(other, "two-versions")

    press(other, f"Keep the {choice} one")
    expect_state(other, "saved")
    type_on(other, "!")
    expect_state(other, "saved")
    assert texts(mentat, scene) == [f"It burned. {kept}!"]


@pytest.mark.parametrize("words", [2, 20_000], ids=["short", "too long for a parting request"])
def test_a_tab_closed_just_after_a_keystroke_loses_nothing(mentat, visit, project, words):
    scene = add(mentat, project, "Ash", "It burned.\n\n" * (words // 2))
    page = visit(mentat, scene)
    type_on(page, "Last")
    page.wait_for_timeout(100)
    page.close()
    again = another_tab(page, scene)
    expect_state(again, "saved")
    type_on(again, "!")
    expect(sheet(again)).to_contain_text("Last!")
    expect_state(again, "saved")
    assert texts(mentat, scene) == ["It burned.\n\n" * (words // 2) + "Last!"]


def test_what_was_typed_while_the_server_was_down_is_there_on_reopening(mentat, new_page, scene):
    page = new_page()
    with mentat.serving() as address:
        page.goto(f"{address}/sign-in?code={mentat.access.invite()}")
        page.goto(address + scene)
        expect_state(page, "saved")
    type_on(page, " Offline.")
    expect(page.locator("#save-state")).to_contain_text("Not saved: mentat cannot be reached")
    page.close()
    assert texts(mentat, scene) == ["It burned."]
    with mentat.serving(port=int(address.rpartition(":")[2])):
        expect(sheet(another_tab(page, address + scene))).to_have_text("It burned. Offline.")
    assert texts(mentat, scene) == ["It burned. Offline."]


def test_a_full_disk_is_named_and_the_text_outlasts_a_reload(mentat, scene, page):
    page.context.route(
        SAVES, lambda route: route.fulfill(status=507, json={"detail": "Disk full."})
    )
    type_on(page, " Kept.")
    expect(page.locator("#save-state")).to_contain_text("Not saved: Disk full.")
    again = another_tab(page, scene)
    expect(sheet(again)).to_have_text("It burned. Kept.")
    expect_state(again, "failing")
    page.context.unroute(SAVES)
    expect_state(again, "saved")
    assert texts(mentat, scene) == ["It burned. Kept."]


def test_a_restored_tab_cannot_empty_a_newer_text(mentat, scene, page):
    mentat.patch(scene, revision=1, text="A day's work.")
    sheet(page).press("ControlOrMeta+a")
    with page.expect_response(SAVES) as saving:
        page.keyboard.press("Delete")
    assert saving.value.status == 409
    expect(sheet(page)).to_have_text("A day's work.")
    expect_state(page, "saved")
    assert texts(mentat, scene) == ["A day's work."]


def test_a_slow_save_of_one_scene_leaves_the_next_unchanged(mentat, visit, project, scene):
    other = add(mentat, project, "Ford", "She crossed.")
    page = visit(mentat, scene)
    held = hold(page.context, SAVES)
    type_on(page, " Slowly.")
    page.get_by_role("link", name="Ford").click()
    expect(sheet(page)).to_have_text("She crossed.")
    wait(page, lambda: held)
    page.context.unroute_all(behavior="ignoreErrors")
    wait(page, lambda: texts(mentat, scene) == ["It burned. Slowly."])
    expect(sheet(page)).to_have_text("She crossed.")
    assert mentat.get(other)["revision"] == 1


def test_a_lost_reply_is_no_conflict(mentat, scene, page):
    def lose_the_reply(route):
        mentat.client.put(f"/api{scene}/text", json=route.request.post_data_json)
        route.abort()

    page.route(SAVES, lose_the_reply)
    type_on(page, " One.")
    expect_state(page, "failing")
    wait(page, lambda: texts(mentat, scene) == ["It burned. One."])
    page.unroute(SAVES)
    type_on(page, " Two.")
    expect_state(page, "saved")
    assert texts(mentat, scene) == ["It burned. One. Two."]


def test_a_browser_that_cannot_keep_the_text_says_so(page):
    page.route(SAVES, lambda route: route.abort())
    page.evaluate("""() => {
        for (let size = 2 ** 23, n = 0; size; )
            try { localStorage.setItem(n++, "x".repeat(size)); } catch { size >>= 1; }
    }""")
    type_on(page, " More.")
    expect(page.locator("#save-state")).to_contain_text("Copy your text")


def test_a_tab_that_is_returned_to_catches_up(mentat, scene, page):
    mentat.patch(scene, revision=1, text="It burned.\r\nAll night.")
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(sheet(page)).to_contain_text("All night.")
    assert mentat.get(scene)["revision"] == 2
    type_on(page, " Long.")
    page.keyboard.insert_text("\0")
    expect_state(page, "saved")
    assert texts(mentat, scene) == ["It burned.\nAll night. Long.\ufffd"]
