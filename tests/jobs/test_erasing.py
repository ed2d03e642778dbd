"""After each deletion, every byte of the data folder but its backups is searched."""

import subprocess
import threading
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from app.core.errors import StoreError
from app.core.words import ProposalKind
from app.jobs import records
from app.moves.results import Suggestion
from app.proposals import queue
from app.speech import audio
from app.store.backups import LIFETIME
from app.store.database import add
from app.store.recordings import Recordings
from app.store.tables import Job
from tests import harness
from tests.exchange.importer import Importer
from tests.harness import until
from tests.scripted import CONTRADICTS, ScriptedJudge, scripted
from tests.speech.helpers import Pieces, dictate, hears
from tests.speech.test_sorting import ESSAY, FERRY, TITLES, new_at_three
from tests.web.test_pages import crawl

SECRET = "Mara buried the zibeline ledger under the quince tree."
KEPT = "The ferry runs on Sundays until the ice comes."


@pytest.fixture
def mentat(open_mentat):
    judge = ScriptedJudge(lambda passage, claim: CONTRADICTS)
    reply = "Why is it that “Mara buried the zibeline ledger under the quince”?"
    return open_mentat(
        scripted(reply, reply, "Who else knows of “the zibeline ledger”?", judge=judge)
    )


def holding(mentat, word):
    files = (path for path in mentat.services.data.rglob("*") if path.is_file())
    # Closing the database or its log in this process would drop SQLite's locks.
    grep = ["grep", "-lia", "--", word, *(p for p in files if p.parent.name != "backups")]
    return subprocess.run(grep, capture_output=True, text=True).stdout.split()


def is_working(mentat):
    """A job that is still queued would begin in the middle of the deletion."""
    with mentat.services.store.read() as db:
        return records.live(db) or mentat.services.runner.running


def erase(mentat, path, word="zibeline"):
    """Trash it where it has to be, delete it, and show that nothing is left or broken."""
    record_id = path.rpartition("/")[2]
    until(lambda: not is_working(mentat))
    assert holding(mentat, word)
    if path.startswith("/projects"):
        mentat.client.post(f"{path}/trash")
    elif path.startswith(("/notes", "/prose")):
        mentat.client.delete(f"/api{path}")
    shown = mentat.client.get(f"/trash/{record_id}/delete")
    assert shown.is_success, shown.text
    reply = mentat.client.delete(f"/api/trash/{record_id}")
    assert reply.is_success, reply.text
    assert holding(mentat, word) == []
    assert mentat.get("/search", q=word) == []
    with mentat.services.store.read() as db:
        assert db.connection().exec_driver_sql("PRAGMA foreign_key_check").all() == []
    crawl(mentat.client, ["/"])
    return shown.text


def texts(mentat, path):
    return [one["text"] for one in mentat.get(path)]


def test_a_note_goes_with_its_history_its_session_and_every_quotation(mentat):
    project = mentat.project()
    mentat.post(f"{project}/notes", text=KEPT)
    note = mentat.post(f"{project}/notes", text=SECRET)
    mentat.client.post(f"/notes/{note['id']}/harden")
    other = mentat.session(project)
    mentat.result(f"{other}/interrogate", text=f"Back to the thaw. {SECRET} It matters.")
    mentat.result(
        f"{other}/interrogate", text="What of @[Mara buried the zibeline ledger under the…]"
    )
    note = mentat.get(f"/notes/{note['id']}")
    mentat.patch(f"/notes/{note['id']}", text="Reworded since.", revision=note["revision"])

    shown = erase(mentat, f"/notes/{note['id']}")
    assert "1 session" in shown
    assert texts(mentat, f"{project}/notes") == [KEPT]
    assert "Back to the thaw. [deleted] It matters." in mentat.client.get(other).text
    assert None in mentat.models.writer.forgotten


