"""Each real model process is killed, frozen or starved of memory in the middle of its work."""

import re
import signal
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from itertools import count
from unittest import mock

import psutil
import pytest

from app.engine import process
from app.engine.abilities import Models
from app.engine.local import LocalWriter
from tests import twin
from tests.command import NOISE
from tests.jobs.stalling import IDEA
from tests.speech.helpers import opened_with_speech
from tests.speech.sounds import encoded, spoken

pytestmark = pytest.mark.real

_NUMBERS = count(2)


def kill(victim):
    victim.kill()


def freeze(victim):
    victim.send_signal(signal.SIGSTOP)


def starve(victim):
    """Every request for more memory fails from now on."""
    victim.rlimit(psutil.RLIMIT_AS, (0, psutil.RLIM_INFINITY))


CAUSES = {kill: "was killed", freeze: "no sign of life", starve: "ran out of memory|crashed"}
"""Native code that is refused memory may crash before it can say so."""


def outcome(job):
    return job["error"] or ""


def write(mentat):
    """The twin has done its work when its noise reaches the gate."""
    session, idea = mentat.session(mentat.project()), f"Mara burns {next(_NUMBERS)} letters."
    error = mentat.error(f"{session}/interrogate", text=idea, as_an_idea=True)
    return "" if error.startswith(NOISE) else error


def check(mentat):
    project = mentat.project()
    mentat.post(f"{project}/intents", text="Mara cannot swim.")
    mentat.post(f"{project}/prose", text=f"Mara swam {next(_NUMBERS)} lengths of the river.")
    return outcome(mentat.ended(mentat.post(f"{project}/check"), 600))


def hear(mentat):
    reply = mentat.client.post("/api/dictations", files={"file": encoded(spoken(IDEA))})
    return outcome(mentat.ended(reply.json(), 600))


def say(mentat):
    reply = mentat.client.post("/api/speech", json={"text": IDEA})
    return "" if reply.is_success else reply.json()["detail"]


STEPS = {write: "next", check: "weigh", hear: "transcribe", say: "say"}
"""The request to its process on which each is struck. `next` asks for a reply's second token."""


@pytest.fixture(scope="module")
def mentat(judge, tmp_path_factory):
    with (
        closing(LocalWriter(twin.tiny(), None)) as writer,
        opened_with_speech(tmp_path_factory.mktemp("struck"), Models(writer, judge)) as mentat,
    ):
        yield mentat


def struck_in(work, fault, mentat, patience):
    """What the writer is told. Meanwhile the page opens, and ideas are thrown."""
    ask, victims = process._Child.ask, []

    def strike_once(child, request, watch):
        if not victims and STEPS[work] in request[:3]:
            victims.append(psutil.Process(child.pid))
            child._patience = patience if fault is freeze else child._patience
            fault(victims[0])
        return ask(child, request, watch)

    with mock.patch.object(process._Child, "ask", strike_once), ThreadPoolExecutor(1) as pool:
        working = pool.submit(work, mentat)
        while not wait([working], 2).done:
            assert mentat.client.get("/").is_success
            mentat.post("/inbox", text="Thrown meanwhile.")
    print(working.result())
    assert not victims[0].is_running()
    return working.result()


SHORT = [(write, kill), (hear, freeze), (say, starve)]


@pytest.mark.parametrize("fault", CAUSES)
@pytest.mark.parametrize("work", STEPS)
def test_the_page_stays_up_and_the_next_turn_works(mentat, size, work, fault):
    if not size((work, fault) in SHORT, True):
        pytest.skip("only with --full")
    patience = size(1, 120)
    if fault is starve:
        if work is write:
            pytest.skip("llama.cpp takes its memory as it loads: mid-reply it can only be killed")
        if not hasattr(psutil.Process, "rlimit"):
            pytest.skip("only Linux can limit another process's memory")
        struck_in(work, kill, mentat, patience)  # One that has worked before needs no more memory.
    assert re.search(CAUSES[fault], struck_in(work, fault, mentat, patience))
    assert mentat.client.get("/").is_success
    assert work(mentat) == ""
