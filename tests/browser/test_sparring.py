"""A model's words stay its own until the writer rewrites or adopts them."""

import pytest
from playwright.sync_api import expect

from tests.browser.editor_helpers import add, expect_state, press, sheet, type_on
from tests.scripted import scripted

pytestmark = pytest.mark.real

DRAFT = "Dusk fell. The skiff nosed into the reeds as the light went."
OWN = "It burned.\n\nShe left."


@pytest.fixture
def mentat(open_mentat):
    return open_mentat(scripted(DRAFT))


@pytest.fixture
def scene(mentat):
    return add(mentat, mentat.project(), "Ash", OWN)


@pytest.fixture
def page(mentat, visit, scene):
    page = visit(mentat, scene, permissions=["clipboard-read", "clipboard-write"])
    expect_state(page, "saved")
    page.get_by_text("More", exact=True).click()
    press(page, "Ask for a sparring draft")
    page.get_by_label("What should happen in it?").fill("Mara lands the skiff")
    press(page, "Ask for it")
    expect(page.locator(".model-words")).to_have_text(DRAFT[:-1])
    return page


def pane(page):
    return page.get_by_role("textbox", name="The sparring draft")


def paste(page, box, text):
    page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
    type_on(page, "", box)
    page.keyboard.press("ControlOrMeta+v")


def test_a_draft_is_annotated_rewritten_and_only_then_adopted(mentat, scene, page, snap):
    type_on(page, "", pane(page))
    for _ in "as the light went.":
        page.keyboard.press("Shift+ArrowLeft")
    page.get_by_label("Your remark").fill("A cliché.")
    press(page, "Note it")
    expect(page.locator("#remarks li")).to_have_text("as the light went.A cliché.")
    pane(page).focus()
    page.keyboard.type("at noon.")
    page.reload()
    rewritten = "Dusk fell. The skiff nosed into the reeds at noon."
    expect(pane(page)).to_have_text(rewritten)
    expect(page.locator(".model-words")).to_have_text("Dusk fell. The skiff nosed into the reeds")
    expect(page.locator("#share")).to_contain_text("80%")
    assert mentat.get(scene).items() >= {"text": OWN, "words": 4}.items()
    snap(page, "sparring")

    sheet(page).press("ControlOrMeta+Home")
    page.keyboard.type("So. ")
    press(page, "Adopt it, after my cursor")
    expect(sheet(page)).to_contain_text(rewritten)
    assert mentat.get(scene)["text"] == f"So. It burned.\n\n{rewritten}\n\nShe left."
    type_on(page, " Alone.")
    press(page, "Undo")
    expect(pane(page)).to_have_text(rewritten)
    expect(sheet(page)).not_to_contain_text("skiff")
    assert mentat.get(scene)["text"] == f"So. {OWN} Alone."


def test_pasting_its_words_takes_express_adoption_even_after_it_is_discarded(mentat, scene, page):
    pane(page).press("ControlOrMeta+a")
    page.keyboard.press("ControlOrMeta+c")
    press(page, "Discard")
    expect(page.locator("#decided")).to_contain_text("Discarded")
    page.goto(scene)
    type_on(page, "")
    page.keyboard.press("ControlOrMeta+v")
    press(page, "Do not insert")
    expect(sheet(page)).not_to_contain_text("skiff")

    paste(page, sheet(page), " She walked into the reeds and stayed there until long after dark.")
    paste(page, sheet(page), " the SKIFF nosed")
    expect(page.locator("#adoption .mentat")).to_have_text("the SKIFF nosed")
    press(page, "Adopt them as mine")
    expect(sheet(page)).to_contain_text("SKIFF")
    expect_state(page, "saved")
    assert mentat.get(scene)["text"].endswith("until long after dark. the SKIFF nosed")


def test_the_manuscripts_paste_box_asks_too(page):
    page.get_by_role("link", name="Manuscript").click()
    expect(page.locator("#rows a")).to_have_text("Ash")
    paste(page, page.get_by_label("Text"), DRAFT)
    expect(page.get_by_role("dialog")).to_be_visible()
    expect(page.get_by_label("Text")).to_have_value("")
    press(page, "Adopt them as mine")
    expect(page.get_by_label("Text")).to_have_value(DRAFT)


def test_of_two_tabs_rewrites_the_replaced_one_is_kept(mentat, page):
    draft = page.locator("[data-draft]").get_attribute("data-draft")
    earlier = {"sitting": "other", "sequence": 1, "revision": 0, "text": "Another tab's rewrite."}
    mentat.client.put(f"/api/drafts/{draft}/text", json=earlier)
    type_on(page, " Mine.", pane(page))
    expect(page.locator("#draft-state")).to_have_text("Saved")
    page.reload()
    expect(pane(page)).to_have_text(f"{DRAFT} Mine.")
    expect(page.locator("#remarks")).to_contain_text("Another tab's rewrite.")


def test_review_shows_and_adopts_the_rewrite(mentat, scene, page):
    pane(page).press("ControlOrMeta+a")
    page.keyboard.press("Delete")
    page.keyboard.type("She rowed ashore.")
    expect(page.locator("#draft-state")).to_have_text("Saved")
    page.goto("/review")
    expect(page.locator(".wording")).to_have_text("She rowed ashore.")
    press(page, "Make it mine")
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    book = mentat.get(f"/projects/{mentat.get(scene)['project_id']}/prose")
    assert [one["text"] for one in book] == [OWN, "She rowed ashore."]


def test_a_draft_goes_in_after_the_whole_of_a_wrapped_paragraph(mentat, scene, page):
    mentat.patch(scene, revision=1, text="It burned\nall night.\n\nShe left.")
    page.reload()
    expect(pane(page)).to_have_text(DRAFT)
    sheet(page).press("ControlOrMeta+Home")
    press(page, "Adopt it, after my cursor")
    expect(sheet(page)).to_contain_text(DRAFT)
    assert mentat.get(scene)["text"] == f"It burned\nall night.\n\n{DRAFT}\n\nShe left."


def test_the_writers_words_in_a_discarded_draft_can_be_reached(mentat, scene, page):
    draft = page.locator("[data-draft]").get_attribute("data-draft")
    for sequence, text in enumerate([f"{DRAFT} Herons rose off the mud.", "She rowed."], 1):
        body = {"sitting": "tab", "sequence": sequence, "revision": 0, "text": text}
        mentat.client.put(f"/api/drafts/{draft}/text", json=body)
    mentat.post(f"/proposals/{draft}/reject")
    press(page, "Close")
    page.reload()
    page.get_by_text("More", exact=True).click()
    page.get_by_role("link", name="Discarded: ").click()
    expect(page.locator("#beside")).to_contain_text("She rowed.")
    expect(page.locator("#beside")).to_contain_text("Herons rose off the mud")


def test_a_draft_stays_beside_another_scene_and_is_adopted_there(mentat, scene, page, snap):
    other = add(mentat, f"/projects/{mentat.get(scene)['project_id']}", "Salt", "They voted.")
    page.goto(other)
    expect(pane(page)).to_have_text(DRAFT)
    page.set_viewport_size({"width": 375, "height": 720})
    snap(page, "sparring")
    press(page, "Adopt it, after my cursor")
    expect(sheet(page)).to_contain_text(DRAFT)
    assert [mentat.get(one)["text"] for one in (scene, other)] == [OWN, f"They voted.\n\n{DRAFT}"]
