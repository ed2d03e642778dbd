"""What the editor's tests share."""

from contextlib import contextmanager

from playwright.sync_api import expect

SAVES = "**/api/prose/*/text"


def add(mentat, project, title, text="", **fields):
    """The path of new prose."""
    return f"/prose/{mentat.post(f'{project}/prose', title=title, text=text, **fields)['id']}"


def sheet(page):
    return page.get_by_role("textbox", name="The text")


def type_on(page, text, box=None):
    (box or sheet(page)).focus()
    page.keyboard.press("ControlOrMeta+End")
    page.keyboard.type(text)


def expect_state(page, state):
    expect(page.locator("#save-state")).to_have_attribute("data-state", state)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def hold(page, pattern, times=None):
    """The requests that match are held, each until the test lets it continue."""
    held = []
    page.route(pattern, lambda route: held.append(route), times=times)
    return held


def wait(page, condition):
    """Like `harness.until`, but lets the browser's requests be routed meanwhile."""
    for _ in range(1500):
        if condition():
            return
        page.wait_for_timeout(20)
    raise AssertionError("waited in vain")


@contextmanager
def expect_toast(page, words):
    """Good news is shown for two seconds, so the page itself watches for it."""
    page.evaluate(
        """() => {
        window.toasts = [];
        const note = () => toasts.push(document.getElementById("toast").textContent);
        new MutationObserver(note).observe(document, { childList: true, subtree: true });
    }"""
    )
    yield
    wait(page, lambda: any(toast.startswith(words) for toast in page.evaluate("toasts")))
