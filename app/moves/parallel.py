"""A long pass keeps every slot of the language model busy."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import TypeVar

from app.core.errors import TooMuch
from app.engine.abilities import Writer

Item = TypeVar("Item")
Result = TypeVar("Result")

_AHEAD = 8
"""Items begun early for each slot, since many need no call and one may need several."""


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], writer: Writer
) -> Iterator[Result]:
    """As `map`, with as many items under way as the model has slots.

    `work` must not depend on the other items, and it is cancelled through the watch that it polls.
    When the iteration ends, for whatever reason, nothing is still running.
    """
    if writer.slots == 1:
        yield from map(work, items)
        return
    pool, waiting = ThreadPoolExecutor(writer.slots), iter(items)
    begun: deque[tuple[Item, Future[Result]]] = deque()
    try:
        while True:
            room = writer.slots * _AHEAD - len(begun)
            begun.extend((item, pool.submit(work, item)) for item in islice(waiting, room))
            if not begun:
                return
            item, first = begun.popleft()
            if isinstance(first.exception(), TooMuch):
                # A server's slots can share one window, so it may fit when it is alone.
                wait([other for _, other in begun])
                yield work(item)
            else:
                yield first.result()
    finally:
        pool.shutdown(cancel_futures=True)
