"""How many threads a model should run on."""

import os
import subprocess
import sys
from functools import cache

import psutil

_MOST_FOR_A_SMALL_MODEL = 8


@cache
def fast_cores() -> int:
    """Left to themselves, runtimes count, and pin threads to, cores that a container denies.

    Threads wait for one another, so one on a Mac's efficiency core holds all the others up.
    """
    if sys.platform == "darwin":
        return int(subprocess.check_output(["/usr/sbin/sysctl", "-n", "hw.perflevel0.physicalcpu"]))
    allowed = len(os.sched_getaffinity(0))
    return min(allowed, psutil.cpu_count(logical=False) or allowed)


def usable_cores() -> int:
    """For the judge and for speech, which gain nothing from more."""
    return min(fast_cores(), _MOST_FOR_A_SMALL_MODEL)
