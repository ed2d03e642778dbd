"""A real disk that fills. `test_full_disk.py` runs these where they may mount one."""

import os
import random
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import httpx
import pytest
from sqlmodel import select

from app.engine import catalogue
from app.store import integrity
from app.store.backups import routine_backups
from app.store.database import Store
from app.store.folder import DATABASE
from app.store.tables import Note
from tests import command
from tests.engine import hub as mock_hub
from tests.faults import audit, scripted_server
from tests.faults.clients import WRITERS, Reader, hire
from tests.faults.test_download import NAME, OFFER, WEIGHTS
from tests.harness import until

NAMES_THE_CAUSE = re.compile("disk (is )?full|No space left")


class Disk:
    def __init__(self, folder):
        self.data, self.models, self.temporary = (folder / name for name in ("data", "m", "tmp"))
        self.temporary.mkdir()
        self._filler = folder / "filler"

    def fill(self, leaving=0):
        with self._filler.open("ab", buffering=0) as filler:
            with suppress(OSError):
                while True:
                    filler.write(bytes(2**20))
            filler.truncate(max(0, os.fstat(filler.fileno()).st_size - leaving))

    def free(self):
        self._filler.unlink()

    @contextmanager
    def serve(self, **options):
        with scripted_server.serve(self.data, temporary=str(self.temporary), **options) as served:
            # A backup that is under way as the disk fills fails, and gives its room back.
            until(lambda: routine_backups(self.data / "backups"))
            yield served


@pytest.fixture
def disk(tmp_path):
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "small", tmp_path], check=True)
    yield Disk(tmp_path)
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def require_clear(reply):
    assert reply.status_code == 507, f"{reply.url.path}: {reply.status_code} {reply.text}"
    assert NAMES_THE_CAUSE.search(reply.text), reply.text


def work_until_refused(hands, client, chance):
    """A hand that waits for a job is left there, since the job may be waiting for room."""
    for _ in range(100_000):
        hand = chance.choice(hands)
        if hand.request["method"] == "GET":
            hand.request["params"] = {}
        try:
            hand.work(client)
        except httpx.HTTPStatusError as refusal:
            return require_clear(refusal.response)
    pytest.fail("the disk never filled")


def test_a_disk_that_fills_refuses_clearly_and_loses_nothing(disk, size):
    chance = random.Random(0)
    with disk.serve() as served:
        api = served.ready().api
        *hands, reader = hire(api, [*WRITERS, Reader])
        for _ in range(size(3, 30)):
            disk.fill(leaving=chance.randrange(300_000))
            for _ in range(8):
                work_until_refused(hands, api.client, chance)
            for _ in range(6):
                reader.work(api.client)
            assert "Mara rowed" in api.client.get(f"/api{hands[0].project}/export").text
            disk.free()
            audit.recovered(api, disk.data, hands, NAMES_THE_CAUSE)
    print({hand.name: hand.done for hand in hands})


