"""From a request to a finished job, on a whole mentat."""

import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests import command, harness
from tests.harness import until
from tests.scripted import scripted
from tests.tools.tool_session import ToolSession


def test_a_call_runs_once_and_only_after_approval(tool_session, recorder):
    proposal = tool_session.ask("Record it: the ferry sinks")
    call = tool_session.call(proposal)
    assert call["shown"]["Runs"].endswith("calls 'the ferry sinks'")
    assert (call["job"], recorder.calls) == (None, [])

    for _ in range(2):
        assert tool_session.api.post(f"{proposal}/approve")["state"] == "approved"
    assert tool_session.run(proposal)["result"]["output"] == "said the ferry sinks"
    assert recorder.calls == [["the ferry sinks"]]
    assert "cannot take back" in tool_session.refusal(f"{proposal}/undo")


def test_a_rejected_call_cannot_be_run(tool_session, recorder):
    proposal = tool_session.ask("Record it: no")
    tool_session.api.post(f"{proposal}/reject")
    assert "already rejected" in tool_session.refusal(f"{proposal}/run", again=True)
    assert (tool_session.call(proposal)["job"], recorder.calls) == (None, [])


def test_an_edit_waits_to_be_seen_and_voids_what_another_tab_shows(tool_session, recorder):
    proposal = tool_session.ask("Record it: first")
    seen = tool_session.call(proposal)["fingerprint"]
    assert (
        tool_session.api.patch(f"{proposal}/call", values={"message": "second"})["state"]
        == "pending"
    )
    assert "changed somewhere else" in tool_session.refusal(f"{proposal}/run", fingerprint=seen)
    assert "no wording to edit" in tool_session.refusal(f"{proposal}/approve", text="third")
    tool_session.run(proposal, fingerprint=tool_session.call(proposal)["fingerprint"])
    assert recorder.calls == [["second"]]
    late = tool_session.client.patch(f"/api{proposal}/call", json={"values": {"message": "third"}})
    assert late.status_code == 409


def test_a_tool_that_has_changed_since_it_was_shown_is_not_run(tool_session, recorder):
    unnoticed, noticed = tool_session.ask("Record it: one"), tool_session.ask("Record it: two")
    changed = recorder.declaration.replace('"{message}"', '"--all", "{message}"')
    (tool_session.data / "tools.toml").write_text(changed)
    assert "has changed since" in tool_session.run(unnoticed)["error"]
    assert "has changed since" in tool_session.refusal(f"{noticed}/approve")
    tool_session.declare("")
    assert "No tool called" in tool_session.refusal(f"{noticed}/approve")
    assert recorder.calls == []


def test_the_same_call_runs_twice_in_a_session_only_when_the_writer_asks(tool_session, recorder):
    tool_session.run(tool_session.ask("Record it: same"))
    twin = tool_session.ask("record:   same")
    assert tool_session.call(twin)["ran_before"]
    for route in ("approve", "run"):
        assert "already run in this session" in tool_session.refusal(f"{twin}/{route}")
    assert len(recorder.calls) == 1

    tool_session.run(twin, again=True)
    tool_session.run(twin, again=True)
    tool_session.session = tool_session.api.session(tool_session.project)
    tool_session.run(tool_session.ask("Record it: same"))
    assert len(recorder.calls) == 4


def test_three_failures_in_a_row_turn_a_tool_off_until_the_writer_turns_it_on(
    tool_session, recorder
):
    def standing():
        [tool] = (tool for tool in tool_session.api.get("/tools") if tool["name"] == "record")
        return tool["on"], tool["failures"]

    proposal, waiting = tool_session.ask("Record it: try"), tool_session.ask("Record it: later")
    for fails in (True, True, False, True, True):
        recorder.fail.touch() if fails else recorder.fail.unlink()
        assert tool_session.run(proposal, again=True)["state"] == ("failed" if fails else "done")
    assert standing() == (True, 2)
    tool_session.run(proposal, again=True)
    assert standing() == (False, 3)

    recorder.fail.unlink()
    tool_session.declare("")
    tool_session.declare(recorder.declaration)
    assert "failed 3 times in a row" in tool_session.refusal(f"{waiting}/approve")
    assert "failed 3 times in a row" in tool_session.refusal(f"{proposal}/run", again=True)
    assert "failed 3 times in a row" in tool_session.trouble_with("Record it: more")
    assert len(recorder.calls) == 6

    tool_session.api.patch("/tools/record", on=True)
    assert tool_session.run(waiting)["state"] == "done"
    assert standing() == (True, 0)


def test_a_waiting_call_can_be_taken_back_and_a_running_one_stopped(tool_session, recorder):
    recorder.hold.touch()
    first, second = tool_session.ask("Record it: first"), tool_session.ask("Record it: second")
    running, queued = tool_session.api.post(f"{first}/run"), tool_session.api.post(f"{second}/run")
    until(lambda: recorder.calls)
    assert tool_session.api.post(f"{first}/run", again=True)["id"] == running["id"]
    tool_session.api.post(f"{second}/undo")
    tool_session.api.post(f"/jobs/{running['id']}/cancel")

    assert tool_session.api.ended(queued)["state"] != "done"
    for job in (queued, running):
        tool_session.refusal(f"/jobs/{job['id']}/retry")
    assert recorder.calls == [["first"]]
    assert [tool["failures"] for tool in tool_session.api.get("/tools")] == [0, 0]


@pytest.mark.real
def test_killing_mentat_mid_call_never_runs_it_again(tmp_path, recorder):
    data = tmp_path / "data"
    with harness.opened(data, scripted()) as mentat:
        tool_session = ToolSession(mentat, data)
        tool_session.declare(recorder.declaration)
        first, second, third = (
            tool_session.ask(f"Record it: {n}") for n in ("one", "two", "three")
        )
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


