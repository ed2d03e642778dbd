"""Time every feature once, through its page, the API and the command, at two sizes of project.

python -m bench.features NOVEL.txt [--model starter|FILE.gguf] [--times 1 10]
"""

import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from app.core.text import sentences
from bench import large_project
from bench.speed.product import NO_ANSWER
from tests import command
from tests.exchange.importer import Importer

TURNS, INBOX = 20, 40
PATIENCE_SECONDS = 900


class Stopwatch(dict):
    def __call__(self, name, action, /, *arguments, **options):
        began = time.perf_counter()
        outcome = action(*arguments, **options)
        self[name] = time.perf_counter() - began
        print(f"{name}: {self[name]:.2f} s", file=sys.stderr)
        return outcome


def result(api, path, **body):
    *_, job = api.states(api.post(path, **body))
    if job["state"] != "done":
        assert job["error"].startswith(NO_ANSWER), job["error"]
        print(job["error"], file=sys.stderr)
    return job["result"]


def moves(timed, api, home, scene, lines, times):
    """Gives the session. It and the inbox grow with the project."""
    session = api.session(home, *lines[: TURNS * times])
    for line in lines[-INBOX * times :]:
        api.post("/inbox", text=line)
    move = partial(result, api)
    timed("API: first reply", move, f"{session}/interrogate", text=lines[-1])
    timed("API: next reply", move, f"{session}/interrogate", text=lines[-2])
    timed("API: distill", move, f"{session}/distill")
    timed("API: crystallize", move, f"{session}/propose", text="Make an intent: Jane cannot swim.")
    timed("API: check a scene", move, f"{scene}/check")
    timed("API: ask the manuscript", move, f"{session}/interrogate", text="Who wrote the letter?")
    timed("API: ask it again", move, f"{session}/interrogate", text="Who opened the door?")
    timed("API: a scene's continuity", move, f"{scene}/continuity")
    intent = api.post(f"{home}/intents", text="The house has no garden.")
    timed("API: what an intent would break", move, f"/intents/{intent['id']}/consequences")
    timed("API: look for duplicate notes", move, f"{home}/notes/merge")
    timed("API: sort the inbox", move, "/inbox/sort")
    request = "Move chapter 7 before chapter 2"
    [outline] = timed("API: restructure", move, f"{home}/restructure", text=request)["proposals"]
    timed("API: approve that", api.post, f"/proposals/{outline['id']}/approve")
    timed("API: undo that", api.post, f"/proposals/{outline['id']}/undo")
    return session


def keeping(timed, api, home, scene):
    """Gives the snapshot."""
    snapshot = timed("API: take a snapshot", api.post, f"{home}/snapshots", name="Before")
    api.patch(scene, text="Cut.", revision=api.get(scene)["revision"])
    timed("API: go back to it", api.post, f"/snapshots/{snapshot['id']}/restore")
    book = Importer(api, home)
    for kind in ("docx", "epub", "project"):
        timed(f"API: export {kind}", book.export, kind)
    manuscript = timed("API: export md", book.export, "md").content
    copy = Importer(api)
    timed("API: import md", copy.bring, "book.md", manuscript)
    timed("API: import it again", copy.bring, "book.md", manuscript)
    assert api.client.post(f"{copy.project}/trash").is_redirect
    delete(timed, "a project", api, copy.project)
    return f"/snapshots/{snapshot['id']}"


def delete(timed, what, api, path):
    """It is refused while a job runs, as the search for a proposal's conflicts may still do."""
    address = f"/api/trash/{path.rpartition('/')[2]}"
    request = partial(api.client.delete, address, timeout=PATIENCE_SECONDS)
    while (reply := timed(f"API: delete {what} for good", request)).status_code == 409:
        time.sleep(5)
    reply.raise_for_status()


def pages(timed, api, home, scene, session, snapshot):
    """Those that `bench.large_project` leaves out."""
    note = api.post(f"{home}/notes", text="The harbour freezes before the wedding can be held.")
    api.client.delete(f"/api/notes/{note['id']}").raise_for_status()
    paths = {
        "session": session,
        "review": "/review",
        "intents": f"{home}/intents",
        "findings": f"{scene}/drift",
        "history": f"{scene}/history",
        "snapshot": snapshot,
        "restructure": f"{home}/restructure",
        "duplicate notes": f"{home}/notes/merge",
        "sorting": "/inbox/sort",
        "export": f"{home}/export",
        "trash": "/trash",
        "what deleting a note takes": f"/trash/{note['id']}/delete",
        **{name: f"/{name}" for name in ("backups", "devices", "dictations", "models", "tools")},
    }
    for name, path in paths.items():
        timed(f"page: {name}", api.client.get, path).raise_for_status()
    delete(timed, "a note", api, note["id"])


def commands(timed, data, scratch):
    def run(name, *arguments):
        timed(f"command: {name}", command.run, *arguments, "--data", data).check_returncode()

    run("export docx", "export", "-o", scratch / "book.docx")
    run("backup", "backup", scratch / "all.zip")
    run("restore", "restore", scratch / "all.zip")
    run("import docx", "import", scratch / "book.docx")
    timed("command: doctor", command.run, "doctor", "--data", data)


def measure(novel, model, times):
    timed = Stopwatch()
    lines = [" ".join(span.text.split()) for span in sentences(novel) if len(span.text) > 80]
    with TemporaryDirectory() as folder:
        data = Path(folder) / "data"
        project, scenes = large_project.fill(data, novel, times)
        home, scene = f"/projects/{project}", f"/prose/{scenes[len(scenes) // 2]}"
        with command.serve(data, "--model", model) as served:
            api = served.ready().api
            session = moves(timed, api, home, scene, lines, times)
            pages(timed, api, home, scene, session, keeping(timed, api, home, scene))
        commands(timed, data, Path(folder))
    return timed


def main():
    options = large_project.parser(__doc__).parse_args()
    novel = options.novel.read_text(encoding="utf-8-sig")
    runs = [measure(novel, options.model, times) for times in options.times]
    large_project.table("Seconds", options.times, runs, "{:.2f}".format)


if __name__ == "__main__":
    main()
