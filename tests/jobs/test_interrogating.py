from datetime import timedelta

from app.store import tables
from tests.jobs.stalling import FIRST, IDEA, SECOND
from tests.scripted import SUPPORTS, UNRELATED, ScriptedJudge, scripted


def last_prompt(mentat):
    return "".join(f"<{m.role}>{m.text}" for m in mentat.models.writer.prompts[-1])


def test_the_prompt_only_grows_though_the_clock_moves_and_canon_changes(open_mentat, monkeypatch):
    mentat = open_mentat(scripted(FIRST, SECOND))
    project = mentat.project()
    note = mentat.post(f"{project}/notes", text="The letters are from Ilan.")
    session = mentat.session(project)
    mentat.result(f"{session}/interrogate", text=IDEA)
    first = last_prompt(mentat)

    class Tomorrow(tables.datetime):
        @classmethod
        def now(cls, zone=None):
            return super().now(zone) + timedelta(days=1)

    monkeypatch.setattr(tables, "datetime", Tomorrow)
    mentat.services.prefetcher.close()
    mentat.patch(f"/notes/{note['id']}", text="The letters are from the priest.", revision=1)
    mentat.result(f"{session}/interrogate", text="Nobody comes to the funeral.")
    assert last_prompt(mentat).startswith(f"{first}<assistant>{FIRST}<user>")
    assert "from the priest" in last_prompt(mentat)


def test_only_canon_outlives_a_session(open_mentat):
    mentat = open_mentat(scripted(FIRST))
    project = mentat.project()
    mentat.session(project, "Perhaps a zeppelin.")
    trashed = mentat.post(f"{project}/notes", text="A submarine.")
    mentat.post(f"{project}/intents", text="Mara cannot swim.")
    mentat.result(f"{mentat.session(project)}/interrogate", text=IDEA)
    mentat.client.delete(f"/api/notes/{trashed['id']}")
    mentat.result(f"{mentat.session(project)}/interrogate", text=IDEA)
    assert "Mara cannot swim." in last_prompt(mentat)
    assert "zeppelin" not in last_prompt(mentat)
    assert "submarine" not in last_prompt(mentat)


def test_3000_tokens_of_notes_work_in_a_2048_token_window_and_the_page_says_what_was_left_out(
    open_mentat,
):
    mentat = open_mentat(scripted(FIRST, window=2048))
    project = mentat.project()
    mentat.post(f"{project}/notes", text="The funeral is on a Sunday. " + "It rains. " * 20)
    for number in range(60):
        mentat.post(f"{project}/notes", text=f"Filler {number}. " + "The river rises. " * 11)
    session = mentat.session(project)
    job = mentat.ended(mentat.post(f"{session}/interrogate", text=IDEA))
    assert job["result"]["text"] == FIRST
    assert last_prompt(mentat).index("on a Sunday") > last_prompt(mentat).index(IDEA)
    assert f"{len(job['result']['left_out'])} notes left out" in mentat.client.get(session).text
    assert "Filler 0." in mentat.client.get(f"/jobs/{job['id']}/sight").text
    assert "Filler 0." not in last_prompt(mentat)


def test_a_mention_pulls_in_a_scene_and_a_note_as_they_are_now(open_mentat):
    mentat = open_mentat(scripted(FIRST))
    project = mentat.project()
    mentat.post(f"{project}/prose", title="Ash", text="One hinge was left.")
    mentat.post(f"{project}/prose", title="Flood", text="The cable parted.")
    mentat.result(f"{mentat.session(project)}/interrogate", text=f"{IDEA} See @[Ash].")
    assert "One hinge was left." in last_prompt(mentat)
    assert "- Flood" in last_prompt(mentat)
    assert "The cable parted." not in last_prompt(mentat)


def test_the_exact_context_and_the_gates_refusals_are_kept_for_each_reply(open_mentat):
    mentat = open_mentat(scripted("Great question, why delve into the letters?", FIRST))
    session = mentat.session(mentat.project())
    job = mentat.ended(mentat.post(f"{session}/interrogate", text=IDEA))
    page = mentat.client.get(f"/jobs/{job['id']}/sight").text
    assert job["result"]["rejections"]
    assert page.count("The language model, call") == 2
    assert "held back" in page
    assert "You are mentat" in page
    assert "of 32,768 tokens" in page
    assert "delve into the letters" not in page


def test_a_line_of_the_book_that_the_judge_held_back_is_on_no_page(open_mentat):
    line = "Would the smoke ever lift from the grey water?"
    judge = ScriptedJudge(lambda passage, claim: SUPPORTS if passage == line else UNRELATED)
    mentat = open_mentat(scripted(line, FIRST, judge=judge))
    job = mentat.ended(mentat.post(f"{mentat.session(mentat.project())}/interrogate", text=IDEA))
    page = mentat.client.get(f"/jobs/{job['id']}/sight").text
    assert ("it read as a line of the manuscript" in page, "grey water" in page) == (True, False)


def test_hardening_questions_the_note_and_parking_ends_it(open_mentat):
    mentat = open_mentat(scripted(FIRST))
    note = mentat.post(f"{mentat.project()}/notes", text=IDEA)
    session = mentat.post(f"/notes/{note['id']}/harden")
    assert mentat.get(f"/notes/{note['id']}")["state"] == "hardening"
    assert mentat.get(f"/sessions/{session['id']}/turns")[0]["text"] == IDEA
    mentat.client.post(f"/sessions/{session['id']}/park")
    assert mentat.get(f"/notes/{note['id']}")["state"] == "not yet"
    assert "Distill it" in mentat.client.get(f"/sessions/{session['id']}").text
