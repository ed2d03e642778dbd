"""Deciding proposals in a browser."""

from playwright.sync_api import expect

from tests.browser.editor_helpers import press
from tests.proposals.waiting import FIRE, KNOWS, clashing, submit


def card(page, proposal):
    return page.locator(f"#proposal-{proposal.split('/')[2]}")


def queued(mentat, count):
    session = mentat.session(mentat.project())
    quotes = ("One thing was said.",) * 3
    return [submit(mentat, session, "question", f"Why {n}?", evidence=quotes) for n in range(count)]


def states(mentat, proposals):
    return [mentat.get(one)["state"] for one in proposals]


def test_after_a_decision_the_keys_go_on_with_the_next_card_in_view(mentat, visit):
    made = queued(mentat, 5)
    page = visit(mentat, "/review")
    expect(card(page, made[0])).to_be_focused()
    page.keyboard.type("jjr")
    expect(card(page, made[3])).to_be_focused()
    expect(card(page, made[3])).to_be_in_viewport(ratio=0.99)
    page.keyboard.type("a")
    expect(card(page, made[4])).to_be_focused()
    page.keyboard.type("a")
    expect(card(page, made[1])).to_be_focused()
    assert states(mentat, made) == ["pending", "pending", "rejected", "approved", "approved"]


def test_a_key_shows_a_card_that_was_scrolled_away_and_decides_nothing(mentat, visit):
    made = queued(mentat, 6)
    page = visit(mentat, "/review")
    expect(card(page, made[0])).to_be_focused()
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    page.keyboard.type("a")
    expect(card(page, made[0])).to_be_in_viewport()
    page.keyboard.type("r")
    expect(card(page, made[1])).to_be_focused()
    assert states(mentat, made[:2]) == ["rejected", "pending"]


def test_undoing_an_edited_approval_keeps_the_writers_wording(mentat, visit):
    project = mentat.project()
    proposal = submit(mentat, mentat.session(project), "intent", "It ends in chapter three.")
    page = visit(mentat, "/review")
    press(page, "Edit")
    page.get_by_label("Your wording").fill("It ends in chapter seven.")
    press(page, "Approve my wording")
    press(page, "Undo")
    expect(page.locator(".pending .wording.words")).to_have_text("It ends in chapter seven.")
    assert mentat.get(proposal)["text"] == "It ends in chapter seven."
    press(page, "Approve")
    expect(card(page, proposal)).to_contain_text("Approved")
    assert [one["text"] for one in mentat.get(f"{project}/intents")] == [
        "It ends in chapter seven."
    ]


def test_a_conflict_that_arose_since_stops_the_approval_and_offers_both_ways(
    mentat, visit, monkeypatch, snap
):
    clashing(monkeypatch)
    project = mentat.project()
    proposal = submit(mentat, mentat.session(project), "intent", KNOWS)
    page = visit(mentat, "/review", "phone")
    mentat.post(f"{project}/intents", text=FIRE)
    press(page, "Approve")
    expect(page.locator("#toast")).to_contain_text("Not approved yet")
    expect(card(page, proposal).locator(".conflict")).to_contain_text(FIRE)
    snap(page, "new-conflict")
    press(page, "Approve and retire the old")
    expect(card(page, proposal)).to_contain_text("Approved")
    assert [one["text"] for one in mentat.get(f"{project}/intents")] == [KNOWS]


def test_a_stale_proposal_is_renewed_with_one_press(mentat, visit, snap):
    project = mentat.project()
    old = mentat.post(f"{project}/intents", text="Mara never lerns.")["id"]
    proposal = submit(mentat, mentat.session(project), "intent", KNOWS, supersedes_id=old)
    page = visit(mentat, "/review")
    mentat.patch(f"/intents/{old}", text=FIRE, revision=1)
    press(page, "Approve")
    expect(card(page, proposal)).to_contain_text("has changed since")
    snap(page, "stale")
    press(page, "Renew it")
    press(page, "Approve")
    expect(card(page, proposal)).to_contain_text("Approved")
    assert [one["text"] for one in mentat.get(f"{project}/intents")] == [KNOWS]
