"""A long recording on the real model, paused for other work."""

from contextlib import closing

import psutil
import pytest

from app.jobs import priorities
from app.jobs.run import Run
from app.jobs.scheduler import Priority
from tests.harness import until
from tests.speech.helpers import opened_with_speech, send
from tests.speech.sounds import encoded, errors, silence, spoken

pytestmark = pytest.mark.real

FIRST, LAST = "The mother should never learn who started the fire.", "The brother arrives early."


def test_its_process_is_suspended_and_then_goes_on_from_where_it_was(tmp_path, monkeypatch):
    monkeypatch.setattr(priorities, "MOST_SHORT_BYTES", 0)
    reported, claims = [], []
    with opened_with_speech(tmp_path) as mentat:

        def interrupt_once_some_is_heard(run, done, total):
            reported.append(done)
            if done and not claims:
                claims.append(mentat.services.scheduler.claim(Priority.NOW))

        monkeypatch.setattr(Run, "progress", interrupt_once_some_is_heard)
        job = send(mentat, encoded(spoken(FIRST), silence(120), spoken(LAST))).json()
        with closing(until(lambda: claims, 120)[0]):
            process = psutil.Process(mentat.services.speech_service._file_transcriber.pid)
            until(lambda: process.status() == psutil.STATUS_STOPPED)
        assert errors(mentat.ended(job)["result"]["text"], f"{FIRST} {LAST}") == 0
    assert reported.count(0) == 1
