"""Voice cards in a browser."""

from playwright.sync_api import expect

from app.store import cards
from app.store.database import find
from app.store.tables import Project
from tests.browser.editor_helpers import press


def card_of(mentat, project):
    with mentat.services.store.read() as db:
        return cards.of(db, find(db, Project, project.split("/")[2])).template


def card(mentat, template):
    with mentat.services.store.read() as db:
        return cards.from_template(db, template)


def test_a_card_gets_an_earlier_wording_back_and_can_be_removed_and_restored(mentat, visit, snap):
    sharp, project = card(mentat, "sharp"), mentat.project()
    mentat.client.post(project, data={"title": "Ash", "voice_card_id": sharp.id})
    page = visit(mentat, f"/voice/{sharp.id}", "phone")
    page.get_by_label("The card").fill(sharp.text.replace("## Rules\n", "## Rules\n\n- Growl."))
    press(page, "Save")
    page.get_by_text("Earlier wordings").click()
    press(page, "Restore")
    expect(page.get_by_label("The card")).to_have_value(sharp.text)
    assert card(mentat, "sharp").revision == 3

    press(page, "Remove it")
    expect(page.get_by_role("heading", name="Removed")).to_be_visible()
    snap(page, "card-removed")
    assert card_of(mentat, project) == "default"
    assert mentat.client.get("/voice/first").is_success
    assert mentat.client.post(f"/voice/{card(mentat, 'default').id}/remove").status_code == 409
    press(page, "Restore")
    expect(page.get_by_role("heading", name="Removed")).to_be_hidden()
    assert card_of(mentat, project) == "sharp"


def test_a_renamed_project_goes_on_following_the_default_card(mentat, visit):
    project = mentat.project()
    page = visit(mentat, project)
    page.get_by_text("Title and voice").click()
    page.get_by_label("Title", exact=True).fill("Ash")
    press(page, "Save")
    expect(page.locator(".tabs .title")).to_have_text("Ash")
    mentat.client.post(f"/voice/{card(mentat, 'gentle').id}/default")
    assert card_of(mentat, project) == "gentle"
