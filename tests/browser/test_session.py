"""A session in a browser, over a bad connection and with an input method."""

from playwright.sync_api import expect

from tests.browser.editor_helpers import expect_toast
from tests.harness import until
from tests.jobs.stalling import FIRST, IDEA, SECOND, stalling
from tests.proposals.waiting import submit
from tests.scripted import scripted


def send(page, text):
    page.locator("#composer textarea").fill(text)
    page.keyboard.press("Enter")


def test_a_reply_arrives_whole_and_once_after_a_dropped_connection_and_a_reload(open_mentat, visit):
    mentat = open_mentat(stalling())
    page = visit(mentat, mentat.session(mentat.project()))
    mentat.models.writer.start.set()
    send(page, IDEA)
    expect(page.locator(".reply")).to_have_text(f"mentat: {FIRST}")
    page.context.set_offline(True)
    mentat.models.writer.finish.set()
    until(lambda: not mentat.services.runner.running)
    page.context.set_offline(False)
    page.reload()
    expect(page.locator(".turn")).to_have_text([f"You: {IDEA}", f"mentat: {FIRST} {SECOND}"])


def test_a_late_reply_arrives_through_a_proxy_that_buffers_and_cuts_idle_requests(
    open_mentat, visit
):
    mentat, cuts = open_mentat(stalling()), []
    page = visit(mentat, mentat.session(mentat.project()))

    def proxy(route):
        try:
            route.fulfill(response=route.fetch(timeout=500))
        except Exception:
            cuts.append(route.request.url)
            route.fulfill(status=524, body="<h1>A timeout occurred</h1>")

    page.route("**/*after=*", proxy)
    send(page, IDEA)
    until(lambda: page.wait_for_timeout(50) or len(cuts) >= 2)
    mentat.models.writer.start.set()
    mentat.models.writer.finish.set()
    expect(page.locator(".reply")).to_have_text(f"mentat: {FIRST} {SECOND}")
    expect(page.locator("body")).not_to_contain_text("timeout")
    page.unroute_all(behavior="ignoreErrors")


def test_typing_goes_on_while_a_reply_streams_and_stop_stops_it(open_mentat, visit):
    mentat = open_mentat(stalling())
    page = visit(mentat, mentat.session(mentat.project()))
    box = page.locator("#composer textarea")
    send(page, IDEA)
    expect(box).to_have_value("")
    page.keyboard.type("And another")
    mentat.models.writer.start.set()
    expect(page.locator(".reply")).to_be_visible()
    page.keyboard.type(" thing")
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#transcript")).to_contain_text("Stopped.")
    expect(box).to_have_value("And another thing")


def test_enter_while_composing_chinese_sends_nothing(open_mentat, visit):
    mentat = open_mentat(scripted(FIRST))
    session = mentat.session(mentat.project())
    page = visit(mentat, session)
    expect(page.locator("#composer textarea")).to_be_focused()
    posts = []
    page.on("request", lambda request: request.url.endswith("/say") and posts.append(request))
    keyboard = page.context.new_cdp_session(page)
    keyboard.send(
        "Input.imeSetComposition", {"text": "nihao", "selectionStart": 5, "selectionEnd": 5}
    )
    enter = {"type": "rawKeyDown", "key": "Enter"}
    keyboard.send("Input.dispatchKeyEvent", enter | {"windowsVirtualKeyCode": 13})
    keyboard.send("Input.insertText", {"text": "你好"})
    # Safari sends the Enter that ends a composition after it has ended.
    keyboard.send("Input.dispatchKeyEvent", enter | {"windowsVirtualKeyCode": 229})
    page.keyboard.type("!")
    page.keyboard.press("Enter")
    expect(page.locator(".turn.words")).to_have_text(["You: 你好!"])
    assert len(posts) == 1


def test_an_idea_whose_reply_is_lost_stays_in_the_box_and_is_stored_once(mentat, visit):
    page = visit(mentat)
    box = page.get_by_role("textbox", name="Throw an idea")

    def lose_the_reply(route):
        route.fetch(headers=route.request.all_headers() | {"sec-fetch-site": "same-origin"})
        route.abort()

    page.route("**/throw", lose_the_reply, times=1)
    box.fill(IDEA)
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("cannot be reached")
    assert len(mentat.get("/inbox")) == 1
    page.keyboard.press("Enter")
    expect(box).to_have_value("")
    assert len(mentat.get("/inbox")) == 1


def test_unsent_words_survive_a_reload(mentat, visit):
    page = visit(mentat)
    expect(page.get_by_role("textbox", name="Throw an idea")).to_be_focused()
    page.keyboard.type("Half a thought")
    page.reload()
    expect(page.get_by_role("textbox", name="Throw an idea")).to_have_value("Half a thought")


