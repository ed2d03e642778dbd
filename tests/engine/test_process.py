import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.core.errors import Cancelled, Invalid, ModelError
from app.core.watch import Watch
from app.engine.process import TICK, ModelProcess
from app.engine.worker import HEARTBEAT
from tests.engine.watches import Recording
from tests.harness import has_ended, until

TOY = "tests.engine.toy:Toy"


@pytest.fixture
def toy():
    process = ModelProcess("The toy", TOY)
    yield process
    process.close()


def impatient(toy, seconds):
    """With this child only, and only once it has started, which may take any time."""
    toy.call("echo", 1, watch=Watch())
    toy._child._patience = seconds
    return toy


def test_items_and_reports_cross(toy):
    watch = Recording()
    assert list(toy.stream("count", 3, watch=watch)) == [0, 1, 2]
    assert (watch.steps, watch.wrote) == ([(1, 3), (2, 3), (3, 3)], 1)
    assert toy.pid != os.getpid()


def test_a_stream_runs_no_further_than_it_is_read_and_allows_calls_meanwhile(toy):
    stream = toy.stream("count", 100, watch=Watch())
    assert next(stream) == 0
    assert toy.call("tally", watch=Watch()) == (1, 0)
    assert next(stream) == 1
    stream.close()
    assert toy.call("tally", watch=Watch()) == (2, 1)


def test_threads_get_their_own_answers(toy):
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda n: toy.call("echo", n, watch=Watch()), range(200))
    assert list(answers) == list(range(200))


def test_cancelling_and_refusing_keep_the_child(toy):
    with pytest.raises(Invalid, match="Not that"):
        toy.call("refuse", watch=Watch())
    pid = toy.pid
    with pytest.raises(Cancelled):
        toy.call("toil", 600, watch=Recording(lambda watch: watch.steps))
    assert toy.call("echo", 1, watch=Watch()) == 1
    assert toy.pid == pid


@pytest.mark.parametrize(
    ("method", "cause"),
    [("bug", "ZeroDivisionError"), ("segfault", "Segmentation"), ("hang", "no sign of life")],
)
def test_a_failure_costs_one_call(toy, method, cause):
    if method == "hang":
        impatient(toy, 0.5)
    with pytest.raises(ModelError, match=f"The toy .*{cause}"):
        toy.call(method, watch=Watch())
    assert toy.call("echo", 1, watch=Watch()) == 1


class SlowLine:
    """Each message seems to come after so many ticks of silence, however long it really takes."""

    def __init__(self, line, gap):
        self._line, self._gap, self._polls, self.silent_ticks = line, gap, 0, 0

    def __getattr__(self, name):
        return getattr(self._line, name)

    def poll(self, timeout):
        self._polls += 1
        if self._polls % (self._gap + 1):
            self.silent_ticks += 1
            return False
        return self._line.poll(None)


def test_slow_work_is_not_a_hang(toy):
    """Its one report and its result are not enough to outlast the patience: it takes a beat too."""
    child = impatient(toy, 100 * TICK)._child
    line = child._line = SlowLine(child._line, gap=40)
    assert toy.call("toil", 2 * HEARTBEAT, watch=Watch()) is None
    assert line.silent_ticks > 100


def test_a_hang_that_was_cancelled_does_not_fail_the_next_call(toy):
    with pytest.raises(Cancelled):
        toy.call("hang", watch=Recording(lambda watch: watch.steps))
    toy._child._patience = 0.5
    assert toy.call("echo", 1, watch=Watch()) == 1


def test_a_kill_fails_the_open_stream_only(toy):
    stream = toy.stream("count", 100, watch=Watch())
    next(stream)
    os.kill(toy.pid, signal.SIGKILL)
    with pytest.raises(ModelError):
        next(stream)
    assert list(toy.stream("count", 2, watch=Watch())) == [0, 1]


def test_a_model_that_cannot_be_built_says_why_and_leaves_no_child():
    process = ModelProcess("The toy", TOY, "No such file.")
    with pytest.raises(ModelError, match="No such file"):
        process.call("echo", 1, watch=Watch())
    assert process.pid is None


def test_closing_fails_the_call_in_flight_and_later_ones(toy):
    watch = Recording()
    with ThreadPoolExecutor() as pool:
        call = pool.submit(toy.call, "toil", 600, watch=watch)
        until(lambda: watch.steps or call.done())
        toy.close()
    with pytest.raises(ModelError, match="unloaded"):
        call.result()
    with pytest.raises(ModelError, match="unloaded"):
        toy.call("echo", 1, watch=Watch())


PARENT = f"""
import signal
from app.core.watch import Watch
from app.engine.process import ModelProcess

class Tell(Watch):
    def progress(self, done, total):
        print(toy.pid, flush=True)

signal.signal(signal.SIGINT, lambda *_: None)
toy = ModelProcess("The toy", {TOY!r})
toy.call("toil", 0.5, watch=Tell())
toy.call("hang", watch=Tell())
"""


def test_the_child_ignores_ctrl_c_and_dies_with_its_parent(pytestconfig):
    with subprocess.Popen(
        [sys.executable, "-c", PARENT],
        stdout=subprocess.PIPE,
        cwd=pytestconfig.rootpath,
        start_new_session=True,
    ) as parent:
        try:
            child = int(parent.stdout.readline())
            os.killpg(parent.pid, signal.SIGINT)
            assert int(parent.stdout.readline()) == child
        finally:
            parent.kill()
    until(lambda: has_ended(child))
