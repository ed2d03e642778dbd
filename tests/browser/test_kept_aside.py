"""Text that reaches a scene which has been merged, thrown away or deleted is on a screen."""

import pytest
from playwright.sync_api import expect

from app.moves.propose.outline.steps import Merge, Split
from app.store import prose
from tests.browser.editor_helpers import SAVES, expect_state, press, sheet, type_on, wait
from tests.proposals.project import Project

pytestmark = pytest.mark.real

BURNED, BREAD, COUNCIL = "The house burned.", "Ilan came with bread.", "The council met."


@pytest.fixture
def mentat(open_mentat):
    return open_mentat()


@pytest.fixture
def book(mentat):
    return Project(mentat.services.store)


@pytest.fixture
def ash(book):
    return book.scene("Ash", f"{BURNED}\n\n{BREAD}")


@pytest.fixture
def salt(book, ash):
    return book.scene("Salt", COUNCIL)


@pytest.fixture
def edit(mentat, visit):
    def edit(scene, screen="desktop"):
        page = visit(mentat, f"/prose/{scene.id}", screen)
        expect_state(page, "saved")
        return page

    return edit


def type_offline(page, text):
    """Gives a new tab of the same browser, once the server can be reached again."""
    page.context.route(SAVES, lambda route: route.abort())
    type_on(page, text)
    expect_state(page, "failing")
    page.evaluate("() => { window.fetch = () => Promise.reject(new TypeError()) }")
    page.close()
    page.context.unroute(SAVES)
    return page.context.new_page()


def split(book, ash):
    return book.approve(book.restructure(Split(ash.id, ash.id, ash.text.index(BREAD))))


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_what_is_typed_into_a_merged_scene_is_offered_where_its_words_went(
    book, ash, salt, edit, snap, screen
):
    page = edit(salt, screen)
    book.approve(book.restructure(Merge((ash.id, salt.id))))
    type_on(page, " It voted.")
    expect_state(page, "aside")
    snap(page, "merged-away")
    page.get_by_role("link", name="Show it").click()
    expect(page.locator("#rivals .difference ins")).to_have_text("It voted.")
    snap(page, "offered")
    press(page, "Keep the second one")
    expect(sheet(page)).to_contain_text("It voted.")
    assert book.texts() == [("Ash", f"{ash.text}\n\n{COUNCIL} It voted.")]


def test_what_was_typed_offline_into_an_undone_split_is_sent_from_any_page(book, ash, edit):
    proposal = split(book, ash)
    again = type_offline(edit(book.prose()[1]), " And salt.")
    book.undo(proposal)
    again.goto("/review")
    press(again, "Show it")
    press(again, "Keep the second one")
    expect(sheet(again)).to_contain_text("And salt.")
    assert book.texts() == [("Ash", f"{ash.text} And salt.")]


def test_what_was_typed_offline_is_saved_by_opening_the_first_page(book, salt, edit):
    again = type_offline(edit(salt), " Late.")
    assert book.now(salt).text == COUNCIL
    again.goto("/")
    wait(again, lambda: book.now(salt).text == f"{COUNCIL} Late.")


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_what_is_typed_into_a_trashed_scene_is_shown_in_the_trash(book, edit, snap, screen):
    chapter = book.chapter("One")
    page = edit(book.scene("Salt", COUNCIL, chapter), screen)
    book.on(chapter, prose.trash)
    type_on(page, " It voted.")
    expect_state(page, "aside")
    page.get_by_role("link", name="Settings").click()
    page.get_by_role("link", name="Trash").click()
    expect(page.locator(".list .kept-aside")).to_contain_text(f"{COUNCIL} It voted.")
    snap(page, "typed-in-the-trash")


def test_what_was_typed_into_a_scene_that_no_longer_exists_can_be_kept(
    mentat, book, salt, edit, snap
):
    again = type_offline(edit(salt, "phone"), " Late.")
    book.on(salt, prose.trash)
    mentat.services.eraser.erase(salt.id)
    again.goto("/")
    expect(again.get_by_label("What you typed")).to_have_text(f"{COUNCIL} Late.")
    snap(again, "no-scene")
    press(again, "Keep it in the inbox")
    expect(again.get_by_label("What you typed")).to_have_count(0)
    assert [note["text"] for note in mentat.get("/inbox")] == [f"{COUNCIL} Late."]
    assert not [name for name in again.evaluate("Object.keys(localStorage)") if "unsent" in name]


def test_a_paragraph_cut_in_a_tab_that_is_kept_aside_is_in_the_history(book, salt, edit):
    page, cut = edit(salt), " Nobody came to it."
    held = []
    page.route(SAVES, lambda route: held.append(route), times=1)
    type_on(page, cut)
    wait(page, lambda: held)
    book.on(salt, prose.edit, text="The council never met.")
    held[0].continue_()
    expect_state(page, "aside")
    for _ in cut:
        page.keyboard.press("Backspace")
    page.keyboard.type("!")
    expect_state(page, "aside")
    page.goto(f"/prose/{salt.id}/history")
    page.get_by_role("link", name="Nobody came").click()
    expect(page.locator("#shown del").last).to_contain_text("Nobody came to it")
    assert book.now(salt).text == "The council never met."


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_a_merged_scenes_history_and_snapshots_are_reached_from_the_scene_that_took_it(
    mentat, visit, book, ash, salt, snap, screen
):
    mentat.post(f"/prose/{salt.id}/snapshots", name="Before the vote")
    book.on(salt, prose.edit, text="The council voted.")
    book.approve(book.restructure(Merge((ash.id, salt.id))))
    page = visit(mentat, f"/prose/{ash.id}/history", screen)
    page.get_by_role("link", name="Salt Its own history").click()
    expect(page.get_by_label("The text")).to_have_text("The council voted.")
    page.get_by_role("link", name="Before the vote").click()
    expect(page.get_by_label("The text")).to_have_text(COUNCIL)
    snap(page, "merged-history")
    press(page, "Bring this back as a new scene")
    expect(sheet(page)).to_have_text(COUNCIL)
    assert [title for title, _ in book.texts()] == ["Ash", "Salt"]


def test_an_undo_that_needs_a_scene_from_the_trash_offers_to_fetch_it(
    mentat, visit, book, ash, snap
):
    split(book, ash)
    book.on(book.prose()[1], prose.trash)
    page = visit(mentat, "/review", "phone")
    press(page, "Undo")
    expect(page.locator("#toast")).to_contain_text("Bring it back first")
    snap(page, "blocked-undo")
    press(page, "Bring it back, and go on")
    wait(page, lambda: book.texts() == [("Ash", ash.text)])