def test_all_that_writes_a_file_says_that_the_disk_is_full(disk):
    with disk.serve() as served:
        api, client = served.ready().api, served.api.client
        api.post("/inbox", text="The only copy")
        client.post("/backups")
        backups = {path: path.read_bytes() for path in disk.data.glob("backups/*.sqlite3")}
        assert backups
        disk.fill()
        for length in (10_000, 3_000_000):  # The larger waits in a temporary file.
            file = {"file": ("a.txt", b"word " * (length // 5))}
            require_clear(client.post("/api/imports", files=file))
            require_clear(client.post("/api/dictations", files=file))
        require_clear(client.put(f"/api/dictations/{'a' * 32}/audio?offset=0", content=b"audio"))
        require_clear(client.post("/backups"))
        require_clear(client.post("/backups/folder", data={"folder": str(disk.temporary)}))
        assert NAMES_THE_CAUSE.search(client.get("/").text)
        assert {path: path.read_bytes() for path in disk.data.glob("backups/*.*")} == backups
        require_clear(client.post("/tools/example"))
        assert not (disk.data / "tools.toml").exists()
        assert not any(path.read_bytes() for path in disk.data.glob("audio/*"))
        assert list(disk.data.glob("uploads/*")) == []


@pytest.mark.parametrize("stop", ["kill", "terminate"])
@pytest.mark.parametrize("filled", ["before the stop", "after it"])
def test_a_start_on_a_full_disk_reads_and_saves_once_there_is_room(disk, stop, filled):
    with disk.serve() as served:
        served.ready().api.post("/inbox", text="The only copy")
        if filled == "before the stop":
            disk.fill()
        getattr(served.process, stop)()
    disk.fill()
    with disk.serve() as served:
        api = served.api
        assert [note["text"] for note in api.get("/inbox")] == ["The only copy"]
        disk.fill()  # Recovering from a kill gives the log's room back.
        assert "The disk is full" in api.client.get("/").text
        require_clear(api.client.post("/api/inbox", json={"text": "word " * 19_000}))
        disk.free()
        api.post("/inbox", text="Since")
    with disk.serve() as served:
        assert [note["text"] for note in served.api.get("/inbox")] == ["The only copy", "Since"]
        audit.sound(disk.data)


def test_readings_on_a_full_disk_are_not_spoiled_by_attempts_to_write(disk):
    with disk.serve() as served:
        served.ready().api.post("/inbox", text="The only copy")
    disk.fill()
    store = Store(disk.data / DATABASE)

    def read_or_write(turn):
        if turn % 2:
            store.catch_up()
            integrity.glance(store.path)
        with store.read() as db:
            return db.exec(select(Note.text)).all()

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(read_or_write, range(400))) == [["The only copy"]] * 400
    store.close()


def test_a_backup_to_another_disk_needs_no_room_on_the_full_one(disk, tmp_path_factory):
    with disk.serve() as served:
        served.ready().api.post("/inbox", text="The only copy")
    disk.fill()
    ran = command.run("backup", tmp_path_factory.mktemp("stick"), "--data", disk.data)
    assert ran.returncode == 0, ran.stderr


def test_a_job_is_cancelled_on_a_full_disk_and_stays_so(disk):
    with disk.serve(stalled=True) as served:
        api = served.ready().api
        job = api.post(f"{api.session(api.project())}/interrogate", text="Mara burns the letters.")
        path = f"/jobs/{job['id']}"
        until(lambda: api.get(path)["state"] == "running")
        disk.fill()
        while (reply := api.client.post("/api/inbox", json={"text": "An idea"})).is_success:
            pass
        require_clear(reply)
        assert api.post(f"{path}/cancel")["state"] == "cancelled"
        assert api.get(path)["state"] == "cancelled"
        assert audit.left_running(disk.data)
        disk.free()
        api.post("/inbox", text="Since")
        assert audit.rows(disk.data, "SELECT state FROM job") == [("cancelled",)]


def test_a_download_that_fills_the_disk_says_so_and_resumes(disk, library, monkeypatch):
    def add():
        return command.run("models", "add", OFFER.name, MENTAT_MODELS=str(disk.models))

    with mock_hub.serving(monkeypatch) as hub:
        hub.files[NAME] = WEIGHTS
        hub.tamper = lambda body: disk.fill(leaving=2**20) or body
        during, hub.tamper = add(), bytes
        before = add()
        assert NAMES_THE_CAUSE.search(during.stderr), during.stderr
        assert "free" in before.stderr
        assert list(disk.models.glob("[!.]*")) == []
        disk.free()
        mock_hub.lend(library, disk.models, catalogue.JUDGE)
        assert add().returncode == 0
    assert [path.read_bytes() for path in disk.models.glob("[!.]*/*.gguf")] == [WEIGHTS]
    assert hub.starts[-1] > 0
