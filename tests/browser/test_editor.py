"""Writing, checking and going back, in the editor."""

import threading

import pytest
from playwright.sync_api import expect

from tests.browser.editor_helpers import add, expect_state, press, sheet, type_on
from tests.scripted import UNRELATED, ScriptedJudge, objecting_to, scripted

pytestmark = pytest.mark.real

DRIFT = "Mara swam across the river."


@pytest.fixture
def mentat(open_mentat):
    judge = ScriptedJudge(objecting_to("swam"))
    return open_mentat(scripted("Why does she cross the river?", judge=judge))


@pytest.fixture
def project(mentat):
    project = mentat.project()
    mentat.post(f"{project}/intents", text="Mara cannot swim.")
    return project


def test_composed_text_is_saved_and_counted(mentat, visit, project):
    chapter = mentat.post(f"{project}/prose", title="One", kind="chapter", text="Two words")
    add(mentat, project, "Elsewhere", "Four more words here")
    scene = add(mentat, project, "Ash", parent_id=chapter["id"])
    page = visit(mentat, scene)
    expect(sheet(page)).to_be_focused()
    expect(sheet(page)).to_have_attribute("spellcheck", "true")
    keyboard = page.context.new_cdp_session(page)
    keyboard.send(
        "Input.imeSetComposition", {"text": "nihao", "selectionStart": 5, "selectionEnd": 5}
    )
    expect(page.locator("#counts")).to_contain_text("1 word")  # The page refreshed mid-word.
    page.keyboard.insert_text("你好")
    page.keyboard.type("，world")
    expect(page.locator("#counts")).to_have_text("3 words · chapter 5 · manuscript 9")
    expect(page.locator("#rows .figure")).to_have_text(["5", "3", "4"])
    assert mentat.get(scene)["text"] == "你好，world"


def test_check_saves_first_and_findings_follow_their_sentences(mentat, visit, project, snap):
    page = visit(mentat, add(mentat, project, "Ford", "😀 Rain fell.\n\n"))
    type_on(page, DRIFT)
    press(page, "Check")
    expect(page.locator("mark")).to_have_text([DRIFT])
    before = page.locator("mark").bounding_box()["y"]

    sheet(page).press("ControlOrMeta+Home")
    page.keyboard.type("Dawn.\n\n\n\n")
    expect(page.locator("#verdict")).to_contain_text("changed since it was checked")
    expect(page.locator("mark")).to_have_text([DRIFT])
    page.wait_for_function("""() => {
        const box = (one) => document.querySelector(one).getBoundingClientRect();
        const [mark, card] = [box("mark"), box(".finding")];
        return Math.abs(mark.top - card.top) < 8 && card.left > mark.right;
    }""")
    assert page.locator("mark").bounding_box()["y"] > before
    snap(page, "margin")

    press(page, "This is deliberate")
    expect(page.locator("mark")).to_have_count(0)
    press(page, "Flag it again")
    expect(page.locator("mark")).to_have_text([DRIFT])


def test_on_a_phone_a_finding_shows_when_its_sentence_is_touched(mentat, visit, project, snap):
    scene = add(mentat, project, "Ford", f"Rain fell.\n\n{DRIFT}")
    mentat.result(f"{scene}/check")
    page = visit(mentat, scene, "phone")
    expect(page.locator(".finding")).to_be_hidden()
    page.locator("mark").tap()
    expect(page.locator(".finding")).to_be_in_viewport()
    snap(page, "finding")


def test_typing_goes_on_undisturbed_while_the_page_refreshes(mentat, visit, project):
    go_on = threading.Event()
    mentat.models.judge.rule = lambda passage, claim: go_on.wait(30) and UNRELATED
    scene = add(mentat, project, "Ford", "Mara walked by the river.")
    page = visit(mentat, scene)
    press(page, "Check")
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    type_on(page, " One")
    expect(page.locator("#counts")).to_contain_text("6 words")
    go_on.set()
    page.keyboard.type(" two three", delay=40)
    expect(page.locator("#verdict")).to_contain_text("Not checked.")
    page.keyboard.type(" four")
    expect_state(page, "saved")
    assert mentat.get(scene)["text"] == "Mara walked by the river. One two three four"


def test_a_chapter_is_checked_from_one_of_its_scenes(mentat, visit, project):
    chapter = mentat.post(f"{project}/prose", title="One", kind="chapter")
    add(mentat, project, "Ford", DRIFT, parent_id=chapter["id"])
    page = visit(mentat, add(mentat, project, "Ash", "It burned.", parent_id=chapter["id"]))
    page.get_by_text("More", exact=True).click()
    press(page, "Check the whole chapter")
    expect(page.locator(".status-drifts .sentence")).to_have_count(1)
    expect(page.get_by_text("2 scenes checked")).to_be_visible()


def test_a_search_opens_on_its_sentence_which_can_be_interrogated(mentat, visit, project):
    scene = add(
        mentat, project, "Ford", "The river rose.\n\n" * 900 + "At the Café Noir, she left."
    )
    page = visit(mentat, f"{scene}?find=cafe+noir")
    expect(page.get_by_text("At the Café Noir")).to_be_in_viewport()
    assert page.evaluate("getSelection().toString()") == "At the Café Noir, she left."
    press(page, "Question it")
    expect(page.locator("#beside .turn").first).to_have_text("You: At the Café Noir, she left.")


def test_focus_mode_leaves_the_text_and_its_save_state(mentat, visit, project, snap):
    page = visit(mentat, add(mentat, project, "Ash", "It burned.\n\nShe came"))
    type_on(page, " ")
    for keys in ("ControlOrMeta+.", "ControlOrMeta+i"):
        page.keyboard.press(keys)
    page.keyboard.type("back")
    expect_state(page, "saved")
    expect(sheet(page)).to_contain_text("She came _back_")
    expect(page.locator("#save-state")).to_be_in_viewport()
    expect(page.get_by_role("navigation")).to_have_count(0)
    snap(page, "focus")
    page.keyboard.press("Escape")
    expect(page.get_by_role("navigation", name="Outline")).to_be_visible()


def test_a_deleted_line_is_found_in_the_history_and_restored(mentat, visit, project, snap):
    page = visit(mentat, add(mentat, project, "Ash", "It burned.\nShe counted the hinges."))
    type_on(page, "")
    page.keyboard.press("Shift+Home")
    page.keyboard.type("Rain.")
    expect_state(page, "saved")
    page.get_by_text("More", exact=True).click()
    page.get_by_role("link", name="History and snapshots").click()
    page.get_by_label("What to call the snapshot").fill("Wet")
    press(page, "Take a snapshot")
    expect(page.get_by_role("link", name="Wet")).to_be_visible()
    page.get_by_role("link", name="She counted the hinges").click()
    expect(page.locator(".difference del")).to_have_text("She counted the hinges")
    snap(page, "history")
    press(page, "Restore this version")
    expect(sheet(page)).to_contain_text("She counted the hinges.")


def test_bold_leaves_out_the_spaces_around_a_selection(mentat, visit, project):
    scene = add(mentat, project, "Ash", "It burned down.")
    page = visit(mentat, scene)
    expect_state(page, "saved")
    type_on(page, "")
    for key in ["ArrowLeft"] * len("down.") + ["Shift+ArrowLeft"] * len(" burned "):
        page.keyboard.press(key)
    page.keyboard.press("ControlOrMeta+b")
    expect_state(page, "saved")
    assert mentat.get(scene)["text"] == "It **burned** down."
