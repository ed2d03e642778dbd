"""Chromium, with a recording for its microphone, on the real speech models."""

import re

import pytest
from playwright.sync_api import expect

from tests import harness
from tests.browser.conftest import QUIET
from tests.browser.editor_helpers import add, press, sheet, wait
from tests.prepare import system_browser
from tests.scripted import reading, scripted
from tests.speech.helpers import hears, opened_with_speech
from tests.speech.sounds import encoded, silence, spoken

pytestmark = pytest.mark.real

IDEA = "The mother should never learn who started the fire."
DECISION = "I have decided that the mother never leaves the island."
API = "**/api/**"

# Notes the page's microphones and sounds, and whether the two were ever on together.
SPY = """
window.tracks = []; window.sounds = 0; window.overlaps = 0; window.locks = 0;
let playing = 0;
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = async (wanted) => {
  overlaps += playing;
  const stream = await open(wanted);
  tracks.push(...stream.getTracks());
  return stream;
};
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function () {
  sounds++, playing++;
  overlaps += tracks.some((track) => track.readyState === "live");
  this.addEventListener("ended", () => playing--);
  start.call(this);
};
const lock = navigator.wakeLock.request.bind(navigator.wakeLock);
navigator.wakeLock.request = (kind) => (locks++, lock(kind));
"""


@pytest.fixture(scope="module")
def microphone(tmp_path_factory):
    """Call it with what the microphone is to hear when it is next opened."""
    path = tmp_path_factory.mktemp("microphone") / "sound.wav"

    def microphone(text):
        path.write_bytes(encoded(silence(0.7), spoken(text) if text else silence(1)))

    microphone.path = path
    return microphone


@pytest.fixture(scope="module")
def browser(browser, microphone):
    flags = [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={microphone.path}%noloop",
    ]
    launched = browser.browser_type.launch(executable_path=system_browser(), args=QUIET + flags)
    yield launched
    launched.close()


@pytest.fixture(scope="module")
def real(tmp_path_factory, judge):
    """The speech models and the judge are real, and the language model is scripted."""
    models = scripted(
        *("What would knowing cost her?", "What keeps her on the island?"),
        lines={"Intent": "The mother never leaves the island.", "Title": "The mother stays"},
        pick=reading({"Next: Another thing": ("new",)}),
        judge=judge,
    )
    with opened_with_speech(tmp_path_factory.mktemp("speech"), models) as mentat:
        yield mentat


@pytest.fixture
def mentat(open_mentat, microphone):
    """Its dictation model is scripted, for what does not depend on the words."""
    mentat = open_mentat()
    hears(mentat, IDEA)
    microphone(IDEA)
    return mentat


def spied(page):
    page.add_init_script(SPY)
    page.reload()
    return page


def record(page, seconds):
    press(page, "Speak")
    expect(page.get_by_role("timer")).to_have_text(re.compile(rf"0:(0[{seconds}-9]|[1-5]\d)"))


def waiting(page):
    return page.locator("#waiting li")


def inbox(mentat):
    return [note["text"] for note in mentat.get("/inbox")]


def arrived(page, mentat, count=1):
    wait(page, lambda: len(inbox(mentat)) >= count)
    expect(page.locator("#waiting")).to_be_hidden()
    return inbox(mentat)


def test_offline_capture_arrives_once_when_home_wakes(real, new_page, microphone, snap):
    microphone(IDEA)
    page = new_page("phone")
    with real.serving() as address:
        page.goto(f"{address}/sign-in?code={real.access.invite()}")
        page.goto(f"{address}/throw")
        page.evaluate("navigator.serviceWorker.ready.then(() => true)")
        devtools = page.context.new_cdp_session(page)
        assert devtools.send("Page.getAppManifest")["errors"] == []
    spied(page)  # With no server at all.
    snap(page, "capture")
    record(page, 6)
    snap(page, "capture-recording")
    assert page.evaluate("locks") == 1
    press(page, "Stop")
    page.get_by_role("textbox").fill("Typed in a tunnel")
    press(page, "Throw")
    expect(waiting(page)).to_have_count(2)
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("Kept on this device")
    expect(waiting(page)).to_have_count(2)
    snap(page, "capture-waiting")

    with real.serving(int(address.rpartition(":")[2])):
        other = page.context.new_page()
        other.goto(page.url)
        page.reload()
        spoken_note, typed = sorted(arrived(page, real, 2))
        assert ("who started the fire" in spoken_note, typed) == (True, "Typed in a tunnel")
        other.close()
        spied(page).goto(address)
        page.get_by_role("link", name="who started the fire").click()
        page.wait_for_url("**/notes/*")
        page.locator("[data-plays]").first.click()
        wait(page, lambda: page.evaluate("sounds"))
        snap(page, "dictated-note")


