"""Restructuring, merging, sorting and amending, from their pages."""

import re

import pytest
from playwright.sync_api import expect

from app.store import projects, sessions
from tests.browser.editor_helpers import add, expect_state, press, type_on, wait
from tests.scripted import ScriptedJudge, literal, reading, scripted

pytestmark = pytest.mark.real

FIRST, SECOND = "The ferry house burned all night.", "Ilan came at noon with bread."


@pytest.fixture
def mentat(open_mentat):
    homeless = reading({"Note: Lamps": ("No",), "Note: Buy milk": ("No",)})
    return open_mentat(scripted(judge=ScriptedJudge(literal), pick=homeless))


def texts(mentat, path):
    return [one["text"] for one in mentat.get(path)]


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_a_scene_is_split_written_in_and_put_together_again(mentat, visit, snap, screen):
    project = mentat.project()
    ash = add(mentat, project, "Ash", f"{FIRST}\n\n{SECOND}")
    add(mentat, project, "Salt", "The council met.")
    mentat.post(f"{project}/intents", text="The book opens with Ash.")
    mentat.post(f"{project}/intents", text="Mara cannot swim.", until_id=ash.split("/")[-1])
    page = visit(mentat, f"{project}/prose", screen)
    page.get_by_role("link", name="Restructure").click()
    box = page.get_by_role("textbox")

    box.fill("move the duel to the end")
    press(page, "Propose an outline")
    expect(page.locator("main")).to_contain_text("I found no title like “duel”")
    snap(page, "restructure-refused")

    box.fill("split Ash at “Ilan came” and call it Bread, then open with Salt")
    press(page, "Propose an outline")
    after = page.get_by_role("region", name="After").get_by_role("listitem")
    expect(after).to_contain_text(["Salt", "Ash", "Bread"])
    expect(page.locator(".conflict")).to_contain_text("The book opens with Ash.")
    expect(page.locator(".rescoped")).to_contain_text("It will now cover “Salt”.")
    snap(page, "restructure")
    press(page, "Approve and retire that intent")

    page.locator("#outline").get_by_role("link", name="Bread").click()
    expect_state(page, "saved")
    type_on(page, "\n\nShe had not slept.")
    page.get_by_role("link", name="Review").click()
    expect(page.locator(".proposal.approved")).to_be_visible()
    wait(page, lambda: "slept" in texts(mentat, f"{project}/prose")[-1])
    press(page, "Undo")
    expect(page.locator(".proposal.pending")).to_be_visible()
    assert texts(mentat, f"{project}/prose") == [
        f"{FIRST}\n\n{SECOND}\n\nShe had not slept.",
        "The council met.",
    ]
    assert len(mentat.get(f"{project}/intents")) == 2


def test_duplicates_are_merged_in_the_writers_wording_by_keyboard(mentat, visit, snap):
    project = mentat.project()
    for text in ("The old miller limps.", "The old miller limps badly.", "Mara rows."):
        mentat.post(f"{project}/notes", text=text)
    page = visit(mentat, f"{project}/notes")
    press(page, "Look for duplicates")
    expect(page.locator(".proposal")).to_contain_text("In place of these 2 notes")
    page.wait_for_load_state()  # The keys are a script's.
    snap(page, "merge")
    page.keyboard.press("j")
    page.keyboard.press("e")
    page.get_by_label("Your wording").fill("The war lamed the miller.")
    page.keyboard.press("ControlOrMeta+Enter")
    expect(page.locator(".proposal.approved")).to_be_visible()
    assert texts(mentat, f"{project}/notes") == ["The war lamed the miller.", "Mara rows."]
    page.keyboard.press("u")
    expect(page.locator(".proposal.pending")).to_be_visible()
    assert len(mentat.get(f"{project}/notes")) == 3


def test_an_inbox_is_sorted_by_thumb_with_one_note_sent_elsewhere(mentat, visit, snap):
    novel, essay = mentat.project(), mentat.project("On Sleep")
    mentat.post(f"{novel}/notes", text="Mara rows the ferry home.")
    for text in ("Mara rows the ferry out.", "Lamps changed our nights.", "Buy milk."):
        mentat.post("/inbox", text=text)
    page = visit(mentat, screen="phone")
    press(page, "Sort them all into projects")
    page.get_by_label("Where “Lamps").select_option(label="On Sleep")
    snap(page, "sort")
    press(page, "Approve")
    expect(page.locator(".proposal.approved")).to_contain_text("File 2 of the 3")
    assert texts(mentat, f"{essay}/notes") == ["Lamps changed our nights."]
    assert texts(mentat, "/inbox") == ["Buy milk."]


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_a_card_is_chosen_by_its_reply_and_learns_from_marked_ones(mentat, visit, snap, screen):
    page = visit(mentat, "/settings", screen)
    expect(page.get_by_text("Which reply would you want?")).to_be_visible()
    snap(page, "first-voice")
    page.get_by_role("button", name="Not convinced").click()
    expect(page.locator("#first-voice")).to_contain_text("Sharp")

    with mentat.services.store.write() as db:
        session = sessions.start(db, projects.start(db, "The Ferry House").id)
        for asked in ("who pays?", "why now?"):
            turn = sessions.say(db, session, "She sells the ferry.")
            sessions.reply(db, turn, f"All things considered, {asked}").unhelpful = True
    page.get_by_role("link", name="Review").click()
    press(page, "See what mentat could learn")
    expect(page.locator(".proposal ins")).to_have_text("all things considered")
    expect(page.locator(".proposal blockquote")).to_have_count(2)
    expect(page.get_by_role("heading", level=1)).to_have_text("Sharp")
    snap(page, "amendment")
    press(page, "Approve")
    expect(page.get_by_label("The card")).to_have_value(re.compile("- all things considered"))
