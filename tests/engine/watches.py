"""Watches for the engine's tests."""

from itertools import pairwise

from app.core.errors import Cancelled
from app.core.watch import Watch


class Recording(Watch):
    """Records reports, and cancels once `stop(self)` is true."""

    def __init__(self, stop=lambda watch: False):
        self.stop = stop
        self.steps = []
        self.wrote = 0

    def poll(self):
        if self.stop(self):
            raise Cancelled

    def progress(self, done, total):
        self.steps.append((done, total))
        self.poll()

    def writing(self):
        self.wrote += 1
        self.poll()

    @property
    def read(self):
        """How many tokens the call had to read. Each stretch of them is counted from zero."""
        counts = [0, *(done for done, _ in self.steps)]
        return sum(max(after - before, 0) for before, after in pairwise(counts))
