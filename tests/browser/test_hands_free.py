"""Hands-free over a bad line and under Safari's rules, with scripted speech models."""

import pytest
from playwright.sync_api import expect

from app.speech.hints import Underway
from tests.browser.conftest import QUIET
from tests.browser.editor_helpers import press, wait
from tests.jobs.test_requests import LEARNS, editor
from tests.prepare import system_browser
from tests.speech.helpers import dictate, hears
from tests.speech.sounds import encoded, silence

IDEA = "The mother never leaves the island."

SAFARI = """
navigator.audioSession = { type: "auto" };
window.asked = 0; window.tracks = []; window.sounds = []; window.order = [];
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
const noted = (stream) => (tracks.push(...stream.getTracks()), stream);
navigator.mediaDevices.getUserMedia = async (wanted) => {
  if (navigator.audioSession.type === "playback") throw new DOMException("", "InvalidStateError");
  asked++, order.push("microphone");
  return noted(await open(wanted));
};
const clone = MediaStream.prototype.clone;
MediaStream.prototype.clone = function () { return noted(clone.call(this)); };
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function () {
  const hears = tracks.some((track) => track.readyState === "live" && track.enabled);
  sounds.push([navigator.audioSession.type, hears]);
  start.call(this);
};
navigator.wakeLock.request = async () => { order.push("lock"); throw new Error("Refused"); };
"""


@pytest.fixture(scope="module")
def browser(browser):
    flags = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    launched = browser.browser_type.launch(executable_path=system_browser(), args=QUIET + flags)
    yield launched
    launched.close()


@pytest.fixture
def mentat(open_mentat):
    mentat = open_mentat()
    mentat.services.speech_service.say = lambda *arguments: encoded(silence(0.1))
    return mentat


def says(mentat, text):
    told = hears(mentat, text)
    mentat.services.speech_service.follow = lambda path, hints: Underway(text, 10)
    return told


def as_safari(page):
    page.add_init_script(SAFARI)
    page.reload()
    return page


@pytest.mark.parametrize("pattern", ["**/finish", "**/api/jobs/*", "**/talk"])
def test_a_turn_outlasts_a_proxys_errors_and_is_stored_once(mentat, visit, pattern):
    told = says(mentat, IDEA)
    project = mentat.project()
    session = mentat.session(project)
    page = visit(mentat, session, "phone")

    def lose_the_answer(route):
        route.fetch(headers=route.request.all_headers() | {"sec-fetch-site": "same-origin"})
        route.fulfill(status=502, body="<h1>Bad gateway</h1>")

    page.route(pattern, lose_the_answer, times=2)
    press(page, "Hands-free")
    expect(page.get_by_role("log", include_hidden=True)).to_contain_text(IDEA)
    expect(page.locator("#hands-free")).to_be_visible()
    assert [turn["text"] for turn in mentat.get(f"{session}/turns")] == [IDEA]
    assert mentat.get(f"{project}/notes") == []
    assert told[0].commands


def test_a_proposal_that_a_spoken_request_made_is_read_out_and_approved(open_mentat, visit):
    mentat, spoken = open_mentat(editor()), []
    project = mentat.project()

    def say(text, *arguments):
        spoken.append(text)
        if LEARNS in text:
            says(mentat, "Stop listening." if "Approved" in text else "Approve.")
        return encoded(silence(0.1))

    mentat.services.speech_service.say = say
    says(mentat, "Lock that in.")
    page = visit(mentat, mentat.session(project, LEARNS, "Why?"), "phone")
    press(page, "Hands-free")
    wait(page, lambda: "I have stopped listening." in spoken)
    assert spoken[1] == f"An intent: {LEARNS}"
    assert [intent["text"] for intent in mentat.get(f"{project}/intents")] == [LEARNS]


def test_safari_is_asked_for_the_microphone_once_and_never_hears_mentat(mentat, visit):
    says(mentat, "Repeat.")
    page = as_safari(visit(mentat, mentat.session(mentat.project()), "phone"))
    press(page, "Hands-free")
    wait(page, lambda: page.evaluate("sounds.length") >= 3)
    press(page, "End hands-free")
    wait(page, lambda: page.evaluate("tracks.every((track) => track.readyState === 'ended')"))
    assert page.evaluate("asked") == 1
    assert page.evaluate("sounds.slice(0, 3)") == [["play-and-record", False]] * 3


def test_safari_reads_aloud_past_the_silent_switch_and_is_asked_to_stay_awake_in_a_tap(
    mentat, visit
):
    says(mentat, IDEA)
    page = as_safari(visit(mentat, mentat.session(mentat.project(), IDEA, "Why?"), "phone"))
    page.get_by_text("About this reply").click()
    press(page, "Read aloud")
    wait(page, lambda: page.evaluate("sounds.length"))
    assert page.evaluate("sounds") == [["playback", False]]
    press(page, "Dictate")
    expect(page.locator("#speech-bar b")).to_have_text("Listening")
    assert page.evaluate("order") == ["lock", "microphone"]
    page.get_by_role("log").click()
    assert page.evaluate("order") == ["lock", "microphone", "lock"]


@pytest.mark.parametrize("screen", ["phone", "desktop"])
def test_a_silent_recording_can_be_heard_again_or_deleted_from_the_list(
    mentat, visit, snap, screen
):
    hears(mentat)
    for audio in (b"one", b"two"):
        dictate(mentat, audio)
    page = visit(mentat, "/dictations", screen)
    snap(page, "silent")
    page.get_by_role("link", name="Transcribe again").first.click()
    told = hears(mentat, IDEA)
    page.locator("#again").get_by_label("The language").select_option("German")
    press(page, "Transcribe it again")
    expect(page.locator(".spoken")).to_have_text(IDEA)
    snap(page, "heard-again")
    assert told[0].language == "de"
    page.goto("/dictations")
    page.get_by_role("link", name="Delete for good").last.click()
    page.get_by_role("button", name="Delete").click()
    wait(page, lambda: len(list(mentat.services.data.glob("audio/[!.]*"))) == 1)
