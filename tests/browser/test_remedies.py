"""A refusal offers the button that carries its advice out."""

from playwright.sync_api import expect

from tests.browser.editor_helpers import press
from tests.proposals.waiting import FIRE, KNOWS, submit


def test_a_trashed_notes_address_offers_to_bring_it_back(mentat, visit, snap):
    note = f"/notes/{mentat.post('/inbox', text=FIRE)['id']}"
    mentat.client.post(f"{note}/trash")
    page = visit(mentat, note, "phone")
    snap(page, "in-the-trash")
    press(page, "Bring it back, and go on")
    expect(page.get_by_label("The note")).to_have_value(FIRE)


def test_a_turn_in_a_project_that_was_trashed_meanwhile_is_sent_once_that_is_back(
    open_mentat, visit
):
    mentat = open_mentat()
    project = mentat.project()
    page = visit(mentat, mentat.session(project))
    mentat.client.post(f"{project}/trash")
    page.locator("#composer textarea").fill(FIRE)
    press(page, "Send")
    press(page, "Bring it back, and go on")
    expect(page.locator(".turn.words")).to_have_text([f"You: {FIRE}"])


def test_an_undo_that_would_take_later_work_leads_to_that_work(mentat, visit):
    project = mentat.project()
    mentat.post(f"{submit(mentat, mentat.session(project), 'intent', FIRE)}/approve")
    mentat.patch(f"/intents/{mentat.get(f'{project}/intents')[0]['id']}", text=KNOWS, revision=1)
    page = visit(mentat, "/review")
    press(page, "Undo")
    press(page, "Open it")
    expect(page.get_by_label("The intent")).to_have_value(KNOWS)


def test_a_form_that_is_refused_for_want_of_signing_in_leads_there(mentat, visit):
    page = visit(mentat)
    page.context.clear_cookies()
    page.get_by_role("textbox", name="Throw an idea").fill(FIRE)
    press(page, "Throw")
    press(page, "Sign in")
    page.wait_for_url("**/sign-in")


def test_a_failed_job_that_names_the_tools_page_leads_there(mentat, visit):
    session = mentat.session(mentat.project())
    mentat.ended(mentat.post(f"{session}/propose", text="Search the web for night ferries"))
    page = visit(mentat, session)
    page.get_by_role("link", name="Tools page").click()
    page.wait_for_url("**/tools")