def test_two_turns_hands_free_and_then_a_spoken_approval(real, visit, microphone, snap):
    project = real.project()
    session = real.session(project)
    page = spied(visit(real, session, "phone", color_scheme="dark"))
    lines, steps = [IDEA, DECISION, "Distill the session.", "I approve it.", "Stop listening."], []

    def answered(route):
        if route.request.post_data_json["text"] is not None and lines:
            microphone(lines.pop(0))
        steps.append((reply := route.fetch()).json())
        route.fulfill(response=reply)

    page.route("**/talk", answered)
    page.evaluate("localStorage.setItem('mentat:speech', JSON.stringify({pace: '1.6'}))")
    microphone(lines.pop(0))
    press(page, "Hands-free")
    expect(page.locator("#hands-free .words")).to_contain_text("fire", timeout=120_000)
    snap(page, "hands-free")
    expect(page.locator("#hands-free")).to_be_hidden(timeout=400_000)

    turns = real.get(f"{session}/turns")
    assert [turn["role"] for turn in turns] == ["writer", "reader"] * 2, steps
    assert "fire" in turns[0]["text"] and "island" in turns[2]["text"]
    [kept] = real.get(f"{project}/intents") + real.get(f"{project}/notes")
    assert any(step["say"].startswith(f"Approved: {kept['text']}") for step in steps)
    assert page.evaluate("[overlaps, tracks.length, sounds > 6]") == [0, 5, True]
    assert page.evaluate("tracks.every((track) => track.readyState === 'ended')")
    expect(page.get_by_role("log")).to_contain_text(turns[3]["text"])
    snap(page, "session-after-talk")


def test_a_tap_interrupts_and_another_tab_reading_aloud_closes_the_microphone(
    real, visit, microphone
):
    microphone(None)
    session = real.session(real.project(), "A thought.", "Approve.")
    page = spied(visit(real, session))
    page.route("**/api/speech", lambda route: None)  # mentat would never stop speaking.
    press(page, "Hands-free")
    page.locator("#hands-free .tap").click()
    expect(page.locator("#hands-free")).to_have_attribute("data-state", "listening")
    other = page.context.new_page()
    other.goto(session)
    other.get_by_text("About this reply").first.click()
    press(other, "Read aloud")
    expect(page.locator("#hands-free")).to_be_hidden()
    assert page.evaluate("tracks.map((track) => track.readyState)") == ["ended"]
    assert len(real.get(f"{session}/turns")) == 2


def test_a_scene_is_read_aloud_at_the_chosen_pace(real, visit, snap):
    scene = add(real, real.project(), "One", "[[Mara]] **ran**. " + "She did not stop. " * 50)
    page = spied(visit(real, scene, "phone"))
    asked = []
    page.on("request", lambda one: one.url.endswith("/speech") and asked.append(one.post_data_json))
    expect(sheet(page)).to_contain_text("ran")
    page.get_by_text("More", exact=True).click()
    press(page, "Read aloud")
    wait(page, lambda: page.evaluate("sounds"))
    snap(page, "reading-aloud")
    press(page, "Settings")
    page.get_by_label("Pace").select_option("Fast")
    snap(page, "speech-choices")
    press(page, "Done")
    wait(page, lambda: asked[-1]["pace"] == "1.6")
    press(page, "Stop")
    expect(page.locator("#speech-bar")).to_be_hidden()
    assert asked[0] == {"text": "Mara ran.", "voice": None, "pace": "1"}


def test_a_401_keeps_the_audio_until_the_writer_signs_in(mentat, visit, snap):
    page = visit(mentat, "/throw", "phone", color_scheme="dark")
    page.context.clear_cookies()
    record(page, 1)
    press(page, "Stop")
    expect(page.get_by_role("link", name="Sign in")).to_be_visible()
    expect(waiting(page)).to_have_count(1)
    snap(page, "capture-signed-out")
    page.goto(f"/sign-in?code={mentat.access.invite()}")
    assert arrived(page, mentat) == [IDEA]


def test_a_failed_upload_and_a_reload_keep_the_audio_and_make_one_note(mentat, visit):
    page = visit(mentat, "/throw", "phone", service_workers="block")
    record(page, 1)
    wait(page, lambda: any((mentat.services.data / "audio").iterdir()))
    page.route(API, lambda route: route.abort())
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"0:(0[4-9]|[1-5]\d)"))
    [file] = (mentat.services.data / "audio").iterdir()
    before = file.read_bytes()
    page.reload()
    expect(waiting(page)).to_have_count(1)

    page.unroute(API)
    page.route("**/finish", lambda route: route.fetch() and route.abort(), times=1)
    page.reload()
    wait(page, lambda: inbox(mentat))
    expect(page.get_by_role("status")).to_contain_text("Kept on this device")
    page.reload()
    assert arrived(page, mentat) == [IDEA]
    assert file.read_bytes().startswith(before) and file.stat().st_size > len(before)


