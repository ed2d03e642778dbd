import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.core import limits
from app.core.errors import ModelError
from tests import harness
from tests.speech.helpers import Pieces, dictate, hears, send

IDEA = "Mara cannot swim."
AUDIO = bytes(range(256)) * 8


@pytest.fixture
def mentat(open_mentat):
    mentat = open_mentat()
    mentat.told = hears(mentat, IDEA)
    return mentat


def inbox(mentat):
    return [note["text"] for note in mentat.get("/inbox")]


def files(folder):
    return [path.read_bytes() for path in folder.iterdir()]


def test_a_file_becomes_a_raw_note_and_keeps_its_audio(mentat):
    result = dictate(mentat, AUDIO)["result"]
    [note] = mentat.get("/inbox")
    assert (result["text"], note["text"], note["state"]) == (IDEA, IDEA, "raw")
    assert mentat.get(f"/dictations/{result['dictation_id']}")["note_ids"] == [note["id"]]
    assert mentat.client.get(f"/api/dictations/{result['dictation_id']}/audio").content == AUDIO


def test_a_file_repeated_under_one_key_is_kept_once(mentat):
    jobs = [send(mentat, AUDIO, headers={"Idempotency-Key": "k"}).json() for _ in range(2)]
    assert jobs[0]["id"] == mentat.ended(jobs[1])["id"]
    assert (inbox(mentat), files(mentat.services.data / "audio")) == ([IDEA], [AUDIO])


@pytest.mark.parametrize("seed", range(5))
def test_pieces_lost_repeated_and_overlapping_make_one_whole_note(mentat, seed):
    chance, recording, arrived = random.Random(seed), Pieces(mentat, live=True), 0
    while arrived < len(AUDIO):
        offset = max(0, arrived + chance.randint(-300, 100))
        reply = recording.put(offset, AUDIO[offset : offset + chance.randint(0, 600)])
        assert reply.status_code == (409 if offset > arrived else 200)
        arrived = reply.json().get("size", arrived)
    with ThreadPoolExecutor() as pool:
        jobs = list(pool.map(lambda _: recording.finish(len(AUDIO)).json(), range(3)))
    assert len({mentat.ended(job)["id"] for job in jobs}) == 1
    assert recording.put(0, AUDIO).json()["size"] == len(AUDIO)
    assert (inbox(mentat), recording.audio()) == ([IDEA], AUDIO)


def test_audio_that_has_arrived_cannot_be_changed(mentat):
    recording = Pieces(mentat)
    recording.put(0, AUDIO)
    assert "Different audio" in recording.put(10, b"other").json()["detail"]
    assert "2,048 bytes" in recording.finish(len(AUDIO) + 1).json()["detail"]
    recording.finish(len(AUDIO))
    assert "finished" in recording.put(len(AUDIO), b"more").json()["detail"]
    assert recording.audio() == AUDIO


def test_a_recording_goes_on_across_a_restart(tmp_path):
    with harness.opened(tmp_path) as mentat:
        first = Pieces(mentat)
        first.put(0, AUDIO[:100])
    with harness.opened(tmp_path) as mentat:
        hears(mentat, IDEA)
        again = Pieces(mentat)
        again.path = first.path
        assert again.put(0, b"").json()["size"] == 100
        again.put(100, AUDIO[100:])
        mentat.ended(again.finish(len(AUDIO)).json())
        assert (inbox(mentat), again.audio()) == ([IDEA], AUDIO)


def test_words_meant_for_a_page_become_a_note_only_if_it_never_got_them(mentat):
    recording = Pieces(mentat)
    recording.put(0, AUDIO)
    assert mentat.ended(recording.finish(len(AUDIO), note=False).json())["result"]["text"] == IDEA
    assert inbox(mentat) == []
    for _ in range(2):
        recording.finish(len(AUDIO))
    assert inbox(mentat) == [IDEA]


def test_a_recording_that_never_ends_can_be_transcribed_as_it_stands(mentat):
    recording = Pieces(mentat)
    recording.put(0, AUDIO)
    assert "Its end has not arrived" in mentat.client.get("/dictations").text
    for _ in range(2):
        mentat.client.post(f"{recording.path.removeprefix('/api')}/salvage")
    assert harness.until(lambda: inbox(mentat)) == [IDEA]
    assert len(files(mentat.services.data / "audio")) == 2
    assert recording.put(len(AUDIO), b"the rest").is_success


def test_a_recording_whose_audio_is_gone_cannot_be_salvaged(mentat):
    recording = Pieces(mentat)
    recording.put(0, AUDIO)
    shutil.rmtree(mentat.services.data / "audio")
    assert mentat.client.post(f"{recording.path.removeprefix('/api')}/salvage").status_code == 404


