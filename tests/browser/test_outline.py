"""The outline, by keyboard, mouse and thumb."""

import pytest
from playwright.sync_api import expect

from tests.browser.editor_helpers import add, expect_state, press, type_on, wait

pytestmark = pytest.mark.real


@pytest.fixture
def project(mentat):
    return mentat.project()


@pytest.fixture
def book(mentat, project):
    paths = {}
    for chapter, scenes in {"One": ("Ash", "Ford"), "Two": ("Storm",)}.items():
        paths[chapter] = add(mentat, project, chapter, kind="chapter")
        for title in scenes:
            parent_id = mentat.get(paths[chapter])["id"]
            paths[title] = add(mentat, project, title, "Rain.", parent_id=parent_id)
    return paths


@pytest.fixture
def expect_shape(mentat, project):
    def shape():
        every = mentat.get(f"{project}/prose")
        return " ".join("." * bool(one["parent_id"]) + one["title"] for one in every)

    def expect_shape(page, wanted):
        wait(page, lambda: shape() == wanted)
        expect(page.locator("#rows a")).to_have_text(wanted.replace(".", "").split())

    return expect_shape


def row(page, title):
    return page.locator("#rows li", has_text=title)


def point(locator, down=0.5):
    box = locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] * down}


def test_keys_move_a_scene_while_its_text_is_being_saved(mentat, visit, book, expect_shape):
    page = visit(mentat, book["Ash"])
    type_on(page, " More.")
    page.keyboard.press("ControlOrMeta+\\")
    for _ in range(2):
        page.keyboard.press("Alt+ArrowDown")
    expect_shape(page, "One .Ford Two .Ash .Storm")
    page.keyboard.press("Alt+ArrowLeft")
    expect_shape(page, "One .Ford Two .Storm Ash")
    page.keyboard.press("Alt+ArrowRight")
    expect_shape(page, "One .Ford Two .Storm .Ash")
    for key in ("ArrowUp", "ArrowUp", "Alt+ArrowUp"):
        page.keyboard.press(key)
    expect_shape(page, "Two .Storm .Ash One .Ford")
    page.keyboard.press("Escape")
    page.keyboard.type(" And more.")
    expect_state(page, "saved")
    assert mentat.get(book["Ash"])["text"] == "Rain. More. And more."


@pytest.mark.parametrize(
    ("dragged", "onto", "down", "shape"),
    [
        ("Storm", "Ford", 0.2, "One .Ash .Storm .Ford Two"),
        ("Ash", "Two", 0.8, "One .Ford Two .Ash .Storm"),
        ("Two", "Ash", 0.2, "Two .Storm One .Ash .Ford"),
    ],
)
def test_dragging(mentat, visit, project, book, expect_shape, dragged, onto, down, shape):
    page = visit(mentat, f"{project}/prose")
    page.mouse.move(**point(row(page, dragged).get_by_role("button")))
    page.mouse.down()
    page.mouse.move(**point(row(page, onto), down), steps=4)
    page.mouse.up()
    expect_shape(page, shape)
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_thumb_drags_moves_renames_and_tags(mentat, visit, book, expect_shape, snap):
    page = visit(mentat, book["Ash"], "phone")
    expect_state(page, "saved")
    press(page, "Outline")
    screen = page.context.new_cdp_session(page)
    path = [point(row(page, "Storm").get_by_role("button")), point(row(page, "Ash"), 0.2)]
    for kind, points in [("touchStart", path[:1]), ("touchMove", path[1:]), ("touchEnd", [])]:
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect_shape(page, "One .Storm .Ash .Ford Two")
    snap(page, "drawer")

    row(page, "Ash").get_by_role("button").tap()
    press(page, "Move up")
    expect_shape(page, "One .Ash .Storm .Ford Two")
    page.get_by_label("Inside").select_option(label="Two")
    page.get_by_label("Name", exact=True).fill("Cinders")
    page.get_by_label("A dream").check()
    press(page, "Done")
    expect_shape(page, "One .Storm .Ford Two .Cinders")
    assert mentat.get(book["Ash"])["tags"] == ["dream"]
    expect(page.get_by_role("heading", level=1)).to_have_text("Cinders")


def test_a_scene_is_added_and_its_chapter_trashed_and_restored(mentat, visit, book, expect_shape):
    page = visit(mentat, book["Ash"])
    expect_state(page, "saved")
    press(page, "Add a scene")
    page.keyboard.type("Wake\n")
    expect(page.get_by_role("heading", level=1)).to_have_text("Wake")
    expect_shape(page, "One .Ash .Wake .Ford Two .Storm")

    row(page, "One").get_by_role("button").click()
    press(page, "Move to the trash")
    expect(page.get_by_role("link", name="Import")).to_be_visible()
    expect_shape(page, "Two .Storm")
    page.get_by_role("link", name="Settings").click()
    page.get_by_role("link", name="Trash").click()
    press(page, "Restore")
    expect(page.get_by_text("The trash is empty")).to_be_visible()
    page.goto(book["Ash"])
    expect_shape(page, "One .Ash .Wake .Ford Two .Storm")
