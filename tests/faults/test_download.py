"""`tests/engine/test_library.py` has the connection that breaks, and the file that is damaged."""

import random
import subprocess
import threading

from app.engine import catalogue
from app.engine.library import Library
from tests import command
from tests.engine import hub as mock_hub
from tests.harness import until

OFFER = catalogue.QWENS[0]
[SOURCE] = OFFER.model.sources
NAME, WEIGHTS = (
    f"{SOURCE.repository}/{SOURCE.files[0]}",
    b"GGUF" + random.Random(0).randbytes(2**22),
)


def test_a_download_that_is_killed_is_no_model_and_resumes(library, tmp_path, monkeypatch):
    mock_hub.lend(library, tmp_path, catalogue.JUDGE)
    library_on_disk, killed = Library(tmp_path), threading.Event()

    def a_part_and_then_silence(body):
        if len(hub.starts) > 1:
            killed.wait(120)
        return body[: 2**20]

    with mock_hub.serving(monkeypatch) as hub:
        hub.files[NAME], hub.tamper = WEIGHTS, a_part_and_then_silence
        monkeypatch.setenv("MENTAT_MODELS", str(tmp_path))
        with subprocess.Popen([command.MENTAT, "models", "add", OFFER.name]) as adding:
            try:
                until(lambda: len(hub.starts) > 1, 120)
            finally:
                adding.kill()
        killed.set()
        assert library_on_disk.installed() == []
        hub.tamper = bytes
        assert command.run("models", "add", OFFER.name).returncode == 0
    assert library_on_disk.gguf(OFFER.name).read_bytes() == WEIGHTS
    assert hub.starts == [0, 2**20, 2**20]
