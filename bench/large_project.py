"""Time pages, saves and searches on a large project while the model is busy.

python -m bench.large_project NOVEL.txt [--model starter|FILE.gguf] [--times 1 10]
"""

import argparse
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import httpx

from app.context.names import names_in
from app.core.text import paragraphs, sentences
from app.core.words import BibleKind, ProseKind
from app.store import bible, facts, intents, notes, projects, prose, tasks
from tests import command, harness

WORDS, NOTES, SCENE_WORDS, SCENES_A_CHAPTER = 120_000, 500, 1_500, 4
ENTRIES, ROUNDS = 40, 40


def fill(data: Path, novel: str, times: int) -> tuple[str, list[str]]:
    """A project of the given size, cut from the novel. Gives its id and its scenes' ids."""
    source = cycle(" ".join(span.text.split()) for span in paragraphs(novel))
    lines = cycle(span.text for span in sentences(novel) if len(span.text) > 80)
    scenes: list[str] = []
    with harness.opened(data) as mentat, mentat.services.store.write() as db:
        project = projects.start(db, "A large book").id
        for number in range(WORDS * times // SCENE_WORDS):
            if number % SCENES_A_CHAPTER == 0:
                title = f"Chapter {number // SCENES_A_CHAPTER + 1}"
                chapter = prose.append(db, project, title, kind=ProseKind.CHAPTER).id
            text = ""
            while text.count(" ") < SCENE_WORDS:
                text += next(source) + "\n\n"
            scenes.append(prose.append(db, project, f"Scene {number}", text, parent_id=chapter).id)
        for line in islice(lines, NOTES * times):
            notes.throw(db, line, project)
        for line in islice(lines, 20):
            intents.commit(db, project, line)
        names = sorted(names_in(novel.splitlines()).items(), key=lambda each: -len(each[1]))
        for name, _ in names[:ENTRIES]:
            entry = bible.start(db, project, str(name), BibleKind.PERSON)
            for scene in scenes[:: len(scenes) // times][:times]:
                facts.state(db, entry, f"{name}: {next(lines)}"[:200], scene)
        for line in islice(lines, 20 * times):
            tasks.start(db, project, line[:200])
    return project, scenes


@contextmanager
def busy(api: harness.Api, project: str) -> Iterator[None]:
    """Keep the model checking the manuscript for the length of the block."""
    job = api.post(f"/projects/{project}/check")
    harness.until(lambda: api.get(f"/jobs/{job['id']}")["state"] == "running")
    yield
    if api.post(f"/jobs/{job['id']}/cancel")["state"] != "cancelled":
        raise RuntimeError("The model was idle for part of the run.")


def requests(
    api: harness.Api, project: str, scenes: list[str], entry: str, words: list[str], random: Random
) -> dict[str, Callable[[], httpx.Response]]:
    client, home = api.client, f"/projects/{project}"
    scene = api.get(f"/prose/{random.choice(scenes)}")
    edit = {"text": scene["text"] + " More.", "revision": scene["revision"]}
    query = " ".join(random.sample(words, random.randint(1, 2)))
    return {
        "page: home": lambda: client.get("/"),
        "page: project": lambda: client.get(home),
        "page: notes": lambda: client.get(f"{home}/notes"),
        "page: manuscript": lambda: client.get(f"{home}/prose"),
        "page: outline": lambda: client.get(f"{home}/outline"),
        "page: editor": lambda: client.get(f"/prose/{scene['id']}"),
        "page: check": lambda: client.get(f"{home}/drift"),
        "page: continuity": lambda: client.get(f"{home}/continuity"),
        "page: story bible": lambda: client.get(f"{home}/bible"),
        "page: an entry, first": lambda: client.get(f"/entries/{entry}"),
        "page: an entry, again": lambda: client.get(f"/entries/{entry}"),
        "page: tasks": lambda: client.get("/tasks"),
        "page: find": lambda: client.get(f"{home}/find", params={"find": query}),
        "page: read": lambda: client.get(f"{home}/read"),
        "save: a scene": lambda: client.patch(f"/api/prose/{scene['id']}", json=edit),
        "save: a note": lambda: client.post(f"/api{home}/notes", json={"text": query}),
        "search: palette": lambda: client.get("/search", params={"q": query}),
        "search: API": lambda: client.get("/api/search", params={"q": query}),
    }


def measure(novel: str, model: str, times: int) -> dict[str, list[float]]:
    random, taken = Random(times), defaultdict(list)
    # Find refuses a word as common as "a" in so long a book.
    words = [word for word in novel.split() if word.isalpha() and len(word) > 3]
    with TemporaryDirectory() as folder:
        project, scenes = fill(Path(folder), novel, times)
        with command.serve(folder, "--model", model) as served, busy(served.ready().api, project):
            entries = (one["id"] for one in served.api.get(f"/projects/{project}/bible"))
            for entry in islice(cycle(entries), ROUNDS):
                each = requests(served.api, project, scenes, entry, words, random)
                for name, request in each.items():
                    began = time.perf_counter()
                    request().raise_for_status()
                    taken[name].append(1000 * (time.perf_counter() - began))
    return taken


def parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("novel", type=Path)
    parser.add_argument("--model", default="starter")
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10])
    return parser


def table(unit: str, sizes: list[int], runs: list[dict], cell: Callable[..., str]) -> None:
    print(f"| {unit} |", *(f"{times}x |" for times in sizes))
    print("|---|" + "---|" * len(runs))
    for name in runs[0]:
        print(f"| {name} |", *(f"{cell(run[name])} |" for run in runs))


def spread(taken: list[float]) -> str:
    return f"{statistics.median(taken):.0f} / {statistics.quantiles(taken, n=20)[-1]:.0f}"


def main() -> None:
    options = parser(__doc__).parse_args()
    novel = options.novel.read_text(encoding="utf-8-sig")
    runs = [measure(novel, options.model, times) for times in options.times]
    table("Median / 95th percentile, ms", options.times, runs, spread)


if __name__ == "__main__":
    main()
