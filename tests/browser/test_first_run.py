from playwright.sync_api import expect

from tests import harness
from tests.jobs.stalling import FIRST, IDEA
from tests.scripted import scripted


def test_ideas_are_captured_before_a_model_is_chosen_and_questioned_after(tmp_path, visit, snap):
    with harness.opened(tmp_path, scripted(FIRST), chosen=False) as mentat:
        page = visit(mentat, screen="phone")
        expect(page.locator("#first-run")).to_contain_text("GB to download")
        snap(page, "first-run")
        page.get_by_role("button", name="Try the sample project").click()
        page.wait_for_url("**/projects/*")
        page.get_by_role("textbox", name="Throw an idea").fill(IDEA)
        page.locator("#throw").get_by_role("button", name="Question it").click()
        expect(page.locator("#transcript")).to_contain_text("once you choose a model")

        other = visit(mentat)
        other.get_by_role("button", name="Use the starter").click()
        expect(other.locator(".answering")).to_have_text("Starter (SmolLM3-3B)")
        expect(page.locator(".reply")).to_contain_text(FIRST)
