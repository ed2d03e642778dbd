import os
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.prepare import system_browser

SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 375, "height": 720}, "has_touch": True, "is_mobile": True},
}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=system_browser(), args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def new_page(browser):
    """Opens pages, and fails the test if a script throws or the content policy is broken."""
    faults = []

    def watch(page):
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))

    with ExitStack() as stack:

        def open_page(screen="desktop", **options):
            context = browser.new_context(**SCREENS[screen], **options)
            stack.callback(context.close)
            context.on("page", watch)
            return context.new_page()

        yield open_page
    assert faults == []


@pytest.fixture
def visit(new_page):
    """Serves a `harness.Mentat`, and gives a page that is signed in to it, at a path."""
    addresses = {}
    with ExitStack() as stack:

        def visit(mentat, path="/", screen="desktop", **options):
            if mentat not in addresses:
                addresses[mentat] = stack.enter_context(mentat.serving())
            page = new_page(screen, base_url=addresses[mentat], **options)
            page.goto(f"/sign-in?code={mentat.access.invite()}")
            page.goto(path)
            return page

        yield visit


@pytest.fixture
def snap():
    """Insists that nothing overflows sideways. MENTAT_SCREENSHOTS names a folder for pictures."""

    def snap(page, name):
        page.wait_for_load_state()  # Until its styles arrive, any page may overflow.
        width = page.viewport_size["width"]
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        if folder := os.environ.get("MENTAT_SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{name}-{width}.png", full_page=True)

    return snap


@pytest.fixture
def snap_each_way(snap):
    """`snap` on a phone and on a wide screen, dark and light. It leaves the page wide and light."""

    def snap_each_way(page, name):
        for width, height in ((375, 720), (1440, 900)):
            page.set_viewport_size({"width": width, "height": height})
            for scheme in ("dark", "light"):
                page.emulate_media(color_scheme=scheme)
                snap(page, f"{name}-{scheme}")

    return snap_each_way
