"""A stand-in for a model, to be built in a model process."""

import ctypes
import os
import signal
import time
from contextlib import suppress

from app.core.errors import Cancelled, Invalid, ModelError


class Toy:
    def __init__(self, fault=None, *, watch):
        if fault:
            raise ModelError(fault)
        self.made = 0
        self.closed = 0

    def echo(self, value, *, watch):
        return value

    def tally(self, *, watch):
        return self.made, self.closed

    def count(self, total, *, watch):
        try:
            watch.writing()
            for number in range(total):
                self.made += 1
                watch.progress(number + 1, total)
                yield number
        finally:
            self.closed += 1

    def toil(self, seconds, *, watch):
        watch.progress(0, 1)
        for _ in range(int(seconds * 100)):
            time.sleep(0.01)
            watch.poll()

    def hang(self, *, watch):
        with suppress(Cancelled):  # However soon that comes.
            watch.progress(0, 1)
        ctypes.PyDLL(None).sleep(600)  # Keeps the GIL.

    def refuse(self, *, watch):
        raise Invalid("Not that.")

    def bug(self, *, watch):
        return 1 / 0

    def segfault(self, *, watch):
        os.kill(os.getpid(), signal.SIGSEGV)
