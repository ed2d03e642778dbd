import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.core.errors import Cancelled
from app.core.watch import Watch
from app.engine import model_lock as model_lock
from app.engine.model_lock import ModelLock, Preempted
from tests.engine.watches import Recording


def stream(lock, items, watch=None):
    return lock.foreground((item for item in items), watch or Watch())


def test_background_work_gives_way_to_any_other_call():
    lock = ModelLock()
    older, newer = lock.background(Watch()), lock.background(Watch())
    newer.poll()
    call = stream(lock, "ab")
    next(call)
    for watch in (older, newer, lock.background(Watch())):
        with pytest.raises(Preempted):
            watch.poll()
    call.close()
    lock.background(Watch()).poll()


def test_another_thread_waits_for_an_open_stream_and_can_be_cancelled(monkeypatch):
    monkeypatch.setattr(model_lock, "LINGER", 600)
    lock, waiting = ModelLock(), threading.Event()
    first = stream(lock, "ab")
    next(first)
    assert list(stream(lock, "nested")) == list("nested")
    with ThreadPoolExecutor() as pool:
        with pytest.raises(Cancelled):
            pool.submit(list, stream(lock, "c", Recording(lambda _: True))).result()
        second = pool.submit(list, stream(lock, "d", Recording(lambda _: waiting.set())))
        assert waiting.wait(30)
        assert not second.done()
        assert list(first) == ["b"]
    assert second.result() == ["d"]


def test_a_stream_that_nobody_reads_blocks_no_one(monkeypatch):
    monkeypatch.setattr(model_lock, "LINGER", 0.01)
    lock = ModelLock()
    abandoned = stream(lock, "ab")
    next(abandoned)
    with ThreadPoolExecutor() as pool:
        assert pool.submit(list, stream(lock, "c")).result(30) == ["c"]
