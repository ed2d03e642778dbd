import shutil
import signal
import socket
import subprocess
import sys

import psutil
import pytest

from app import bootstrap
from app.store.backups import routine_backups
from tests import command, twin
from tests.harness import has_ended, until
from tests.jobs.stalling import IDEA

pytestmark = pytest.mark.real


def test_a_killed_model_takes_down_only_itself(library, tmp_path):
    with command.serve(tmp_path, "--model", twin.tiny()) as served:
        api, server = served.ready().api, psutil.Process(served.process.pid)
        session = api.session(api.project())
        assert command.writes_noise(api, session, IDEA)
        models = server.children()
        assert models
        for model in models:
            model.kill()
        until(lambda: all(has_ended(model.pid) for model in models))
        assert command.writes_noise(api, session, "She fears what the priest wrote.")
        listening = [one.laddr.ip for one in server.net_connections() if one.status == "LISTEN"]
        assert listening == ["127.0.0.1"]


def test_what_was_acknowledged_survives_a_kill_and_the_models_do_not(library, tmp_path):
    with command.serve(tmp_path, "--model", twin.tiny()) as served:
        api = served.ready().api
        job = api.post(f"{api.session(api.project())}/interrogate", text=IDEA, as_an_idea=True)
        api.post("/inbox", text="The only copy")
        models = psutil.Process(served.process.pid).children()
        served.process.kill()
    until(lambda: all(has_ended(model.pid) for model in models))
    with command.serve(tmp_path) as served:
        assert [note["text"] for note in served.api.get("/inbox")] == ["The only copy"]
        assert served.api.ended(job)["error"].startswith(command.NOISE)


def test_a_second_start_gives_a_link_to_the_first(library, tmp_path):
    with command.serve(tmp_path, "--model", twin.tiny()) as served:
        second = command.run("--data", tmp_path, "--no-browser")
        assert served.url in second.stdout


def test_a_start_that_cannot_work_names_the_cause(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = command.run("--data", tmp_path, "--port", taken.getsockname()[1])
    unknown = command.run("--data", tmp_path, "--port", 0, "--model", "gpt")
    assert (busy.returncode, unknown.returncode) == (1, 1)
    assert "--port" in busy.stderr
    assert "no model called" in unknown.stderr


def test_models_are_listed_added_and_removed(tmp_path, small_gguf):
    def models(*words):
        return command.run("models", *words, MENTAT_MODELS=str(tmp_path)).stdout

    assert "on this machine" not in models()
    assert "recommended" in models()
    assert "--model model" in models("add", small_gguf)
    assert "on this machine" in models("list")
    models("remove", "model")
    assert "on this machine" not in models()
    assert small_gguf.exists()


def can_isolate():
    tried = shutil.which("unshare") and subprocess.run(["unshare", "-rn", "true"], check=False)
    return bool(tried) and tried.returncode == 0


@pytest.mark.skipif(not can_isolate(), reason="needs Linux network namespaces")
def test_every_move_works_with_only_loopback_and_nothing_tries_to_leave(library, tmp_path):
    offline = [sys.executable, "-m", "tests.cli.offline", tmp_path, twin.tiny()]
    ran = subprocess.run(
        ["unshare", "-rn", *offline], cwd=bootstrap.CHECKOUT, capture_output=True, text=True
    )
    assert ran.stdout.splitlines()[-1:] == ["0 attempts to leave"], ran.stderr


def test_closing_the_terminal_makes_a_last_backup(library, tmp_path):
    with command.serve(tmp_path, "--model", twin.tiny()) as served:
        before = until(lambda: routine_backups(tmp_path / "backups"))
        served.api.post("/inbox", text="The only copy")
        # SIGHUP is ignored, as it should be, if the tests themselves run under nohup.
        is_heard = signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN
        served.process.send_signal(signal.SIGHUP if is_heard else signal.SIGTERM)
        assert served.process.wait(120) == 0
    assert len(routine_backups(tmp_path / "backups")) > len(before)