def test_a_chapter_takes_its_scenes_findings_and_import_and_retires_its_own_intent(mentat):
    book = Importer(mentat)
    book.bring("book.md", f"# One\n\n## Zibeline furs\n\n{SECRET}\n\n# Two\n\n## Ice\n\n{KEPT}\n")
    chapter, scene, *_ = book.get("prose")
    intent = book.add("intents", text="Mara never digs.", until_id=scene["id"])
    snapshot = book.add("snapshots", name="Before")
    assert SECRET in str(mentat.result(f"{book.project}/check"))

    assert "1 scene" in erase(mentat, f"/prose/{chapter['id']}")
    mentat.post(f"/snapshots/{snapshot['id']}/restore")
    assert book.prose() == [("Two", ""), ("Ice", KEPT)]
    assert book.get("intents") == []
    assert mentat.get(f"/intents/{intent['id']}").items() >= {"retired": True}.items()


@pytest.mark.parametrize(
    ("scope", "deleted", "left"),
    [("-D", "D", "-C"), ("-C", "C", "-B"), ("B-", "B", "2-"), ("B-D", "2", "B-B")],
)
def test_a_scope_ends_at_the_neighbour_of_what_is_deleted(mentat, scope, deleted, left):
    project, ids = mentat.project(), {"-": None}
    for chapter, scenes in (("1", "AB"), ("2", "CD"), ("3", "E")):
        ids[chapter] = mentat.post(f"{project}/prose", title=chapter, kind="chapter")["id"]
        for title in scenes:
            ids[title] = mentat.post(f"{project}/prose", title=title, parent_id=ids[chapter])["id"]
    ends = {"from_id": ids[scope[0]], "until_id": ids[scope[-1]]}
    mentat.post(f"{project}/intents", text="Mara never digs.", **ends)
    mentat.client.delete(f"/api/prose/{ids[deleted]}")
    assert "It will apply" in mentat.client.get(f"/trash/{ids[deleted]}/delete").text
    mentat.client.delete(f"/api/trash/{ids[deleted]}")
    [intent] = mentat.get(f"{project}/intents")
    assert (intent["from_id"], intent["until_id"]) == (ids[left[0]], ids[left[-1]])


def test_a_scene_goes_from_the_questions_about_it_and_from_titles(open_mentat):
    questions = ["Who sold her the zibeline?", "And was the zibeline stolen?"]
    mentat = open_mentat(scripted(*questions))
    passage = f"{KEPT} {KEPT[:-1]} again. {SECRET} She ran."
    passage = passage.replace("ferry runs", "zibeline barge sails").replace("Sundays", "Mondays")
    project = mentat.project()
    scene = mentat.post(f"{project}/prose", title="One", text=passage)
    session = mentat.session(project, passage, questions[0], "A trapper did.", questions[1])
    other = mentat.session(project, "What is hidden?", "Is “the zibeline ledger” hidden? By whom?")
    erase(mentat, f"/prose/{scene['id']}")
    shown = mentat.client.get(session).text
    assert ("A trapper did." in shown, "She ran" in shown) == (True, False)
    assert "[deleted] By whom?" in mentat.client.get(other).text


def test_a_scene_goes_from_a_files_waiting_text_of_another(mentat):
    book = Importer(mentat)
    book.bring("book.md", f"# Ice\n\n{KEPT}\n")
    [ice] = book.get("prose")
    mentat.patch(f"/prose/{ice['id']}", revision=ice["revision"], text=f"{KEPT} Edited here.")
    book.bring("book.md", f"# Ice\n\n{KEPT}\n\n{SECRET}\n\nThe thaw came late.\n")
    scene = book.add("prose", title="Orchard", text=SECRET)
    assert SECRET in mentat.client.get(f"{book.project}/differences").text
    erase(mentat, f"/prose/{scene['id']}")
    assert "thaw came late" in mentat.client.get(f"{book.project}/differences").text


