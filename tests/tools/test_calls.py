"""From a request to a finished job, on a whole mentat."""

import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests import command, harness
from tests.harness import until
from tests.scripted import scripted
from tests.tools.bench import Bench


def test_a_call_runs_once_and_only_after_approval(bench, recorder):
    proposal = bench.ask("Record it: the ferry sinks")
    call = bench.call(proposal)
    assert call["shown"]["Runs"].endswith("calls 'the ferry sinks'")
    assert (call["job"], recorder.calls) == (None, [])

    for _ in range(2):
        assert bench.api.post(f"{proposal}/approve")["state"] == "approved"
    assert bench.run(proposal)["result"]["output"] == "said the ferry sinks"
    assert recorder.calls == [["the ferry sinks"]]
    assert "cannot take back" in bench.refusal(f"{proposal}/undo")


def test_a_rejected_call_cannot_be_run(bench, recorder):
    proposal = bench.ask("Record it: no")
    bench.api.post(f"{proposal}/reject")
    assert "already rejected" in bench.refusal(f"{proposal}/run", again=True)
    assert (bench.call(proposal)["job"], recorder.calls) == (None, [])


def test_an_edit_waits_to_be_seen_and_voids_what_another_tab_shows(bench, recorder):
    proposal = bench.ask("Record it: first")
    seen = bench.call(proposal)["fingerprint"]
    assert bench.api.patch(f"{proposal}/call", values={"message": "second"})["state"] == "pending"
    assert "changed somewhere else" in bench.refusal(f"{proposal}/run", fingerprint=seen)
    assert "no wording to edit" in bench.refusal(f"{proposal}/approve", text="third")
    bench.run(proposal, fingerprint=bench.call(proposal)["fingerprint"])
    assert recorder.calls == [["second"]]
    late = bench.client.patch(f"/api{proposal}/call", json={"values": {"message": "third"}})
    assert late.status_code == 409


def test_a_tool_that_has_changed_since_it_was_shown_is_not_run(bench, recorder):
    unnoticed, noticed = bench.ask("Record it: one"), bench.ask("Record it: two")
    changed = recorder.declaration.replace('"{message}"', '"--all", "{message}"')
    (bench.data / "tools.toml").write_text(changed)
    assert "has changed since" in bench.run(unnoticed)["error"]
    assert "has changed since" in bench.refusal(f"{noticed}/approve")
    bench.declare("")
    assert "No tool called" in bench.refusal(f"{noticed}/approve")
    assert recorder.calls == []


def test_the_same_call_runs_twice_in_a_session_only_when_the_writer_asks(bench, recorder):
    bench.run(bench.ask("Record it: same"))
    twin = bench.ask("record:   same")
    assert bench.call(twin)["ran_before"]
    for route in ("approve", "run"):
        assert "already run in this session" in bench.refusal(f"{twin}/{route}")
    assert len(recorder.calls) == 1

    bench.run(twin, again=True)
    bench.run(twin, again=True)
    bench.session = bench.api.session(bench.project)
    bench.run(bench.ask("Record it: same"))
    assert len(recorder.calls) == 4


def test_three_failures_in_a_row_turn_a_tool_off_until_the_writer_turns_it_on(bench, recorder):
    def standing():
        [tool] = (tool for tool in bench.api.get("/tools") if tool["name"] == "record")
        return tool["on"], tool["failures"]

    proposal, waiting = bench.ask("Record it: try"), bench.ask("Record it: later")
    for fails in (True, True, False, True, True):
        recorder.fail.touch() if fails else recorder.fail.unlink()
        assert bench.run(proposal, again=True)["state"] == ("failed" if fails else "done")
    assert standing() == (True, 2)
    bench.run(proposal, again=True)
    assert standing() == (False, 3)

    recorder.fail.unlink()
    bench.declare("")
    bench.declare(recorder.declaration)
    assert "failed 3 times in a row" in bench.refusal(f"{waiting}/approve")
    assert "failed 3 times in a row" in bench.refusal(f"{proposal}/run", again=True)
    assert "failed 3 times in a row" in bench.trouble_with("Record it: more")
    assert len(recorder.calls) == 6

    bench.api.patch("/tools/record", on=True)
    assert bench.run(waiting)["state"] == "done"
    assert standing() == (True, 0)


def test_a_waiting_call_can_be_taken_back_and_a_running_one_stopped(bench, recorder):
    recorder.hold.touch()
    first, second = bench.ask("Record it: first"), bench.ask("Record it: second")
    running, queued = bench.api.post(f"{first}/run"), bench.api.post(f"{second}/run")
    until(lambda: recorder.calls)
    assert bench.api.post(f"{first}/run", again=True)["id"] == running["id"]
    bench.api.post(f"{second}/undo")
    bench.api.post(f"/jobs/{running['id']}/cancel")

    assert bench.api.ended(queued)["state"] != "done"
    for job in (queued, running):
        bench.refusal(f"/jobs/{job['id']}/retry")
    assert recorder.calls == [["first"]]
    assert [tool["failures"] for tool in bench.api.get("/tools")] == [0, 0]


@pytest.mark.real
def test_killing_mentat_mid_call_never_runs_it_again(tmp_path, recorder):
    data = tmp_path / "data"
    with harness.opened(data, scripted()) as mentat:
        bench = Bench(mentat, data)
        bench.declare(recorder.declaration)
        first, second, third = (bench.ask(f"Record it: {n}") for n in ("one", "two", "three"))
    (data / "settings.json").unlink()

    recorder.hold.touch()
    try:
        with command.serve(data, MENTAT_MODELS=str(tmp_path / "none")) as served:
            jobs = [served.api.post(f"{proposal}/run") for proposal in (first, second)]
            until(lambda: recorder.calls)
            served.process.kill()
    finally:
        recorder.hold.unlink()

    with harness.opened(data) as mentat:
        mentat.result(f"{third}/run")
        errors = [mentat.ended(job)["error"] for job in jobs]
    assert all("may or may not have taken effect" in error for error in errors)
    assert recorder.calls == [["one"], ["three"]]


