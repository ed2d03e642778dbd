"""`kill -9` at a random moment, while six clients write as fast as they are answered."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx

from tests.faults import audit, scripted_server
from tests.faults.clients import WRITERS, hire
from tests.harness import until

STOPPED = "mentat was stopped before this finished."


def kill_amid(served, hands, chance):
    """Counting replies, and not seconds, gives a slow machine as much to lose as a fast one."""
    answered, wanted = [], chance.randint(1, 80)

    def work_until_cut_off(hand):
        with suppress(httpx.TransportError):
            while True:
                hand.work(served.api.client)
                answered.append(hand)

    with ThreadPoolExecutor(len(hands)) as pool:
        working = [pool.submit(work_until_cut_off, hand) for hand in hands]
        try:
            until(lambda: len(answered) >= wanted or any(one.done() for one in working), 180)
            time.sleep(chance.uniform(0, 0.03))
        finally:
            served.process.kill()
    for work in working:
        work.result()


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(10 if metafunc.config.getoption("full") else 1))


def test_a_kill_loses_nothing_acknowledged_and_leaves_nothing_half_done(tmp_path, size, seed):
    chance, hands, kills, cut_short = random.Random(seed), [], size(5, 20), 0
    for _ in range(kills):
        with scripted_server.serve(tmp_path) as served:
            hands = hands or hire(served.ready().api, WRITERS)
            # Otherwise the next kill may fall while it takes up what the last one cut short.
            if chance.random() < 0.7:
                audit.recovered(served.api, tmp_path, hands, STOPPED)
            kill_amid(served, hands, chance)
        cut_short += len(audit.left_running(tmp_path))
    with scripted_server.serve(tmp_path) as served:
        audit.recovered(served.api, tmp_path, hands, STOPPED)
        for hand in hands:
            before = hand.done
            while hand.done == before:
                hand.work(served.api.client)
        audit.recovered(served.api, tmp_path, hands, STOPPED)
    assert list(tmp_path.rglob("*-scratch*")) == []
    print(f"{kills} kills, {cut_short} jobs cut short;", {hand.name: hand.done for hand in hands})
