"""A mentat with something on every kind of page, and the way to each of them."""

import re

from app import sample
from app.remote import devices, setting_up
from app.remote.device_registry import DeviceRegistry
from tests import stocking
from tests.revising import revision
from tests.scripted import ScriptedJudge, literal, objecting_to, reading, scripted
from tests.speech.helpers import dictate, hears
from tests.tools.tool_session import ToolSession

DRAFT = "The skiff nosed into the reeds as the light went. Nobody was waiting."
BOOK = "# Salt\n\nThe council met in the schoolroom {}.\n\n# Bread\n\nIlan came at noon.\n"


def models():
    def judge(passage, claim):
        drifts = "Mara swam across" in f"{passage} {claim}" and "swim" in f"{passage} {claim}"
        return (objecting_to("swam") if drifts else literal)(passage, claim)

    lines = {"Draft": DRAFT, "Intent": "Mara rows the ferry herself.", "Value": "night ferries"}
    pick = reading({"Make that an intent": ("rule",), "Next: Also": ("new",)})
    return scripted("Why does she row alone?", lines=lines, pick=pick, judge=ScriptedJudge(judge))


def populate(mentat, searxng):
    """The path of each page, by a name for its picture."""
    with mentat.services.store.write() as db:
        project = f"/projects/{sample.load(db).id}"
    pages = {name: f"/{name}" for name in ("review", "models", "voice", "backups", "import")}
    pages |= {name: f"{project}/{name}" for name in ("prose", "drift", "export")}
    pages |= {"home": "/", "project": project, "search": "/search?q=ferry", "error": "/nowhere"}
    for fill in (
        manuscript,
        imports,
        ideas,
        talk,
        dictations,
        remote_access,
        stocking.stock,
        revision,
    ):
        pages |= fill(mentat, project)
    return pages | tools(mentat, searxng)


def manuscript(mentat, project):
    ash, crossing, _ = (f"/prose/{one['id']}" for one in mentat.get(f"{project}/prose"))
    snapshot = mentat.post(f"{project}/snapshots", name="First draft")
    text = mentat.get(ash)["text"]
    mentat.patch(ash, revision=1, text=text.replace("Tuesday", "Sunday"))
    rival = {"sitting": "a" * 32, "sequence": 1, "revision": 1, "text": f"{text}\n\nIt rained."}
    assert mentat.client.put(f"/api{ash}/text", json=rival).json()["aside"]
    cut = mentat.post(f"{project}/prose", title="Zurich", text="They took the night train.")["id"]
    mentat.client.delete(f"/api/prose/{cut}")
    mentat.result(f"{project}/check")
    mentat.result(f"{project}/restructure", text="open with The crossing")
    sparring = mentat.client.post(f"{crossing}/spar", data={"text": "Mara lands the skiff"}).url
    mentat.ended({"id": sparring.params["draft"]})
    return {
        "editor": crossing,
        "editor-rivals": ash,
        "sparring": f"{crossing}/sparring?{sparring.query.decode()}",
        "findings": f"{crossing}/drift",
        "history": f"{ash}/history?number=1",
        "snapshot": f"/snapshots/{snapshot['id']}",
        "restructure": f"{project}/restructure",
        "trash": "/trash",
        "delete-for-good": f"/trash/{cut}/delete",
    }


def imports(mentat, _):
    project = mentat.project("The Council")

    def send(text, **fields):
        files = {"file": ("council.md", text)}
        job = mentat.client.post(f"/api{project}/imports", files=files, data=fields).json()
        return f"/imports/{mentat.ended(job)['id']}"

    preview = send(BOOK.format("at dawn"), preview=True)
    send(BOOK.format("at dawn"))
    return {
        "import-preview": preview,
        "import-mending": f"{preview}/split",
        "imported": send(BOOK.format("after dark")),
        "differences": f"{project}/differences",
    }


def ideas(mentat, project):
    for text in ("The old miller limps.", "The old miller limps badly."):
        note = mentat.post(f"{project}/notes", text=text)
    mentat.result(f"{project}/notes/merge")
    loose = mentat.post("/inbox", text="Mara keeps the burnt ledger under the ferry seat.")
    mentat.post("/inbox", text="An essay on how lamps changed our nights.")
    mentat.result(f"/notes/{loose['id']}/propose")
    mentat.result("/inbox/sort")
    return {
        "notes": f"{project}/notes",
        "note": f"/notes/{note['id']}",
        "merge": f"{project}/notes/merge",
        "sort": "/inbox/sort",
        "intents": f"{project}/intents",
        "intent": f"/intents/{mentat.get(f'{project}/intents')[0]['id']}",
    }


def talk(mentat, project):
    ended = f"/sessions/{mentat.get(f'{project}/sessions')[-1]['id']}"
    mentat.result(f"{ended}/distill")
    session = mentat.session(project)
    job = mentat.post(f"{session}/interrogate", text="Mara rows the ferry herself, every night.")
    mentat.ended(job)
    mentat.result(f"{session}/propose", text="Make that an intent.")
    card = re.search(r'href="(/voice/[0-9a-f]{16})"', mentat.client.get("/voice").text)[1]
    return {
        "session": session,
        "session-ended": ended,
        "sight": f"/jobs/{job['id']}/sight",
        "voice-card": card,
    }


def dictations(mentat, _):
    hears(mentat, "The priest keeps the keys.", "Also, the council meets on Fridays.")
    heard = dictate(mentat, b"audio")["result"]["dictation_id"]
    [note] = mentat.get(f"/dictations/{heard}")["note_ids"]
    return {
        "dictations": "/dictations",
        "dictation": f"/dictations/{heard}",
        "note-dictated": f"/notes/{note}",
        "capture": "/throw",
    }


def remote_access(mentat, _):
    registry = DeviceRegistry(mentat.services.data)
    setting_up.on_private_network(registry, 8517, "https://desk.example")
    devices.add(registry, "Phone", throws_only=False)
    return {"devices": "/devices"}


def tools(mentat, searxng):
    tool_session = ToolSession(mentat, mentat.services.data)
    mentat.client.post("/tools/example")
    tool_session.search_at(searxng.url)
    tool_session.run(tool_session.ask("Search the web for night ferries"))
    tool_session.ask("Commit to git")
    return {"tools": "/tools", "session-tools": tool_session.session}