def test_a_scene_that_left_a_deleted_chapter_survives_going_back_to_before_it_did(mentat):
    book = Importer(mentat)
    chapter = book.add("prose", title="Zibeline", kind="chapter", text="")
    scene = book.add("prose", title="Ice", text=KEPT, parent_id=chapter["id"])
    snapshot = book.add("snapshots", name="Before")
    mentat.post(f"/prose/{scene['id']}/move", parent_id=None)
    erase(mentat, f"/prose/{chapter['id']}")
    mentat.post(f"/snapshots/{snapshot['id']}/restore")
    assert book.prose() == [("Ice", KEPT)]


def test_a_project_takes_all_that_is_its_own_and_nothing_of_another(mentat):
    doomed, other = mentat.project("Zibeline"), mentat.project()
    for project, text in ((doomed, SECRET), (other, KEPT)):
        for kind in ("notes", "intents", "prose"):
            mentat.post(f"{project}/{kind}", title="One", text=text)
        mentat.session(project, text)
        mentat.result(f"{project}/check")
    mentat.result(f"{mentat.session(doomed)}/interrogate", text=SECRET)
    hears(mentat, SECRET)
    dictate(mentat, b"zibeline audio", project_id=doomed.rpartition("/")[2])
    before = {kind: mentat.get(f"{other}/{kind}") for kind in ("notes", "intents", "prose")}
    mentat.services.backups.make()

    erase(mentat, doomed)
    assert {kind: mentat.get(f"{other}/{kind}") for kind in before} == before
    assert len(mentat.get("/search", q="Sundays")) == 4


@pytest.mark.parametrize(("part", "word"), [(0, "brother"), (1, "nurses")])
def test_part_of_a_dictation_takes_its_own_audio_and_leaves_the_rest(open_mentat, part, word):
    mentat = open_mentat(scripted(*TITLES, pick=new_at_three))
    said = (*FERRY, *ESSAY)
    hears(mentat, *said)
    tone = 0.5 * np.sin(np.arange(3 * len(said) * audio.RATE, dtype=np.float32) / 5)
    recording = dictate(mentat, audio.wav(tone, audio.RATE))["result"]["dictation_id"]
    [proposal] = until(lambda: mentat.get("/proposals"))
    mentat.post(f"/proposals/{proposal['id']}/approve")
    notes = mentat.get("/inbox")
    mentat.services.backups.make()

    assert "keep their audio" in erase(mentat, f"/notes/{notes.pop(part)['id']}", word)
    assert mentat.get("/inbox") == notes
    assert f"/dictations/{recording}" in mentat.client.get(f"/notes/{notes[0]['id']}").text
    for folder in (mentat.services.data, mentat.services.backups.folder):
        left = audio.joined(list(audio.read(folder / "audio" / recording)))
        spoken = (left[3 * at * audio.RATE :][: int(2.5 * audio.RATE)] for at in range(len(said)))
        assert [round(float(abs(one).max()), 1) for one in spoken] == [
            0 if (at >= len(FERRY)) == part else 0.5 for at in range(len(said))
        ]


def test_a_recording_can_go_and_leave_its_note(mentat):
    hears(mentat, KEPT)
    dictation_id = dictate(mentat, b"zibeline audio")["result"]["dictation_id"]
    mentat.services.backups.make()
    erase(mentat, f"/dictations/{dictation_id}")
    assert texts(mentat, "/inbox") == [KEPT]


def test_a_session_goes_with_its_evidence_and_what_was_approved_stays(mentat):
    project = mentat.project()
    session = mentat.session(project, SECRET)
    with mentat.services.store.write() as db:
        job = add(db, Job(kind="distill", project_id=project.rpartition("/")[2], state="done"))
        suggestion = Suggestion(ProposalKind.INTENT, "Mara keeps a secret.", (SECRET,))
        made = queue.submit(db, suggestion, job, seen={}, session_id=session.rpartition("/")[2])
    mentat.post(f"/proposals/{made.id}/approve")

    erase(mentat, session)
    [intent] = mentat.get(f"{project}/intents")
    assert (
        "What it came from has been deleted" in mentat.client.get(f"/intents/{intent['id']}").text
    )


