"""A phone, in Chromium: through the Worker under workerd, and over a private network."""

import re

import pytest
from playwright.sync_api import expect

from app.remote import pairing, setting_up
from app.remote.device_registry import DeviceRegistry
from tests import command, harness
from tests.browser.editor_helpers import press
from tests.engine.mock_server import MockServer, as_an_editor
from tests.jobs import stalling
from tests.llama_server import free_port
from tests.speech import sounds

pytestmark = pytest.mark.real

MODEL_WAIT = 120_000
IDEA = "Mara never learns who set the fire."
ANSWER = f"Because the book is about living without an answer. That is settled: {IDEA}"


@pytest.fixture
def model_url():
    with MockServer(as_an_editor(IDEA)) as server:
        yield server.url


def pair(phone, link):
    phone.goto(link)
    press(phone, "Pair")
    expect(phone.get_by_role("textbox", name="Throw an idea")).to_be_visible()


def send(phone, text):
    phone.locator("#composer textarea").fill(text)
    press(phone, "Send")


def throw(phone, text):
    phone.get_by_role("textbox", name="Throw an idea").fill(text)
    press(phone, "Throw")


def test_a_phone_is_paired_used_cut_off_and_revoked(
    library, model_url, tmp_path, network, account, microphone, new_page, snap
):
    microphone.write_bytes(sounds.encoded(sounds.spoken("The letters are in the kitchen.")))
    services, phone, port = new_page(), new_page("phone", color_scheme="dark"), free_port()

    def home_machine():
        options = {"port": port, "command": ["remote"], **account.variables}
        return command.serve(tmp_path, "--model-url", model_url, **options)

    with home_machine() as served:
        address = served.process.stdout.readline().split()[-1]
        services.goto(served.link)
        services.get_by_role("link", name="Settings").click()
        services.get_by_role("link", name="Devices").click()
        press(services, "Pair a phone")
        expect(services.get_by_role("img", name="QR code")).to_be_visible()
        snap(services, "remote-1-code")
        phone.goto(address)
        phone.get_by_label("Code").fill(services.locator("#code").inner_text().lower())
        snap(phone, "remote-2-pair")
        press(phone, "Pair")

        throw(phone, IDEA)
        phone.get_by_role("link", name="Question it").click()
        phone.get_by_label("A new project's title").fill("The Ferry House")
        press(phone, "Question it")
        expect(phone.locator(".reply")).to_contain_text("?", timeout=MODEL_WAIT)
        send(phone, ANSWER)
        expect(phone.locator(".reply")).to_have_count(2, timeout=MODEL_WAIT)
        expect(phone.locator("#transcript .working")).to_have_count(0, timeout=MODEL_WAIT)
        press(phone, "End the session")
        press(phone, "Distill it")
        proposal = phone.locator("article.proposal").first
        proposal.get_by_role("button", name="Approve", exact=True).click(timeout=MODEL_WAIT)
        expect(proposal).to_contain_text("Approved")
        assert phone.url.startswith(address)
        phone.goto(address)

    throw(phone, "The miller keeps the tin.")
    expect(phone.locator("#toast")).to_contain_text("home machine is off")
    phone.reload()
    expect(phone.get_by_role("heading")).to_contain_text("home machine is off")
    snap(phone, "remote-3-away")
    phone.get_by_role("link", name="Throw an idea").click()
    phone.get_by_label("Or type it").fill("Ilan saw the smoke.")
    press(phone, "Throw")
    press(phone, "Speak")
    expect(phone.get_by_role("timer")).to_have_text(re.compile(r"0:(0[5-9]|[1-5]\d)"))
    press(phone, "Stop")
    expect(phone.locator("#waiting li")).to_have_count(2)
    phone.reload()
    expect(phone.locator("#waiting li")).to_have_count(2)
    expect(phone.get_by_role("status")).to_contain_text("Kept on this device")

    with home_machine() as served:
        assert served.process.stdout.readline().split()[-1] == address
        phone.reload()
        # The service worker may be the one that sends them, and then the page lists neither.
        harness.until(lambda: len(served.api.get("/inbox")) == 2, MODEL_WAIT / 1000)
        phone.goto(address)
        inbox = phone.locator("#inbox")
        expect(inbox).to_contain_text("Ilan saw the smoke.")
        expect(inbox).to_contain_text("kitchen", timeout=MODEL_WAIT)
        expect(phone.get_by_role("textbox", name="Throw an idea")).to_have_value(re.compile("tin"))
        phone.get_by_role("link", name="Settings").click()
        phone.get_by_role("link", name="Devices").click()
        expect(phone.locator("#devices h3")).to_have_text(["Phone this one"])
        snap(phone, "remote-4-devices")
        services.goto(f"{served.url}/devices")
        services.get_by_label("The shortcut's name").fill("Watch")
        press(services, "Make a token")
        headers = {"Authorization": services.get_by_label("Authorization").input_value()}
        snap(services, "remote-5-token")
        with network.client(address, headers=headers) as watch:
            job = watch.post("/api/dictations", files={"file": microphone.read_bytes()}).json()
        assert "kitchen" in served.api.ended(job)["result"]["text"]
        services.get_by_role("link", name="Done").click()
        expect(services.locator("#devices li").last).to_contain_text("Can only throw.")
        snap(services, "remote-6-devices")
        services.locator("#devices li", has_text="Phone").get_by_role(
            "button", name="Revoke"
        ).click()
        expect(services.locator("#devices h3")).to_have_text(["Watch"])
        phone.goto(address)
        expect(phone.get_by_role("alert")).to_have_text("This device was revoked.")


def test_a_reply_reaches_the_phone_a_sentence_at_a_time(open_mentat, deployed, new_page):
    mentat, phone = open_mentat(stalling.stalling()), new_page("phone")
    registry = deployed.adopt(mentat)
    with deployed.online(mentat):
        pair(phone, pairing.invite(registry).link)
        phone.goto(deployed.address + mentat.session(mentat.project()))
        send(phone, stalling.IDEA)
        mentat.models.writer.start.set()
        expect(phone.locator(".reply")).to_have_text(f"mentat: {stalling.FIRST}")
        mentat.models.writer.finish.set()
        expect(phone.locator(".reply")).to_have_text(f"mentat: {stalling.FIRST} {stalling.SECOND}")


@pytest.mark.parametrize("host", ["desk.example.ts.net", "desk.example:8443"])
def test_a_phone_works_over_the_writers_own_https(mentat, network, new_page, host):
    registry, phone = DeviceRegistry(mentat.services.data), new_page("phone")
    with mentat.serving() as local:
        port = int(local.rpartition(":")[2])
        network.terminate_tls(host, port)
        setting_up.on_private_network(registry, port, f"https://{host}")
        pair(phone, pairing.invite(registry).link)
        assert phone.evaluate("isSecureContext")
        throw(phone, IDEA)
        expect(phone.locator("#inbox")).to_contain_text(IDEA)
        phone.get_by_role("link", name="Settings").click()
        phone.get_by_role("link", name="Devices").click()
        press(phone, "Revoke")
        press(phone, "Revoke this device")
        expect(phone.get_by_role("heading", name="Pair this device")).to_be_visible()
