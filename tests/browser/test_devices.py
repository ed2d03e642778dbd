"""Pairing, tokens and opening mentat with no signal."""

import pytest
from playwright.sync_api import expect

from app.remote import devices, pairing, setting_up
from app.remote.device_registry import DeviceRegistry
from app.web.access import DEVICE_COOKIE
from tests.browser.editor_helpers import press, wait

ARE_INSTALLED = """navigator.serviceWorker.getRegistrations().then(
  (all) => all.filter((one) => one.active?.state === "activated").length === 2)"""


@pytest.fixture
def registry(mentat):
    registry = DeviceRegistry(mentat.services.data)
    setting_up.on_private_network(registry, 8517, "https://desk.example")
    return registry


def test_pairing_twice_pairs_once_and_revoking_this_device_asks_first(
    mentat, registry, new_page, snap
):
    page = new_page("phone")
    with mentat.serving() as address:
        page.goto(f"{address}/sign-in?pair={pairing.invite(registry).code}")
        # The first tap arrives, and the second cuts off its answer.
        page.evaluate(
            """fetch("/sign-in", { method: "POST", credentials: "omit", redirect: "manual",
              body: new URLSearchParams(new FormData(document.forms[0])) }).then(() => {})"""
        )
        assert len(registry.read().devices) == 1
        press(page, "Pair")
        page.get_by_role("link", name="Settings").click()
        page.get_by_role("link", name="Devices").click()
        expect(page.locator("#devices h3")).to_have_text(["Phone this one"])

        press(page, "Revoke")
        snap(page, "revoking")
        press(page, "Keep it")
        [cookie] = (one for one in page.context.cookies() if one["name"] == DEVICE_COOKIE)
        assert devices.recognise(registry, cookie["value"])
        press(page, "Revoke")
        press(page, "Revoke this device")
        wait(page, lambda: not registry.read().devices)


def test_reloading_a_tokens_page_makes_no_other_and_revives_none(mentat, registry, visit):
    page = visit(mentat, "/devices")
    page.get_by_label("The shortcut's name").fill("Watch")
    press(page, "Make a token")
    token = page.get_by_label("Authorization").input_value()
    page.reload()
    expect(page.get_by_label("Authorization")).to_have_value(token)
    assert [device.name for device in registry.read().devices] == ["Watch"]
    devices.revoke(registry, "Watch")
    page.reload()
    expect(page.get_by_role("main")).to_contain_text("nothing new was made")
    assert registry.read().devices == []


def test_with_no_signal_the_first_page_and_throw_open_the_capture_page(mentat, new_page):
    page = new_page("phone")
    with mentat.serving() as address:
        page.goto(f"{address}/sign-in?code={mentat.access.invite()}")
        wait(page, lambda: page.evaluate(ARE_INSTALLED))
        page.reload()
        expect(page.get_by_role("textbox", name="Throw an idea")).to_be_visible()
    for count, path in enumerate(("/", "/throw"), 1):
        page.goto(address + path)
        page.get_by_label("Or type it").fill("Typed in a tunnel")
        press(page, "Throw")
        expect(page.locator("#waiting li")).to_have_count(count)