def test_a_backup_made_while_a_call_waited_does_not_run_it_again(tool_session, recorder, tmp_path):
    recorder.hold.touch()
    first, second, third = (tool_session.ask(f"Record it: {n}") for n in ("one", "two", "three"))
    jobs = [tool_session.api.post(f"{proposal}/run") for proposal in (first, second)]
    restored = tmp_path / "restored"
    restored.mkdir()
    shutil.copy(tool_session.data / "tools.toml", restored)
    with closing(sqlite3.connect(tool_session.data / "mentat.sqlite3")) as source:
        source.execute("VACUUM INTO ?", [str(restored / "mentat.sqlite3")])
    recorder.hold.unlink()
    tool_session.api.ended(jobs[1])

    with harness.opened(restored) as mentat:
        mentat.result(f"{third}/run")
    assert recorder.calls == [["one"], ["two"], ["three"]]


def test_the_example_commits_the_project_to_git(tool_session, tmp_path, monkeypatch):
    def git(*arguments):
        repository = tmp_path / "home/mentat-history/The Ferry House.git"
        argv = ["git", "--git-dir", repository, *arguments]
        return subprocess.run(argv, capture_output=True, text=True, check=True).stdout

    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    assert tool_session.client.post("/tools/example").status_code == 409
    (tool_session.data / "tools.toml").unlink()
    assert tool_session.client.post("/tools/example").is_success
    scene = tool_session.api.post(
        f"{tool_session.project}/prose", title="Landing", text="The rope was wet."
    )
    note = tool_session.api.post(f"{tool_session.project}/notes", text="Mara rows.")

    assert tool_session.run(tool_session.ask("commit: --amend $(id); first"))["error"] is None
    assert git("show", "HEAD:manuscript/01 Landing.md").endswith("The rope was wet.\n")
    tool_session.api.models.writer.answers = ("web", "B")  # A tool, and the second of them.
    assert tool_session.run(tool_session.ask("Please commit the project to git."))["error"] is None
    unchanged = tool_session.ask("Back up to git")
    assert tool_session.call(unchanged)["ran_before"]

    tool_session.api.patch(
        f"/prose/{scene['id']}", text="The rope was dry.", revision=scene["revision"]
    )
    tool_session.client.post(f"/notes/{note['id']}/trash")
    assert tool_session.run(unchanged)["error"] is None
    assert git("log", "--format=%s").splitlines() == [
        *["Save the work so far"] * 2,
        "--amend $(id); first",
    ]
    assert git("show", "--name-status", "--format=").split("\n")[:2] == [
        "M\tmanuscript/01 Landing.md",
        "D\tnotes/01 Mara rows.md",
    ]


def test_a_tool_can_take_the_manuscript_as_one_file(tool_session):
    tool_session.api.post(
        f"{tool_session.project}/prose", title="Landing", text="The rope was wet."
    )
    tool_session.declare(
        '[show]\ntitle = "Show"\nabout = "Prints."\nexport = "md"\nrun = [["cat", "{project}.md"]]'
    )
    assert tool_session.run(tool_session.ask("Show"))["result"]["output"].endswith(
        "The rope was wet."
    )


def test_faults_in_the_file_are_shown_and_spare_the_other_tools(tool_session, recorder):
    taken = recorder.declaration.replace("[record]", "[search]")
    read = tool_session.declare(f"{recorder.declaration}{taken}[broken]\ntitle = '<b>'")
    assert [tool["name"] for tool in read["tools"]] == ["search", "record"]
    assert [fault.partition(":")[0] for fault in read["faults"]] == ["broken.about", "search"]
    assert "broken.about: Field required." in tool_session.client.get("/tools").text


def test_the_review_page_shows_calls_as_text_in_every_state(tool_session):
    _, rejected, done = (tool_session.ask(f"Record it: <i>{n}") for n in ("one", "two", "three"))
    tool_session.api.post(f"{rejected}/reject")
    tool_session.run(done)
    page = tool_session.client.get("/review").text
    assert all(words in page for words in ("&lt;i&gt;one", "Rejected", "said &lt;i&gt;three"))
    assert "<i>" not in page and 'data-key="a"' not in page
    tool_session.declare("")
    assert "No tool called" in tool_session.client.get("/review").text


def test_a_turn_that_names_a_tool_gets_an_offer_or_as_a_request_a_proposal(
    open_tool_session, recorder
):
    models = scripted("Why must the ferry sink?")
    tool_session, turn = open_tool_session(models), "Record it: the ferry sinks"
    assert (
        tool_session.api.result(f"{tool_session.session}/interrogate", text=turn)["proposals"] == []
    )
    assert "Record it…" in tool_session.client.get(tool_session.session).text

    models.writer.answers = ("command", "rule")
    [proposal] = tool_session.api.result(f"{tool_session.session}/interrogate", text=turn)[
        "proposals"
    ]
    assert tool_session.call(f"/proposals/{proposal['id']}")["values"] == {
        "message": "the ferry sinks"
    }
    assert "Record it…" not in tool_session.client.get(tool_session.session).text
    assert recorder.calls == []


def test_the_full_stop_after_a_number_ends_the_sentence(tool_session):
    tool_session.declare(
        '[print]\ntitle = "Print it"\nabout = "Prints."\nrun = [["echo", "{copies}"]]\n'
        'fields.copies.type = "integer"'
    )
    assert tool_session.call(tool_session.ask("Print it, copies: 2."))["values"] == {"copies": 2}