def test_losing_the_microphone_keeps_what_was_said(mentat, visit):
    page = spied(visit(mentat, "/throw", "phone"))
    record(page, 1)
    page.evaluate("tracks[0].stop()")
    expect(page.get_by_role("alert")).to_contain_text("interrupted")
    assert arrived(page, mentat) == [IDEA]


def test_a_full_device_still_delivers(mentat, visit):
    page = visit(mentat, "/throw", "phone")
    page.evaluate("() => { IDBObjectStore.prototype.put = () => { throw new Error('Full') } }")
    record(page, 1)
    press(page, "Stop")
    assert arrived(page, mentat) == [IDEA]


def test_plain_http_explains_that_it_needs_https_and_how(mentat, new_page, snap):
    page = new_page("phone")
    with mentat.serving() as address:

        def as_a_proxy_would(route):
            url = route.request.url.replace("http://plain.test", address)
            route.fulfill(response=route.fetch(url=url))

        page.route("http://plain.test/**", as_a_proxy_would)
        page.goto("http://plain.test/static/capture/throw.html")
        expect(page.get_by_role("alert")).to_contain_text(re.compile("needs HTTPS.*docs/remote.md"))
        expect(page.get_by_role("button", name="Speak")).to_be_disabled()
        snap(page, "capture-plain-http")
        page.unroute_all(behavior="wait")


@pytest.mark.parametrize("place", ["session", "editor"])
def test_the_microphone_types_at_the_caret_and_makes_no_note(mentat, visit, place, snap):
    project = mentat.project()
    path = mentat.session(project) if place == "session" else add(mentat, project, "One")
    page = visit(mentat, path)
    box = page.locator("#composer textarea") if place == "session" else sheet(page)
    box.fill("Well.")
    press(page, "Dictate")
    wait(page, lambda: any((mentat.services.data / "audio").iterdir()))
    snap(page, f"dictating-{place}")
    press(page, "Stop")
    if place == "session":
        expect(box).to_have_value(f"Well. {IDEA}")
    else:
        wait(page, lambda: mentat.get(path)["text"] == f"Well. {IDEA}")
    expect(page.locator("#speech-bar")).to_be_hidden()
    assert page.evaluate("import('/static/js/speech/outbox.js').then((box) => box.waiting())") == []
    assert mentat.get(f"{project}/notes") == []


def test_leaving_in_mid_dictation_makes_a_note_of_it(mentat, visit):
    project = mentat.project()
    page = visit(mentat, mentat.session(project))
    press(page, "Dictate")
    wait(
        page, lambda: sum(one.stat().st_size for one in mentat.services.data.glob("audio/*")) > 6000
    )
    page.reload()
    page.goto("/")
    [note] = harness.until(lambda: mentat.get(f"{project}/notes"))
    assert note["text"] == IDEA


def test_a_folder_of_memos_is_transcribed_and_sorted_once(real, visit, tmp_path, snap):
    ramble = f"{DECISION} She has never wanted to see the city at all."
    other = "Another thing, the essay on sleep needs a paragraph about nurses who work at night."
    (tmp_path / "run.m4a").write_bytes(encoded(spoken(ramble), spoken(other), kind="m4a"))
    (tmp_path / "broken.mp3").write_bytes(b"not audio" * 99)
    (tmp_path / "cover.jpg").write_bytes(b"a picture")
    page = visit(real, "/dictations", "phone", color_scheme="dark")
    for _ in range(2):
        with page.expect_response("**/finish"):
            page.get_by_label("Choose a folder").set_input_files(tmp_path)
        expect(page.locator("#memo-status")).to_be_hidden()
    expect(page.get_by_role("alert")).to_contain_text("cover.jpg")
    expect(page.get_by_role("main")).to_contain_text("not audio that mentat can read")
    expect(page.get_by_role("link", name="nurses")).to_have_count(1)
    snap(page, "dictations")
    page.goto("/")
    page.get_by_label("Title of part 2").fill("Night work")
    snap(page, "dictation-sorting")
    page.locator("article", has=page.get_by_label("Title of part 2")).get_by_text("Approve").click()
    wait(
        page,
        lambda: any(
            hit["text"].startswith("Night work") for hit in real.get("/search", q="nurses")
        ),
    )
    assert len(real.get("/search", q="nurses")) == 1
