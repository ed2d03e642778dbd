"""How long a job has left, going by how fast it has lately been."""

import time
from collections import deque
from collections.abc import Callable

_WINDOW_SECONDS = 180
_LEAST_SECONDS = 5


class Pace:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._samples: deque[tuple[float, float]] = deque()
        self._left: int | None = None

    def add(self, fraction: float) -> None:
        """So much is done now. Going back means that another step has begun."""
        now, samples = self._clock(), self._samples
        if samples and fraction < samples[-1][1]:
            samples.clear()
        # A resumed pass races through what it had done, which says nothing of the rest.
        if len(samples) == 1 and now - samples[0][0] < _LEAST_SECONDS:
            samples[0] = (samples[0][0], fraction)
            return
        samples.append((now, fraction))
        while len(samples) > 2 and now - samples[1][0] > _WINDOW_SECONDS:
            samples.popleft()
        then, done = samples[0]
        has_moved = fraction > done
        self._left = round((1 - fraction) * (now - then) / (fraction - done)) if has_moved else None

    def seconds_left(self) -> int | None:
        """None until there is enough to go by."""
        return self._left
