"""axe-core on every kind of page, light and dark, at phone and desktop width."""

import re
from itertools import product

import pytest
from axe_playwright_python.base import AXE_SCRIPT

from app.core.paths import asset
from app.web import rendering
from tests.browser import populated
from tests.browser.conftest import SCREENS
from tests.browser.editor_helpers import expect_state, press
from tests.tools.searxng import Server

pytestmark = pytest.mark.real

NOT_VISITED = {"base.html", "frame.html", "starting.html"}
"""The two frames, and the top of the home page alone."""
AN_ID = re.compile(r"\b[0-9a-f]{16}\b")
SERIOUS = """async (options) => {
    const resultTypes = ["violations", "incomplete"];
    const { violations, incomplete } = await axe.run({ resultTypes, preload: false, ...options });
    const each = ({ id, nodes }) => nodes.map((node) => ({ id, ...node }));
    // axe leaves text in its background's own colour undecided, as it may be hidden on purpose.
    const isUnseen = ({ any }) => any.some(({ data }) => data?.messageKey === "equalRatio");
    return [...violations.flatMap(each), ...incomplete.flatMap(each).filter(isUnseen)]
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .map(({ id, target }) => `${id} at ${target}`);
}"""
RULES = {
    "light": {"rules": {"target-size": {"enabled": True}}},
    "dark": {"runOnly": ["color-contrast", "link-in-text-block"]},
}
"""axe's defaults and the size of targets. The dark scheme changes nothing but colours."""


@pytest.fixture
def rendered(monkeypatch):
    """The names of the templates that have been used."""
    names, get = set(), rendering._TEMPLATES.get_template

    def noting(name, *more):
        names.add(name)
        return get(name, *more)

    monkeypatch.setattr(rendering._TEMPLATES, "get_template", noting)
    return names


def tour(page, paths):
    """Leaves the page in each state in turn, and gives a name for it."""
    for name, path in paths.items():
        page.goto(path)
        if name.startswith("editor"):
            expect_state(page, re.compile("."))
        elif name == "settings":
            page.get_by_text("Which reply would you want?").wait_for()
        yield name

    page.goto(paths["editor"])
    expect_state(page, "saved")
    page.get_by_text("More", exact=True).click()
    yield "editor-menu"
    press(page, "Name, describe or move")
    yield "editor-arranging"
    press(page, "Close")
    page.get_by_role("link", name="Beside", exact=True).click()
    page.get_by_role("link", name="Contradictions").click()
    page.get_by_text("Does the draft contradict itself?").wait_for()
    yield "editor-beside"
    press(page, "Close")
    page.get_by_text("More", exact=True).click()
    page.get_by_role("link", name="Draft: ").first.click()
    page.get_by_role("textbox", name="The sparring draft").wait_for()
    yield "editor-sparring"
    press(page, "Close")

    page.goto(paths["project"])
    page.get_by_role("link", name="Search", exact=True).click()
    page.keyboard.type("ferry")
    page.locator("#palette .words").first.wait_for()
    yield "palette"

    page.goto("/devices")
    press(page, "Pair a phone")
    page.wait_for_url("**/devices/pair")
    yield "invitation"
    page.goto("/devices")
    page.get_by_label("The shortcut's name").fill("Watch")
    press(page, "Make a token")
    page.wait_for_url("**/devices/token")
    yield "token"

    page.goto("/backups")
    page.get_by_text("Go back to an earlier backup").click()
    yield "backups-listed"
    page.route("**/backups", lambda route: route.abort())  # Or the page would move on at once.
    page.get_by_role("button", name="Restore", exact=True).first.click()
    page.get_by_text("Opening your work again").wait_for()
    yield "reopening"

    page.context.clear_cookies()
    for name, path in {"sign-in": "/sign-in?code=old", "pair": "/sign-in?pair=ABCD"}.items():
        page.goto(path)
        yield name


def test_no_page_has_a_serious_fault_or_shows_an_id(open_mentat, visit, snap, rendered):
    mentat, faults = open_mentat(populated.models()), []
    with Server() as searxng:
        paths = populated.populate(mentat, searxng)
    rendered.clear()
    page = visit(mentat, reduced_motion="reduce")
    for name in tour(page, paths):
        page.evaluate(AXE_SCRIPT)
        for screen, scheme in product(("phone", "desktop"), RULES):
            page.set_viewport_size(SCREENS[screen]["viewport"])
            page.emulate_media(color_scheme=scheme)
            found = page.evaluate(SERIOUS, RULES[scheme])
            faults += [f"{name}, {screen}, {scheme}: {fault}" for fault in found]
            snap(page, f"{name}-{scheme}")
        faults += [f"{name} shows {found}" for found in AN_ID.findall(page.inner_text("body"))]
    assert not faults, "\n".join(faults)
    assert {path.name for path in asset("templates").glob("*.html")} - rendered <= NOT_VISITED
