"""From a search to its sentence, and text in scripts that run from right to left."""

import pytest
from playwright.sync_api import expect

from tests.browser.editor_helpers import add, sheet, wait
from tests.store.test_search import MOOR, SENTENCE

ARABIC, HEBREW = "كتب الولد رسالة.", "הילד כתב מכתב."
# How far the element's text is from its own left and right edges.
MARGINS = """(element) => {
  const range = document.createRange();
  range.selectNodeContents(element);
  if (element.firstElementChild?.matches(".unseen")) range.setStartAfter(element.firstElementChild);
  const [text, box] = [range.getBoundingClientRect(), element.getBoundingClientRect()];
  return [text.left - box.left, box.right - text.right];
}"""


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_a_search_with_a_wrong_word_selects_its_sentence_in_the_editor(mentat, visit, snap, screen):
    add(mentat, mentat.project(), "Moor", f"🔥🔥 {MOOR}")
    page = visit(mentat, "/search?q=the+pawmarks+of+a+gigantic+hound", screen)
    snap(page, "search")
    page.get_by_role("link", name="a near match").click()
    wait(page, lambda: page.url.count("/prose/") and sheet(page).is_visible())
    wait(page, lambda: page.evaluate("getSelection().toString()") == SENTENCE)
    expect(page.locator(".cm-line", has_text="of a gigantic hound")).to_be_in_viewport()
    snap(page, "search-selected")


def test_more_results_are_offered_until_there_are_none(mentat, visit):
    for number in range(35):
        mentat.post("/inbox", text=f"Ferry {number}")
    page = visit(mentat, "/search?q=ferry")
    expect(page.locator("main .choices .words")).to_have_count(30)
    page.get_by_role("link", name="More results").click()
    expect(page.locator("main .choices .words")).to_have_count(5)
    expect(page.get_by_role("link", name="More results")).to_be_hidden()


def test_arabic_and_hebrew_start_at_the_right_and_english_beside_them_at_the_left(
    mentat, visit, snap
):
    project = mentat.project()
    mentat.post(f"{project}/notes", text=ARABIC)
    scene = add(mentat, project, "One", f"{ARABIC}\n\nThe boy wrote.\n\n{HEBREW}")
    session = mentat.session(project, ARABIC, HEBREW, "The boy wrote.")
    page = visit(mentat)
    for name, path, selector, texts in [
        ("editor", scene, ".cm-line", [ARABIC, HEBREW, "The boy"]),
        ("session", session, ".turn", [ARABIC, HEBREW, "The boy"]),
        ("notes", f"{project}/notes", ".words", [ARABIC]),
        ("search", "/search?q=رسالة", ".words", [ARABIC]),
    ]:
        page.goto(path)
        for text in texts:
            left, right = page.locator(selector, has_text=text).first.evaluate(MARGINS)
            assert (left > right) == (not text.isascii()), (name, text)
        snap(page, f"right-to-left-{name}")
