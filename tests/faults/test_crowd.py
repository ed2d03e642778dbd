"""Twenty clients at once, none of which pauses."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median, quantiles

import psutil

from tests.faults import audit, scripted_server
from tests.faults.clients import WRITERS, Reader, Saver, Thrower, hire

CROWD = (*WRITERS * 2, Saver, Saver, Thrower, Thrower, *[Reader] * 4)
MB = 2**20


def keep_working(hand, address, stop, waits):
    """Any reply but a success raises. A locked database would be a 507."""
    with scripted_server.client_of(address) as client:
        try:
            while not stop.is_set():
                began = time.monotonic()
                hand.work(client)
                waits.append(time.monotonic() - began)
        finally:
            stop.set()


def test_twenty_clients_get_no_error_and_memory_stays_flat(tmp_path, size):
    seconds, requests = size((0, 1000), (300, 0))
    stop, waits, samples = threading.Event(), [], []
    with scripted_server.serve(tmp_path) as served, ThreadPoolExecutor(len(CROWD)) as pool:
        hands, server = hire(served.ready().api, CROWD), psutil.Process(served.process.pid)
        working = [pool.submit(keep_working, one, served.url, stop, waits) for one in hands]
        end = time.monotonic() + seconds

        def is_enough():
            return time.monotonic() >= end and len(waits) >= requests and all(h.done for h in hands)

        while not is_enough() and not stop.wait(0.25):
            samples.append((server.memory_info().rss / MB, server.num_fds()))
        stop.set()
        for work in working:
            work.result()
        audit.recovered(served.api, tmp_path, hands)
    assert all(hand.done for hand in hands)

    # The first two fifths fill the caches and the pools.
    fifth = len(samples) // 5
    memory, files = (
        [round(median(series[at * fifth :][:fifth])) for at in range(5)]
        for series in zip(*samples, strict=True)
    )
    middle, slow = (quantiles(waits, n=100)[at] for at in (49, 98))
    print(f"{len(waits)} requests, median {middle:.2f} s, 99% within {slow:.2f} s")
    print(f"By fifths: {memory} MB, {files} open files")
    assert memory[4] - memory[2] < 20
    assert files[4] - files[2] < 40
