"""A mentat that holds one of everything, in which each text is whatever a test gives."""

import re
import sqlite3
from contextlib import closing, contextmanager

from app.engine.abilities import Models
from app.speech import audio
from tests import harness, revising, stocking
from tests.exchange.importer import Importer
from tests.faults import audit
from tests.scripted import ScriptedJudge, ScriptedWriter, credulous, objecting_to, reading
from tests.speech.helpers import Pieces, dictate, hears
from tests.speech.sounds import silence
from tests.tools.tool_session import Recorder

_TABLES = {
    "projects": "project",
    "notes": "note",
    "prose": "prose",
    "intents": "intent",
    "sessions": "session",
    "turns": "turn",
    "jobs": "job",
    "imports": "job WHERE kind = 'import'",
    "proposals": "proposal",
    "drafts": "proposal WHERE kind = 'sparring'",
    "snapshots": "milestone",
    "rivals": "sitting",
    "differences": "origin",
    "dictations": "dictation",
    "voice": "voicecard",
    "entries": "bibleentry",
    "facts": "fact",
    "tasks": "task",
    "comments": "comment",
    "findings": "finding",
    "replacements": "replacement",
    "trash": "note WHERE removed",
}
"""What the id names in a path that begins so."""
_FIELDS = {
    "project": "projects",
    "within": "projects",
    "session": "sessions",
    "intent": "intents",
    "card": "voice",
    "voice_card": "voice",
    "snapshot": "snapshots",
    "draft": "jobs",
    "into": "entries",
} | dict.fromkeys(
    ("prose", "ends_at", "chapter", "parent", "before", "from", "until", "under"), "prose"
)
"""The same for a field, less any `_id` at its end."""


class _Echo(ScriptedWriter):
    """Gets its words past the gate in each move."""

    def __init__(self, words):
        # The gate refuses a tag that is short enough for a chat template's, and an open quotation.
        echoed = re.sub(r"</\w+>", "", words)
        lines = {
            "Weak point": f"Why does Mara swim {echoed} here?",
            "Draft": f"The river rose {echoed} all night. Nobody slept.",
            "Intent": f"Mara never rows {words}.",
            "Title": f"Mara sells the ferry {echoed}",
        }
        super().__init__(
            f"rename [1] to Ash {echoed}\nswap [1] with [2]\nDone.",
            lines=lines,
            pick=reading({"Make this an intent": ("rule",), "Write a sparring draft": ("write",)}),
        )


def _no_download(part, *_):
    raise AssertionError(f"a request would have downloaded {part.title}")


class Furnished:
    def __init__(self, mentat, folder, words):
        self.mentat, self.data = mentat, mentat.services.data
        self._fit_out(folder, words)
        self._furnish(words)
        audit.idle(self.data)
        self.ids = {
            start: [id for (id,) in audit.rows(self.data, f"SELECT id FROM {table} ORDER BY rowid")]
            for start, table in _TABLES.items()
        }
        assert all(self.ids.values()), self.ids
        self._as_furnished = sqlite3.connect(":memory:")
        with closing(sqlite3.connect(mentat.services.store.path)) as live:
            live.backup(self._as_furnished)

    def ids_for(self, path, field):
        """The records that a field of this route could name. Empty if it names none."""
        start = path.removeprefix("/api").split("/")[1]
        return self.ids.get(start if field == "id" else _FIELDS.get(field.removesuffix("_id")), [])

    def faults(self):
        """The jobs that met an error which nobody foresaw."""
        audit.idle(self.data)
        return audit.rows(
            self.data, "SELECT kind, request FROM job WHERE error LIKE '%of its own%'"
        )

    def reset(self):
        harness.until(lambda: not self.mentat.services.runner.running)
        store = self.mentat.services.store
        with store._one_writer, closing(sqlite3.connect(store.path, timeout=60)) as live:
            self._as_furnished.backup(live)
            store._files.settle()  # Or mentat would take it that its database had been replaced.

    def _fit_out(self, folder, words):
        speech_service, sound = (
            self.mentat.services.speech_service,
            audio.wav(silence(0.1), audio.RATE),
        )
        hears(self.mentat, f"Mara sells the ferry {words}.", f"Her brother hears of it {words}.")
        self.mentat.services.model_manager.loader.library.fetch = _no_download
        speech_service.clip = lambda *_: sound
        speech_service._fetch = speech_service._synthesizer.call = lambda *_, **__: sound
        (self.data / "tools.toml").write_text(Recorder(folder).declaration)
        self.mentat.post("/tools/read")

    def _furnish(self, words):
        mentat, text = self.mentat, f"Mara swam {words} across."
        project, client = mentat.project(words), mentat.client
        for kind in ("notes", "notes", "intents"):
            mentat.post(f"{project}/{kind}", text=text)
        scenes = [
            f"/prose/{mentat.post(f'{project}/prose', title=words, text=text, tags=[words])['id']}"
            for _ in range(3)
        ]
        loose, binned = (f"/notes/{mentat.post('/inbox', text=text)['id']}" for _ in range(2))
        for discard in (binned, scenes.pop()):
            client.delete(f"/api{discard}")
        mentat.post(f"{project}/snapshots", name=words)
        for tab in ("one", "other"):
            save = {"sitting": tab, "sequence": 1, "revision": 1, "text": f"{text} {tab} {words}"}
            client.put(f"/api{scenes[1]}/text", json=save)
        for ending in ("once", "twice"):
            book = f"# {words}\n\n## One {words}\n\n{text} {text} {ending}\n\n## Two\n\nRain."
            Importer(mentat, project).bring(f"{words.replace('/', '')}.md", book)
        dictate(mentat, b"audio", name=f"{words}.wav")
        Pieces(mentat, name=words).put(0, b"audio")

        session = mentat.session(project, f"That is settled: Mara never rows {words}.", text)
        mentat.result(f"{session}/interrogate", text=text)
        mentat.result(f"{project}/check")
        mentat.result(f"{loose}/propose")
        mentat.result(f"{session}/propose", text=f"Make this an intent: Mara never rows {words}.")
        mentat.result(f"{session}/propose", text=f"Write a sparring draft of the flood {words}.")
        mentat.result(f"{session}/tools/record", text=f'Record "{words}".')
        mentat.result(f"{project}/restructure", text=f"It drags {words}.")
        mentat.result(f"{project}/notes/merge")
        mentat.result("/inbox/sort")
        stocking.stock(mentat, project, words)
        revising.revision(mentat, project, words)


@contextmanager
def furnished(folder, words):
    def rule(passage, claim):
        return (objecting_to(" one ") if " one " in passage + claim else credulous)(passage, claim)

    models = Models(_Echo(words), ScriptedJudge(rule))
    with harness.opened(folder / "data", models) as mentat:
        yield Furnished(mentat, folder, words)