def test_a_project_trashed_meanwhile_sends_the_note_to_the_inbox(mentat):
    project = mentat.project()
    recording = Pieces(mentat, project_id=project.rpartition("/")[2])
    recording.put(0, AUDIO)
    assert mentat.client.post(f"{project}/trash").is_success
    mentat.ended(recording.finish(len(AUDIO)).json())
    assert inbox(mentat) == [IDEA]


def test_a_failed_transcription_keeps_the_audio_and_can_be_tried_again(mentat):
    def crash(*_, **__):
        raise ModelError("Dictation crashed.")

    mentat.services.speech_service.transcribe = crash
    job = dictate(mentat, AUDIO)
    assert job["error"] == "Dictation crashed."
    hears(mentat, IDEA)
    assert mentat.result(f"/jobs/{job['id']}/retry")["text"] == IDEA


def test_more_than_a_note_holds_becomes_several(mentat):
    sentences = [f"Sentence {number} {'goes on ' * 120}and ends." for number in range(150)]
    hears(mentat, *sentences)
    dictate(mentat, AUDIO)
    assert len(inbox(mentat)) == 2
    assert " ".join(inbox(mentat)) == " ".join(sentences)


def test_bad_requests_name_their_cause_and_leave_nothing(mentat, monkeypatch):
    assert send(mentat, b"").json()["detail"] == "That file is empty."
    assert send(mentat, AUDIO, project_id="none").json()["detail"] == "There is no such project."
    assert "language" in send(mentat, AUDIO, language="German").json()["detail"]
    assert "recorded" in send(mentat, AUDIO, recorded="0001-01-01T00:00+09:00").json()["detail"]
    assert mentat.client.put("/api/dictations/token/audio?offset=0").status_code == 422
    assert Pieces(mentat).finish(1).status_code == 404
    assert Pieces(mentat).put(5, b"late").status_code == 409
    monkeypatch.setattr(limits, "AUDIO_BYTES", 2**20)
    assert "at most 1 MB" in Pieces(mentat).put(0, bytes(2**20 + 1)).json()["detail"]
    assert files(mentat.services.data / "audio") == []
    assert "has not arrived" not in mentat.client.get("/dictations").text


def test_a_files_name_stays_text(mentat):
    job = dictate(mentat, b"<script>", name="../<b>é\r\n.html")
    reply = mentat.client.get(f"/api/dictations/{job['result']['dictation_id']}/audio")
    assert reply.headers["content-type"] == "application/octet-stream"
    assert reply.headers["content-disposition"].startswith("attachment")
    assert "<b>é" not in mentat.client.get("/dictations").text


def test_the_hints_are_the_writers_own_spellings(mentat):
    def names(**fields):
        dictate(mentat, AUDIO, **fields)
        return {name.text for name in mentat.told[-1].names if name.is_certain}

    mentat.told = hears(mentat, "They find Isolda.")
    ours, other = mentat.project("Ferry"), mentat.project("Essay")
    mentat.post(f"{ours}/intents", text="Nobody trusts Ysolde.")
    mentat.post(f"{ours}/prose", title="One", text="She came to Brannoch.")
    mentat.post(f"{other}/notes", text="Quote from Montaigne.")
    assert names() == {"Ysolde", "Brannoch", "Montaigne"}
    assert names(project_id=ours.rpartition("/")[2]) == {"Ysolde", "Brannoch"}
    [misheard] = mentat.get("/inbox")
    mentat.patch(f"/notes/{misheard['id']}", revision=1, project_id=other.rpartition("/")[2])
    assert "Isolda" not in names()
    mentat.patch(f"/notes/{misheard['id']}", revision=2, text="They find Yseult.")
    assert "Yseult" in names()
    assert (mentat.told[-1].language, mentat.told[-1].insists) == ("en", False)


def test_audio_is_in_the_backups_here_and_on_the_other_disk(mentat, tmp_path):
    (other := tmp_path / "other").mkdir()
    backups, recording = mentat.services.backups, Pieces(mentat)
    backups.also_to(other)
    recording.put(0, AUDIO[:100])
    backups.make()
    recording.put(100, AUDIO[100:])
    mentat.ended(recording.finish(len(AUDIO)).json())
    backup = backups.make()
    assert files(backups.folder / "audio") == files(next(other.glob("*/audio"))) == [AUDIO]

    shutil.copytree(backups.folder / "audio", tmp_path / "restored" / "audio")
    shutil.copyfile(backup, tmp_path / "restored" / "mentat.sqlite3")
    with harness.opened(tmp_path / "restored") as restored:
        assert restored.client.get(f"{recording.path}/audio").content == AUDIO
