"""`mentat serve` in a process of its own, on scripted models that answer at once."""

import hashlib
import multiprocessing
import os
import re
import sys
import tempfile
import time
from collections import deque
from contextlib import contextmanager
from pathlib import Path

import httpx

from app import cli
from app.core.spoken import TimedText, Transcript
from app.engine.abilities import Models
from app.exam import starters_report
from app.jobs.model_loader import Loaded, Loader
from app.speech.hints import Underway
from app.speech.speech_service import SpeechService
from tests.command import Served
from tests.harness import TOKEN, Api, until
from tests.jobs.stalling import FIRST, SECOND, stalling
from tests.scripted import ScriptedJudge, ScriptedWriter, lead_in

RENAMING = "rename [1] to Ember\nrename [2] to Brine\nrename [3] to Rush\nDone."

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["tests.faults.preload"])
_LINK = re.compile(r"(http://\S+)/sign-in\S+")


class Refused(Exception):
    """mentat would not start, and said this."""


def heard_in(audio):
    """Words that no other recording gives."""
    return f"The recording is {hashlib.sha256(audio).hexdigest()[:16]}."


def _transcribe(speech_service, path, hints, watch, *, followed):
    time.sleep(0.02)
    return Transcript((TimedText(heard_in(path.read_bytes()), 0, 1),), "en", 1)


class _Writer(ScriptedWriter):
    """Takes a moment over each word, so that a fault can fall in the middle of a reply."""

    def write(self, prompt, shape, watch, **sampling):
        is_outline = "restructure their manuscript" in prompt[0].text
        reply = RENAMING if is_outline else f"{lead_in(shape)}{FIRST} {SECOND}"
        for piece in re.findall(r"\s*\S+", reply):
            time.sleep(0.005)
            watch.writing()
            yield piece


def _forgetful_models():
    """A record of every prompt would look like a leak of mentat's."""
    writer, judge = _Writer(answers=("question",)), ScriptedJudge()
    writer.prompts = writer.seeds = writer.choices = judge.pairs = deque(maxlen=0)
    writer.read = writer.forgotten = deque(maxlen=0)
    return Models(writer, judge)


def _main(data, log, stalled, temporary):
    with log.open("a") as file:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(file.fileno(), stream.fileno())
    os.environ["MENTAT_TOKEN"], tempfile.tempdir = TOKEN, temporary
    models = stalling() if stalled else _forgetful_models()
    Loader.fetch = SpeechService.stock = lambda *_: None
    Loader.load = lambda loader, choice, *_: Loaded(
        choice, models, "the test bench", starters_report()
    )
    if not stalled:
        SpeechService.transcribe, SpeechService.follow = _transcribe, lambda *_: Underway()
    cli.main(["--data", str(data), "--port", "0", "--no-browser", "--model", "starter"])


@contextmanager
def serve(data, *, stalled=False, temporary=None):
    """With `stalled`, the language model never answers, and speech is the real one.

    A traceback on its terminal fails the test.
    """
    with tempfile.NamedTemporaryFile() as terminal:
        log = Path(terminal.name)
        process = _FORKS.Process(target=_main, args=(data, log, stalled, temporary))
        process.start()
        try:
            until(lambda: _LINK.search(log.read_text()) or not process.is_alive(), 180)
            if not (link := _LINK.search(log.read_text())):
                raise Refused(log.read_text())
            with client_of(link[1]) as client:
                yield Served(process, link[0], link[1], Api(client))
        finally:
            process.terminate()
            process.join()
            assert "Traceback" not in (said := log.read_text()), said


def client_of(address):
    headers = {"Authorization": f"Bearer {TOKEN}"}
    # Loading certificates, which plain HTTP never uses, would take longer than a start.
    return httpx.Client(
        base_url=address, headers=headers, trust_env=False, timeout=120, verify=False
    )
