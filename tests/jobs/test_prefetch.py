import threading

import pytest

from app.jobs import prefetch
from app.speech.hints import Underway
from app.store import cache_progress
from app.store.tables import CacheProgress
from tests.harness import until
from tests.scripted import ScriptedWriter, scripted
from tests.speech.helpers import Pieces

OLD, NEW = "The letters are from Ilan.", "The letters are from the priest."
IDEA, QUESTION = "Mara burns the letters before the funeral.", "Why does Mara burn the letters?"
SCENE = "She crossed at dawn, when the ferryman was still asleep in his hut."


@pytest.fixture
def mentat(open_mentat, monkeypatch):
    monkeypatch.setattr(prefetch, "_QUIET_SECONDS", 0.05)
    return open_mentat(scripted(QUESTION, "Who is she spiting?"))


def has_read(mentat, holds):
    return until(lambda: next(filter(holds, mentat.models.writer.read[::-1]), None))


def opened(mentat):
    """A project that has been read, its one note, and a session."""
    project = mentat.project()
    note = mentat.post(f"{project}/notes", text=OLD)
    session = mentat.session(project)
    mentat.result(f"{session}/interrogate", text=IDEA)
    has_read(mentat, lambda prompt: prompt[-2].text == QUESTION)
    return project, note, session


def test_what_is_read_while_the_writer_types_is_the_prompt_that_is_sent(mentat):
    project, _, session = opened(mentat)
    mentat.post(f"{project}/typing", session_id=session.rpartition("/")[2], text="Out of spite.")
    read = has_read(mentat, lambda prompt: prompt[-1].text == "Out of spite.")
    first = has_read(mentat, lambda prompt: prompt[-1].text == "Message: Out of spite.")
    before = len(mentat.models.writer.prompts)
    mentat.result(f"{session}/interrogate", text="Out of spite.")
    assert mentat.models.writer.prompts[before] == read
    assert first in mentat.models.writer.choices


@pytest.mark.parametrize(("then", "is_finished"), [("Out of spite", True), ("For love", False)])
def test_what_is_being_read_is_finished_if_the_writer_only_types_on(mentat, then, is_finished):
    project, _, _ = opened(mentat)
    writer, began, typed = mentat.models.writer, threading.Event(), threading.Event()

    def read_slowly(prompt, watch, *, keep=False):
        if prompt[-1].text.endswith("Out of"):
            began.set()
            typed.wait()
            watch.poll()
        writer.read.append(list(prompt))
        return True

    writer.read_ahead = read_slowly
    prefetcher, id = mentat.services.prefetcher, project.rpartition("/")[2]
    prefetcher.expect(prefetch.Expected(id, None, "Out of"))
    assert began.wait(30)
    prefetcher.expect(prefetch.Expected(id, None, then))
    typed.set()
    has_read(mentat, lambda prompt: prompt[-1].text == f"Message: {then}")
    assert any(prompt[-1].text == "Message: Out of" for prompt in writer.read) is is_finished


def test_a_reply_does_not_wait_for_many_notes_and_they_are_read_afterwards(mentat, monkeypatch):
    monkeypatch.setattr(prefetch, "_QUIET_SECONDS", 60)
    project, writer = mentat.project(), mentat.models.writer
    writer.pace, first = 0.02, "Note 0: the river rises."
    for number in range(30):
        mentat.post(f"{project}/notes", text=f"Note {number}:" + " the river rises." * 50)
    session = mentat.session(project)
    assert len(mentat.result(f"{session}/interrogate", text=IDEA)["left_out"]) > 20
    monkeypatch.setattr(prefetch, "_QUIET_SECONDS", 0.05)
    mentat.services.prefetcher.wake()
    has_read(mentat, lambda prompt: first in prompt[0].text)
    assert mentat.result(f"{session}/interrogate", text="Out of spite.")["left_out"] == []