def test_an_edit_made_against_an_old_revision_is_kept_and_overwrites_nothing(mentat, visit):
    url = f"/notes/{mentat.post(f'{mentat.project()}/notes', text='First')['id']}"
    page = visit(mentat, url)
    box, save = page.get_by_label("The note"), page.get_by_role("button", name="Save changes")
    for text in ("Second", "Third"):
        box.fill(text)
        save.click()
        expect(page.locator("details", has_text="Earlier")).to_contain_text(
            "First" if text == "Second" else "Second"
        )
    box.fill("Mine")
    mentat.patch(url, text="Theirs", revision=3)
    page.get_by_role("button", name="Question it").click()
    expect(page.locator("#toast")).to_contain_text("changed somewhere else")
    expect(page.locator("[data-changed]")).to_contain_text("Theirs")
    expect(page.locator("[data-changed]")).to_be_visible()
    expect(box).to_have_value("Mine")
    page.get_by_role("button", name="Pin").click()
    expect(page.get_by_role("button", name="Unpin")).to_be_visible()
    expect(box).to_have_value("Mine")
    assert (mentat.get(url)["text"], mentat.get(url)["state"]) == ("Theirs", "raw")
    with expect_toast(page, "Saved."):
        save.click()
    assert mentat.get(url)["text"] == "Mine"


def test_an_edit_is_saved_before_the_note_is_pinned_or_questioned(open_mentat, visit):
    mentat = open_mentat()
    url = f"/notes/{mentat.post(f'{mentat.project()}/notes', text='First')['id']}"
    page = visit(mentat, url)
    page.get_by_label("The note").fill("Second")
    page.get_by_role("button", name="Pin").click()
    expect(page.get_by_role("button", name="Unpin")).to_be_visible()
    assert mentat.get(url)["text"] == "Second"
    page.get_by_label("The note").fill("Third")
    page.get_by_role("button", name="Question it").click()
    expect(page.locator(".turn.words")).to_have_text(["You: Third"])


def test_a_session_that_is_ended_after_a_request_offers_to_distill(mentat, visit):
    session = mentat.session(mentat.project(), IDEA)
    submit(mentat, session, "intent", IDEA)
    page = visit(mentat, session)
    page.get_by_role("button", name="End the session").click()
    expect(page.locator("#offer")).to_contain_text("This session has ended")
    expect(page.get_by_role("button", name="Distill it")).to_be_visible()


def test_the_palette_finds_and_goes_and_an_at_sign_pulls_a_scene_in(open_mentat, visit, snap):
    mentat = open_mentat(scripted(FIRST))
    project = mentat.project()
    mentat.post(f"{project}/prose", title="The crossing", text="One hinge was left.")
    mentat.post(f"{project}/notes", text="The café has a broken hinge.")
    page = visit(mentat, project)
    expect(page.get_by_role("textbox", name="Throw an idea")).to_be_focused()
    page.keyboard.type(f"{IDEA} See @cross")
    expect(page.locator("#mentions")).to_contain_text("The crossing")
    snap(page, "mention")
    page.keyboard.press("Enter")
    page.locator("#throw").get_by_role("button", name="Question it").click()
    expect(page.locator(".reply")).to_be_visible()
    assert "One hinge was left." in mentat.models.writer.prompts[0][-1].text

    page.wait_for_load_state()
    page.keyboard.press("Control+k")
    page.keyboard.type("cafe")
    expect(page.locator("#palette li")).to_have_count(1)
    expect(page.locator("#palette .htmx-request")).to_have_count(0)
    snap(page, "palette")
    page.keyboard.press("Enter")
    expect(page.get_by_label("The note")).to_have_value("The café has a broken hinge.")


def test_pages_ask_no_other_host_for_anything(mentat, visit):
    page, hosts = visit(mentat), set()
    page.on("request", lambda request: hosts.add(request.url.split("/")[2]))
    page.get_by_role("button", name="Try the sample project").click()
    for name in (
        "Manuscript",
        "Check",
        "2 of 2 scenes not checked",
        "The crossing",
        "Edit the text",
    ):
        page.get_by_role("link", name=name, exact=True).first.click()
        page.wait_for_load_state()
    assert hosts == {page.url.split("/")[2]}


def test_an_unsaved_edit_does_not_hide_a_change_made_since(mentat, visit, snap):
    note = f"/notes/{mentat.post('/inbox', text=IDEA)['id']}"
    page = visit(mentat, note, screen="phone")
    page.get_by_label("The note").fill("Half an edit")
    page.reload()
    expect(page.locator("[data-changed]")).to_be_hidden()
    mentat.patch(note, text="Changed on the phone.", revision=1)
    page.reload()
    expect(page.get_by_label("The note")).to_have_value("Half an edit")
    expect(page.locator("[data-changed]")).to_be_visible()
    expect(page.locator("[data-changed]")).to_contain_text("Changed on the phone.")
    snap(page, "changed-since")
    page.get_by_role("button", name="Save changes").click()
    expect(page.locator("[data-changed]")).to_be_hidden()
    assert mentat.get(note)["text"] == "Half an edit"
