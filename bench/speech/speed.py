"""Timings of the real command, over HTTP, as the pages use it."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from app.speech.audio import RATE
from bench.speech.clips import Clip, by_default
from tests import command
from tests.harness import Api
from tests.speech.sounds import encoded, errors, words

ROUNDS = 5
PIECE_SECONDS = 0.5
REAL_TIME_SECONDS = 20
"""The end of a dictation is sent as it would be spoken, and the rest four times as fast."""
IDEAS = (
    "Mara burns the letters before the funeral.",
    "The essay argues that remote work makes every team more honest.",
    "I want the brother to forgive her in the last chapter, because otherwise it is too bleak.",
    "We should launch in March, since everybody else launches in the autumn.",
    "The narrator has been dead from the first page.",
    "Nobody in the village can read, so the priest controls every letter that arrives.",
)


@contextmanager
def _served() -> Iterator[command.Served]:
    with TemporaryDirectory() as data, command.serve(data, "--model", "starter") as served:
        yield served.ready()


def _timed(work: Callable[..., str], *arguments: object) -> tuple[float, str]:
    began = time.perf_counter()
    text = work(*arguments)
    return time.perf_counter() - began, text


def _until(api: Api, job: dict, is_there: Callable[[dict], object]) -> dict:
    for state in api.states(job):
        if is_there(state):
            return state
    raise RuntimeError(state["error"])


def _text(api: Api, job: dict) -> str:
    return _until(api, job, lambda job: job["result"])["result"]["text"]


def _upload(api: Api, file: bytes) -> str:
    return _text(api, api.client.post("/api/dictations", files={"file": file}).json())


def dictate(
    api: Api, file: bytes, seconds: float, *, hands_free: bool = False
) -> tuple[float, str]:
    """From the last piece being ready, to the whole text."""
    path, count = f"/dictations/{secrets.token_hex(16)}", int(seconds / PIECE_SECONDS)
    *pieces, last = pairwise(len(file) * n // count for n in range(count + 1))

    def put(start: int, end: int) -> None:
        query = {"offset": start, "live": True, "hands_free": hands_free}
        api.client.put(f"/api{path}/audio", params=query, content=file[start:end])

    def stop() -> str:
        put(*last)
        return _text(api, api.post(f"{path}/finish", size=len(file), note=not hands_free))

    for number, piece in enumerate(pieces):
        put(*piece)
        is_early = number * PIECE_SECONDS < seconds - REAL_TIME_SECONDS
        time.sleep(PIECE_SECONDS / (4 if is_early else 1))
    return _timed(stop)


def _row(title: str, theirs: float, ours: float, *more: str) -> None:
    cells = [title, f"{theirs:.2f} s", f"{ours:.2f} s", f"{theirs / ours:.1f}x", *more]
    print(f"| {' | '.join(cells)} |", flush=True)


def live(clips: list[Clip]) -> None:
    """Each round ends on another clip, and stops on its last word, with no pause."""
    print(
        "| Stop to text | Defaults | mentat | Sooner | Errors, theirs and ours |\n"
        + "|---" * 5
        + "|"
    )
    by_default(clips[0].file)
    with _served() as served:
        for turn in range(ROUNDS):
            order = clips[2 * turn :] + clips[: 2 * turn]
            samples = np.concatenate([clip.samples for clip in order])
            file, said = encoded(samples, kind="webm"), " ".join(clip.text for clip in order)
            theirs, their_text = _timed(by_default, file)
            ours, text = dictate(served.api, file, len(samples) / RATE)
            wrong = f"{errors(their_text, said)} and {errors(text, said)}"
            _row(f"{len(samples) / RATE:.0f} s, round {turn + 1}", theirs, ours, wrong)
            time.sleep(3)  # For the note to be sorted, which would slow the peer.


def files(clips: list[Clip]) -> None:
    whole = encoded(*(clip.samples for clip in clips), kind="m4a")
    print("| Upload to text, median of 3 | Defaults | mentat | Sooner |\n|---|---|---|---|")
    with _served() as served:
        by_default(whole), _upload(served.api, whole)
        for title, group in (("Each clip", [c.file for c in clips]), ("As one m4a", [whole])):
            theirs, ours = [], []
            for _ in range(3):
                time.sleep(3)
                theirs.append(sum(_timed(by_default, file)[0] for file in group))
                ours.append(sum(_timed(_upload, served.api, file)[0] for file in group))
            _row(title, median(theirs), median(ours))


def hour(clips: list[Clip]) -> None:
    times = round(3600 * RATE / sum(len(clip.samples) for clip in clips))
    file = encoded(*(clip.samples for clip in clips * times), kind="m4a")
    said = " ".join(clip.text for clip in clips * times)
    with _served() as served:
        seconds, text = _timed(_upload, served.api, file)
        newest = max(psutil.Process(served.process.pid).children(), key=lambda one: one.cpu_times())
        print(
            f"An hour of m4a: {seconds:.0f} s, {errors(text, said) / len(words(said)):.1%} word "
            f"errors, {newest.memory_info().rss / 2**20:.0f} MB for the model's process."
        )


def speech(clips: list[Clip]) -> None:
    """From a reply's first sentence to having its sound, while the model may still be writing."""
    with _served() as served:
        api, waits = served.api, []

        def first_sound(text: str) -> str:
            piece = api.post("/speech/script", text=text)[0]
            api.client.post("/api/speech", json={"text": piece}).raise_for_status()
            return piece

        first_sound("I am listening.")  # As a hands-free session starts.
        for idea in IDEAS:
            job = api.post(f"{api.session(api.project())}/interrogate", text=idea)
            waits.append(_timed(first_sound, _until(api, job, lambda job: job["text"])["text"])[0])
        print(f"First sentence to sound: median {median(waits):.2f} s, worst {max(waits):.2f} s.")