@pytest.mark.parametrize("is_the_first_turn", [True, False])
def test_a_pause_begins_the_very_reply_that_will_be_asked_for(mentat, is_the_first_turn):
    writer, text = mentat.models.writer, "Mara does it out of spite."
    project, _, session = opened(mentat)
    mentat.post(f"{project}/bible", name="Ilan", kind="person", aliases=["spite"])
    session_id = None if is_the_first_turn else session.rpartition("/")[2]
    turns, before = mentat.get(f"{session}/turns"), len(writer.prompts)
    writer.ahead = ScriptedWriter("Who is she spiting?")
    mentat.post(f"{project}/typing", session_id=session_id, text=text)
    [begun] = until(lambda: writer.ahead.prompts)
    assert "Ilan (also spite)" in begun[-1].text
    assert mentat.get(f"{session}/turns") == turns
    session = mentat.session(project) if is_the_first_turn else session
    mentat.result(f"{session}/interrogate", text=text)
    assert (writer.prompts[before], writer.seeds[before]) == (begun, writer.ahead.seeds[0])


def test_a_pause_in_a_hands_free_turn_begins_its_reply(mentat):
    opened(mentat)
    ahead = mentat.models.writer.ahead = ScriptedWriter("Who is she spiting?")
    mentat.services.speech_service.follow = lambda path, hints: Underway("Out of spite.", 0.7)
    Pieces(mentat, live=True, hands_free=True).put(0, b"audio")
    [begun] = until(lambda: ahead.prompts)
    assert [message.text for message in begun[-2:]] == [QUESTION, "Out of spite."]


def test_an_edit_is_appended_then_folded_in_and_only_then_forgotten(mentat):
    _, note, _ = opened(mentat)
    writer, order = mentat.models.writer, []
    writer.forget = lambda text: order.append((text, list(writer.read)))
    mentat.patch(f"/notes/{note['id']}", text=NEW, revision=1)
    [(forgotten, read)] = until(lambda: order)
    assert forgotten == OLD
    assert any(OLD in prompt[0].text and NEW in prompt[-1].text for prompt in read)
    assert NEW in read[-1][0].text
    assert not any(OLD in message.text for message in read[-1])


def test_a_wording_that_the_new_one_holds_is_not_forgotten(mentat):
    project, note, _ = opened(mentat)
    mentat.patch(f"/notes/{note['id']}", text=f"{OLD} Or so she thinks.", revision=1)
    has_read(mentat, lambda prompt: "Or so she thinks." in prompt[0].text)
    other = mentat.post(f"{project}/notes", text="A submarine.")
    mentat.client.delete(f"/api/notes/{other['id']}")
    assert until(lambda: mentat.models.writer.forgotten) == ["A submarine."]


def test_a_trashed_note_or_scene_is_forgotten(mentat):
    project, note, _ = opened(mentat)
    loose = mentat.post("/inbox", text="A zeppelin.")
    scene = mentat.post(f"{project}/prose", title="One", text=f"Dawn.\n\nYes.\n\n{SCENE}")
    for path in (f"notes/{note['id']}", f"notes/{loose['id']}", f"prose/{scene['id']}"):
        mentat.client.delete(f"/api/{path}").raise_for_status()
    until(lambda: set(mentat.models.writer.forgotten) == {OLD, "A zeppelin.", "Dawn.", SCENE})


def test_a_trashed_project_is_forgotten_with_its_sessions(mentat):
    project, _, _ = opened(mentat)
    mentat.client.post(f"{project}/trash")
    until(lambda: set(mentat.models.writer.forgotten) == {OLD, IDEA, QUESTION})


def test_a_project_deleted_for_good_while_it_is_being_forgotten_leaves_nothing(mentat):
    project, _, _ = opened(mentat)
    id = project.rpartition("/")[2]
    mentat.client.post(f"{project}/trash")
    mentat.client.delete(f"/api/trash/{id}").raise_for_status()
    with mentat.services.store.write() as db:
        cache_progress.mark_forgotten(db, cache_progress.Outdated(id, 1, set()))
    with mentat.services.store.read() as db:
        assert db.get(CacheProgress, id) is None
