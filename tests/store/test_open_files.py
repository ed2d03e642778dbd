"""Another program replaces the database under a running server, as a sync client does."""

import os
import shutil
import subprocess
import threading
import time

import psutil
import pytest
from sqlmodel import select

from app.core.errors import StoreError
from app.jobs import records
from app.store.backups import routine_backups
from app.store.folder import DATABASE
from app.store.tables import Job
from tests import command, harness
from tests.faults import audit, scripted_server
from tests.harness import until

WAYS = {
    "all renamed": 'for f in $OLD/mentat.sqlite3*; do cp -p $f new && mv new "${f##*/}"; done',
    "the database renamed": "cp -p $OLD/mentat.sqlite3 new && mv new mentat.sqlite3",
    "the log removed": "rm mentat.sqlite3-wal",
    "all overwritten": "cp -p $OLD/mentat.sqlite3* .",
    "all overwritten and dated now": "cp $OLD/mentat.sqlite3* .",
}
SAVED = ["Before the copy", "After the copy"]


def inbox(api):
    return [note["text"] for note in api.get("/inbox")]


def run_while_paused(served, command, folder):
    """What SQLite makes of a file that cp has just emptied is beyond mentat, and varies."""
    server = psutil.Process(served.process.pid)
    server.suspend()
    try:
        until(lambda: server.status() == psutil.STATUS_STOPPED)
        subprocess.run(command, shell=True, cwd=folder, check=True)
    finally:
        server.resume()


def replace(served, data, way):
    served.ready().api.post("/inbox", text=SAVED[0])
    until(lambda: routine_backups(data / "backups"))
    old = data.with_name("old")
    shutil.copytree(data, old, ignore=shutil.ignore_patterns("backups"))
    served.api.post("/inbox", text=SAVED[1])
    run_while_paused(served, f"OLD={old}; {WAYS[way]}", data)


@pytest.mark.parametrize("way", WAYS)
def test_it_is_noticed_before_a_write_is_acknowledged(tmp_path, way):
    data = tmp_path / "data"
    with scripted_server.serve(data) as served:
        replace(served, data, way)
        reply = served.api.client.post("/api/inbox", json={"text": "Refused"})
        assert (reply.status_code, "has replaced" in reply.text) == (507, True)
        assert "has replaced" in served.api.client.get("/").text
        assert "Go on with the new file" in served.api.client.get("/backups").text
        if "overwritten" not in way:
            assert inbox(served.api) == SAVED
    with harness.opened(data) as mentat:
        audit.sound(data)
        if inbox(mentat) != SAVED and "overwritten" not in way:
            until(lambda: "You can restore it" in mentat.client.get("/").text)
            assert "2 notes" in mentat.client.get("/backups").text


@pytest.mark.parametrize(
    ("way", "stop"), [("mv", "terminate"), ("mv", "kill"), ("cp -p", "terminate")]
)
def test_a_log_is_never_applied_to_the_database_that_replaced_its_own(tmp_path, way, stop):
    data, other = tmp_path / "data", tmp_path / "other"
    with harness.opened(other) as mentat:
        mentat.post("/inbox", text="Another's")
    arriving = (other / DATABASE).read_bytes()
    with scripted_server.serve(data) as served:
        served.ready().api.post("/inbox", text="Mine")
        until(lambda: routine_backups(data / "backups"))
        run_while_paused(served, f"{way} other/{DATABASE} data/{DATABASE}", tmp_path)
        getattr(served.process, stop)()
        served.process.join()
    assert (data / DATABASE).read_bytes() == arriving
    if (way, stop) == ("mv", "terminate"):
        with harness.opened(data) as mentat:
            assert inbox(mentat) == ["Another's"]
            until(lambda: "You can restore it" in mentat.client.get("/").text)
    else:
        with (
            pytest.raises(scripted_server.Refused, match="was replaced"),
            scripted_server.serve(data),
        ):
            pass
        assert (data / DATABASE).read_bytes() == arriving


def test_a_folder_that_is_moved_whole_after_a_kill_opens_whole(tmp_path):
    with scripted_server.serve(tmp_path / "data") as served:
        served.ready().api.post("/inbox", text="Mine")
        served.process.kill()
    shutil.copytree(tmp_path / "data", tmp_path / "moved", copy_function=shutil.copy)
    with harness.opened(tmp_path / "moved") as mentat:
        assert inbox(mentat) == ["Mine"]


def test_a_data_folder_that_is_deleted_under_a_server_leaves_a_backup(mentat, tmp_path):
    mentat.post("/inbox", text="Mine")
    until(lambda: mentat.services.backups.newest)
    # In one step, since the server starts to rescue its work as soon as a file is gone.
    shutil.rmtree(mentat.services.data.rename(tmp_path / "deleted"))
    assert mentat.client.post("/api/inbox", json={"text": "Refused"}).status_code == 507
    assert inbox(mentat) == ["Mine"]
    assert routine_backups(mentat.services.backups.folder)


def test_a_command_beside_the_server_replaces_nothing(mentat, tmp_path):
    mentat.post("/inbox", text="Before")
    (book := tmp_path / "book.md").write_text("# One\n\nIt began.\n")
    for words in (["import", book], ["backup", tmp_path]):
        ran = command.run(*words, "--data", mentat.services.data)
        assert ran.returncode == 0, ran.stderr
    mentat.post("/inbox", text="After")
    assert len(mentat.get("/projects")) == 1


def test_files_that_are_only_dated_anew_are_not_taken_for_others(mentat):
    for when in (1e9, None):
        mentat.post("/inbox", text="Before")
        for path in mentat.services.data.glob(f"{DATABASE}*"):
            os.utime(path, when and (when, when))
        mentat.post("/inbox", text="After")


def test_a_reading_waits_for_the_thread_that_is_noticing(store):
    is_rescuing = threading.Event()

    def rescue(connection):
        is_rescuing.set()
        time.sleep(0.3)
        return moved

    def is_replaced():
        with store.read():
            return store.is_replaced

    store.rescue, moved = rescue, store.path.rename(store.path.with_name("moved"))
    first = threading.Thread(target=is_replaced)
    first.start()
    is_rescuing.wait()
    assert is_replaced()
    first.join()


def test_a_reading_of_overwritten_files_names_the_cause(store):
    with store.path.open("r+b") as file:
        file.truncate(store.path.stat().st_size // 20)
    with pytest.raises(StoreError, match="has replaced"), store.read() as db:
        db.exec(select(Job)).all()
    assert store.is_replaced


def test_a_log_that_was_removed_is_not_applied_to_a_database_that_was_overwritten(store, tmp_path):
    with harness.opened(tmp_path / "other") as mentat:
        mentat.post("/inbox", text="Another's")
    arriving = (tmp_path / "other" / DATABASE).read_bytes()
    store.rescue = lambda connection: tmp_path / "other" / DATABASE
    store.path.write_bytes(arriving)
    store.path.with_name(f"{DATABASE}-wal").unlink()
    store.close()
    assert store.path.read_bytes() == arriving


def test_the_job_runner_outlives_a_database_that_it_cannot_read(mentat, monkeypatch):
    def unreadable(db):
        monkeypatch.undo()
        raise StoreError("Unreadable for a moment.")

    session = mentat.session(mentat.project(), "An idea.")
    lanes = [thread for thread in threading.enumerate() if thread.name == "jobs"]
    monkeypatch.setattr(records, "live", unreadable)
    mentat.services.runner.wake()
    until(lambda: records.live is not unreadable)
    assert mentat.ended(mentat.post(f"{session}/distill"))["state"] == "done"
    assert all(lane.is_alive() for lane in lanes)