def test_a_backup_made_while_a_call_waited_does_not_run_it_again(bench, recorder, tmp_path):
    recorder.hold.touch()
    first, second, third = (bench.ask(f"Record it: {n}") for n in ("one", "two", "three"))
    jobs = [bench.api.post(f"{proposal}/run") for proposal in (first, second)]
    restored = tmp_path / "restored"
    restored.mkdir()
    shutil.copy(bench.data / "tools.toml", restored)
    with closing(sqlite3.connect(bench.data / "mentat.sqlite3")) as source:
        source.execute("VACUUM INTO ?", [str(restored / "mentat.sqlite3")])
    recorder.hold.unlink()
    bench.api.ended(jobs[1])

    with harness.opened(restored) as mentat:
        mentat.result(f"{third}/run")
    assert recorder.calls == [["one"], ["two"], ["three"]]


def test_the_example_commits_the_project_to_git(bench, tmp_path, monkeypatch):
    def git(*arguments):
        repository = tmp_path / "home/mentat-history/The Ferry House.git"
        argv = ["git", "--git-dir", repository, *arguments]
        return subprocess.run(argv, capture_output=True, text=True, check=True).stdout

    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    assert bench.client.post("/tools/example").status_code == 409
    (bench.data / "tools.toml").unlink()
    assert bench.client.post("/tools/example").is_success
    scene = bench.api.post(f"{bench.project}/prose", title="Landing", text="The rope was wet.")
    note = bench.api.post(f"{bench.project}/notes", text="Mara rows.")

    assert bench.run(bench.ask("commit: --amend $(id); first"))["error"] is None
    assert git("show", "HEAD:manuscript/01 Landing.md").endswith("The rope was wet.\n")
    bench.api.models.writer.answers = ("web", "B")  # A tool, and the second of them.
    assert bench.run(bench.ask("Please commit the project to git."))["error"] is None
    unchanged = bench.ask("Back up to git")
    assert bench.call(unchanged)["ran_before"]

    bench.api.patch(f"/prose/{scene['id']}", text="The rope was dry.", revision=scene["revision"])
    bench.client.post(f"/notes/{note['id']}/trash")
    assert bench.run(unchanged)["error"] is None
    assert git("log", "--format=%s").splitlines() == [
        *["Save the work so far"] * 2,
        "--amend $(id); first",
    ]
    assert git("show", "--name-status", "--format=").split("\n")[:2] == [
        "M\tmanuscript/01 Landing.md",
        "D\tnotes/01 Mara rows.md",
    ]


def test_a_tool_can_take_the_manuscript_as_one_file(bench):
    bench.api.post(f"{bench.project}/prose", title="Landing", text="The rope was wet.")
    bench.declare(
        '[show]\ntitle = "Show"\nabout = "Prints."\nexport = "md"\nrun = [["cat", "{project}.md"]]'
    )
    assert bench.run(bench.ask("Show"))["result"]["output"].endswith("The rope was wet.")


def test_faults_in_the_file_are_shown_and_spare_the_other_tools(bench, recorder):
    taken = recorder.declaration.replace("[record]", "[search]")
    read = bench.declare(f"{recorder.declaration}{taken}[broken]\ntitle = '<b>'")
    assert [tool["name"] for tool in read["tools"]] == ["search", "record"]
    assert [fault.partition(":")[0] for fault in read["faults"]] == ["broken.about", "search"]
    assert "broken.about: Field required." in bench.client.get("/tools").text


def test_the_review_page_shows_calls_as_text_in_every_state(bench):
    _, rejected, done = (bench.ask(f"Record it: <i>{n}") for n in ("one", "two", "three"))
    bench.api.post(f"{rejected}/reject")
    bench.run(done)
    page = bench.client.get("/review").text
    assert all(words in page for words in ("&lt;i&gt;one", "Rejected", "said &lt;i&gt;three"))
    assert "<i>" not in page and 'data-key="a"' not in page
    bench.declare("")
    assert "No tool called" in bench.client.get("/review").text


def test_a_turn_that_names_a_tool_gets_an_offer_or_as_a_request_a_proposal(open_bench, recorder):
    models = scripted("Why must the ferry sink?")
    bench, turn = open_bench(models), "Record it: the ferry sinks"
    assert bench.api.result(f"{bench.session}/interrogate", text=turn)["proposals"] == []
    assert "Record it…" in bench.client.get(bench.session).text

    models.writer.answers = ("command", "rule")
    [proposal] = bench.api.result(f"{bench.session}/interrogate", text=turn)["proposals"]
    assert bench.call(f"/proposals/{proposal['id']}")["values"] == {"message": "the ferry sinks"}
    assert "Record it…" not in bench.client.get(bench.session).text
    assert recorder.calls == []


def test_the_full_stop_after_a_number_ends_the_sentence(bench):
    bench.declare(
        '[print]\ntitle = "Print it"\nabout = "Prints."\nrun = [["echo", "{copies}"]]\n'
        'fields.copies.type = "integer"'
    )
    assert bench.call(bench.ask("Print it, copies: 2."))["values"] == {"copies": 2}