def test_only_what_was_put_aside_can_be_deleted(mentat):
    project = mentat.project()
    note = mentat.post("/inbox", text=KEPT)
    intent = mentat.post(f"{project}/intents", text=SECRET)
    for record_id in (note["id"], intent["id"], project.rpartition("/")[2]):
        assert mentat.client.delete(f"/api/trash/{record_id}").status_code == 409
    mentat.client.post(f"/intents/{intent['id']}/retire", data={"retired": True})
    erase(mentat, f"/intents/{intent['id']}")
    assert mentat.client.delete(f"/api/trash/{intent['id']}").status_code == 404
    assert texts(mentat, "/inbox") == [KEPT]


def test_a_copy_that_the_writer_keeps_is_named_and_untouched(mentat):
    project = mentat.project()
    scene = mentat.post(f"{project}/prose", title="The orchard", text=f"{KEPT} {SECRET}")
    session = mentat.session(project, SECRET)
    note = mentat.post(f"{project}/notes", text=SECRET)
    mentat.client.delete(f"/api/notes/{note['id']}")
    assert "The orchard" in mentat.client.get(f"/trash/{note['id']}/delete").text
    assert "deleted for good" in mentat.client.post(f"/trash/{note['id']}/delete").text
    assert mentat.get(f"/prose/{scene['id']}") == scene
    assert SECRET in mentat.client.get(session).text


def test_it_says_when_the_last_backup_that_holds_the_words_expires(mentat):
    def deleted(*, backed_up):
        note = mentat.post("/inbox", text=SECRET)
        if backed_up:
            mentat.services.backups.make()
        mentat.client.delete(f"/api/notes/{note['id']}")
        return mentat.client.delete(f"/api/trash/{note['id']}").json()

    assert deleted(backed_up=False)["expires"] is None
    expires = datetime.fromisoformat(deleted(backed_up=True)["expires"])
    assert abs(expires - datetime.now(UTC) - LIFETIME) < timedelta(hours=1)
    assert f"{expires.astimezone():%B %Y}" in mentat.client.get("/trash").text


def test_it_waits_for_work_that_may_have_read_the_words(open_mentat):
    go_on = threading.Event()

    def slow():
        go_on.wait(60)
        yield "Why the quince tree?"

    mentat = open_mentat(scripted(slow(), "Why the quince tree?"))
    session = mentat.session(mentat.project())
    job = mentat.post(f"{session}/interrogate", text=SECRET)
    until(lambda: mentat.get(f"/jobs/{job['id']}")["state"] == "running")
    reply = mentat.client.delete(f"/api/trash/{session.rpartition('/')[2]}")
    go_on.set()
    assert (reply.status_code, "is working" in reply.text) == (409, True)
    mentat.ended(job)
    erase(mentat, session)


def test_a_sweep_that_was_cut_short_is_finished_at_the_next_start(tmp_path, monkeypatch):
    def full(self, ids):
        raise StoreError("The disk is full.")

    with harness.opened(tmp_path) as mentat, monkeypatch.context() as broken:
        hears(mentat, KEPT)
        dictation_id = dictate(mentat, b"zibeline audio")["result"]["dictation_id"]
        broken.setattr(Recordings, "erase", full)
        assert "next starts" in mentat.client.delete(f"/api/trash/{dictation_id}").text
        assert holding(mentat, "zibeline")
    with harness.opened(tmp_path) as mentat:
        mentat.services.backups.make()
        assert holding(mentat, "zibeline") == []


def test_a_note_takes_what_was_said_aloud_in_its_session(mentat):
    note = mentat.post(f"{mentat.project()}/notes", text=KEPT)
    session = mentat.client.post(f"/notes/{note['id']}/harden").url.path
    hears(mentat, SECRET)
    recording = Pieces(mentat)
    recording.put(0, b"zibeline")
    mentat.ended(recording.finish(len(b"zibeline"), note=False).json())
    mentat.result(f"{session}/interrogate", text=SECRET)
    assert "1 dictation" in erase(mentat, f"/notes/{note['id']}")
