"""Time what the writer waits for, when mentat is idle and during each kind of long job.

python -m bench.waiting NOVEL.txt [--model starter|FILE.gguf]
"""

import argparse
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from app.core.text import sentences
from bench import large_project
from tests import command
from tests.speech.helpers import send
from tests.speech.sounds import encoded, spoken

LONG_JOBS = {
    "a whole check": "check",
    "the story bible": "distill",
    "continuity": "continuity",
    "duplicates": "notes/merge",
}
INTENTS = ("Mara never learns who set the fire.", "Mara cannot swim.")
IDEAS = (
    "Mara burns the letters before the funeral.",
    "The priest reads every letter that arrives.",
    "Her brother forgives her in the last chapter.",
    "The ferryman has known the truth for years.",
    "Nobody in the village speaks of the old mill.",
    "The story ends on the morning of the flood.",
)
"""One for each round, as with the scenes, since the models remember what they have answered."""
SCENE_SENTENCES = 6
HEAD_START_SECONDS, IDLE_SECONDS, GLANCE_SECONDS = 3, 5, 0.2
QUIET_SHARE = 0.25


def ended(api, job):
    while job["state"] in ("queued", "running"):
        job = api.get(f"/jobs/{job['id']}", after=job["pulse"])
    return job


def seconds(api, start):
    """From asking to the end. A model too small to answer is timed to its failure."""
    began = time.perf_counter()
    job = ended(api, start())
    if job["error"]:
        print(f"A {job['kind']} job failed: {job['error']}")
    return time.perf_counter() - began


class Writer:
    """Works in a small project of their own, beside the large one."""

    def __init__(self, api, novel):
        self._api, self._project = api, api.project()
        for intent in INTENTS:
            api.post(f"{self._project}/intents", text=intent)
        lines = (" ".join(span.text.split()) for span in sentences(novel))
        self._lines = iter([line for line in lines if 80 < len(line) < 140][::-1])
        self._ideas = iter([(idea, encoded(spoken(idea), kind="m4a")) for idea in IDEAS])

    def round(self):
        """The dictation is last, since its title follows it."""
        api, project, (idea, sound) = self._api, self._project, next(self._ideas)
        text = " ".join(next(self._lines) for _ in range(SCENE_SENTENCES))
        session, scene = api.session(project), api.post(f"{project}/prose", text=text)["id"]
        project_id = project.rpartition("/")[2]
        starts = {
            "a reply": lambda: api.post(f"{session}/interrogate", text=idea),
            "a scene's check": lambda: api.post(f"/prose/{scene}/check"),
            "a dictation": lambda: send(api, sound, "memo.m4a", project_id=project_id).json(),
        }
        return {name: seconds(api, start) for name, start in starts.items()}


def processor_share(process, over):
    """Of one core, by mentat and all of its models."""

    def used():
        total = 0
        for one in (process, *process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += sum(one.cpu_times()[:2])
        return total

    before = used()
    time.sleep(over)
    return (used() - before) / over


def until_quiet(process, over=GLANCE_SECONDS):
    while processor_share(process, over) > QUIET_SHARE:
        pass


def cancel(api, job):
    if api.post(f"/jobs/{job['id']}/cancel")["state"] != "cancelled":
        print(f"The {job['kind']} job had already ended, so its figures say little.")


def cancelling(api, process, job):
    """Seconds until the job shows as cancelled, and until the processor is free."""
    began = time.perf_counter()
    cancel(api, job)
    answered = time.perf_counter() - began
    until_quiet(process)
    return answered, time.perf_counter() - began - GLANCE_SECONDS


def verdict(taken, most):
    return f"{taken:.1f} s, {'met' if taken <= most else 'NOT met'}"


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def measure(served, writer, book):
    api, process = served.api, psutil.Process(served.process.pid)
    writer.round()  # Starts every process.
    until_quiet(process, HEAD_START_SECONDS)
    idle = writer.round()
    goals = {name: 2 * taken + 1 for name, taken in idle.items()}
    row("During", *idle)
    row(*["---"] * (len(idle) + 1))
    row("nothing", *(f"{taken:.1f} s" for taken in idle.values()))
    row("(twice that, plus a second)", *(f"{most:.1f} s" for most in goals.values()))
    cancels = {}
    for name, path in LONG_JOBS.items():
        until_quiet(process, 1)
        job = api.post(f"{book}/{path}")
        time.sleep(HEAD_START_SECONDS)
        cancels[name] = cancelling(api, process, job)
        job = api.post(f"{book}/{path}")
        time.sleep(HEAD_START_SECONDS)
        row(name, *(verdict(taken, goals[what]) for what, taken in writer.round().items()))
        cancel(api, job)
    for name, (answered, free) in cancels.items():
        print(f"Cancelling {name}: {verdict(answered, 1)}. Processor free: {verdict(free, 1)}.")
    until_quiet(process, HEAD_START_SECONDS)
    print(f"Idle: {processor_share(process, IDLE_SECONDS):.1%} of one core.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("novel", type=Path)
    parser.add_argument("--model", default="starter")
    options = parser.parse_args()
    novel = options.novel.read_text(encoding="utf-8-sig")
    with TemporaryDirectory() as data:
        book, _ = large_project.fill(Path(data), novel, 1)
        with command.serve(data, "--model", options.model) as served:
            measure(served, Writer(served.ready().api, novel), f"/projects/{book}")


if __name__ == "__main__":
    main()
