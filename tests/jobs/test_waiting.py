"""What the writer waits for never waits behind long work, through the API on scripted models."""

import threading
from contextlib import closing

import pytest

from app.core.errors import ModelError
from app.core.watch import Watch
from app.core.words import Move
from app.engine.abilities import Models
from app.engine.library import Library
from app.jobs import examining, priorities, scheduler, transcribing
from app.jobs.model_loader import Loader
from app.moves.check import Continuity
from app.speech.hints import Underway
from app.store.tables import CheckReport, Job
from tests import books
from tests.harness import until
from tests.jobs.stalling import FIRST, IDEA, StallingWriter
from tests.jobs.test_passes import CHIMNEYS, copying, counting_chimneys
from tests.jobs.test_scheduler import Clock
from tests.scripted import ScriptedJudge, ScriptedWriter, objecting_to, scripted
from tests.speech.helpers import Pieces, dictate, hears, send

MARSH = "Mara waded through the marsh."
DRIFT = "Mara swam across the river."


class Slow:
    """Work that polls its watch until the test lets it end."""

    def __init__(self):
        self.may_end, self.at_work = threading.Event(), []

    def __call__(self, watch):
        self.at_work.append(watch)
        try:
            while not self.may_end.wait(0.005):
                watch.poll()
        finally:
            self.at_work.remove(watch)


class SlowJudge(ScriptedJudge):
    """Slow over whatever it `is_slow_over`, which is the marsh unless a test says otherwise."""

    def __init__(self, rule):
        super().__init__(rule)
        self.slow, self.is_slow_over = Slow(), lambda asked: "marsh" in str(asked)

    def weigh(self, pairs, watch):
        if self.is_slow_over(pairs):
            self.slow(watch)
        return super().weigh(pairs, watch)

    def nearness(self, texts, others, watch):
        if self.is_slow_over([*texts, *others]):
            self.slow(watch)
        return super().nearness(texts, others, watch)


@pytest.fixture(autouse=True)
def endless_slices(monkeypatch):
    monkeypatch.setattr(scheduler, "SLICE_SECONDS", 10**6)


@pytest.fixture
def mentat(open_mentat):
    return open_mentat(Models(ScriptedWriter(FIRST), SlowJudge(objecting_to("swam"))))


@pytest.fixture
def replying(open_mentat):
    return open_mentat(Models(StallingWriter(), SlowJudge(objecting_to("swam"))))


def under_way(mentat, what="check"):
    """A long job, in the middle of a call to the judge."""
    project, _ = books.write(mentat, [f"{MARSH} {DRIFT}", MARSH])
    mentat.post(f"{project}/intents", text="Mara cannot swim.")
    for note in (MARSH, "The marsh is where Mara waded."):
        mentat.post(f"{project}/notes", text=note)
    job = mentat.post(f"{project}/{what}")
    until(lambda: mentat.models.judge.slow.at_work)
    return job


def state(mentat, job):
    return mentat.get(f"/jobs/{job['id']}")["state"]


def paused_for_a_reply(mentat):
    job = under_way(mentat)
    reply = mentat.post(f"{mentat.session(mentat.project())}/interrogate", text=IDEA)
    until(lambda: mentat.models.writer.prompts and not mentat.models.judge.slow.at_work)
    return job, reply


def let_reply(mentat, reply):
    mentat.models.writer.start.set()
    mentat.models.writer.finish.set()
    assert mentat.ended(reply)["state"] == "done"


@pytest.mark.parametrize("what", ["check", "continuity", "notes/merge"])
def test_a_reply_a_scene_and_a_dictation_all_end_during_long_work(mentat, what):
    job = under_way(mentat, what)
    project, [scene] = books.write(mentat, [DRIFT])
    mentat.post(f"{project}/intents", text="Mara cannot swim.")
    assert mentat.result(f"{mentat.session(project)}/interrogate", text=IDEA)["text"] == FIRST
    assert len(mentat.result(f"/prose/{scene}/check")["findings"]) == 1
    assert mentat.result(f"/prose/{scene}/continuity")["unchecked"] == []
    hears(mentat, IDEA)
    assert dictate(mentat, b"sound", project_id=project.rpartition("/")[2])["state"] == "done"
    until(lambda: list(mentat.services.runner.running) == [job["id"]])
    mentat.models.judge.slow.may_end.set()
    assert mentat.ended(job)["state"] == "done"


def test_long_work_leaves_the_judge_during_a_reply_and_then_finds_as_much(replying):
    job, reply = paused_for_a_reply(replying)
    replying.models.judge.slow.may_end.set()
    assert state(replying, job) == "running"
    let_reply(replying, reply)
    assert [one["quote"] for one in replying.ended(job)["result"]["findings"]] == [DRIFT]


def test_a_paused_job_is_cancelled_without_waiting_to_resume(replying):
    job, reply = paused_for_a_reply(replying)
    assert replying.post(f"/jobs/{job['id']}/cancel")["state"] == "cancelled"
    until(lambda: list(replying.services.runner.running) == [reply["id"]])


def test_a_change_of_model_does_not_wait_for_a_paused_job_which_starts_again(replying):
    job, reply = paused_for_a_reply(replying)
    model_manager = replying.services.model_manager
    model_manager.choose(model_manager.understand("starter"))
    until(lambda: state(replying, job) == "queued")
    let_reply(replying, reply)
    replying.models.judge.slow.may_end.set()
    assert [one["quote"] for one in replying.ended(job)["result"]["findings"]] == [DRIFT]


def test_a_second_long_job_does_not_wait_for_the_first(mentat):
    first = under_way(mentat)
    project, _ = books.write(mentat, [DRIFT])
    mentat.post(f"{project}/intents", text="Mara cannot swim.")
    assert len(mentat.result(f"{project}/check")["findings"]) == 1
    assert state(mentat, first) == "running"


def test_a_typed_request_for_long_work_holds_up_no_reply(mentat):
    project = mentat.project()
    mentat.post(f"{project}/notes", text=MARSH)
    session, writer = mentat.session(project), mentat.models.writer
    writer.replies, writer.answers = ["Any subject.", FIRST], ("duplicates",)
    job = mentat.post(f"{session}/propose", text="Merge my duplicate notes.")
    until(lambda: mentat.models.judge.slow.at_work)
    other = mentat.session(mentat.project())
    assert mentat.result(f"{other}/interrogate", text=IDEA)["text"] == FIRST
    assert state(mentat, job) == "running"


def test_a_scene_that_is_checked_while_the_book_is_paused_in_it_keeps_its_report(mentat):
    project, [scene] = books.write(mentat, [f"{MARSH} {DRIFT}"])
    mentat.post(f"{project}/intents", text="Mara cannot swim.")
    judge = mentat.models.judge

    def has_begun():
        with mentat.services.store.read() as db:
            return db.get(CheckReport, scene) is not None

    judge.is_slow_over = lambda asked: "marsh" in str(asked) and has_begun()
    job = mentat.post(f"{project}/check")
    until(lambda: judge.slow.at_work)
    mentat.patch(f"/prose/{scene}", text="Mara took the ferry.", revision=1)
    assert mentat.result(f"/prose/{scene}/check")["findings"] == []
    judge.slow.may_end.set()
    result = mentat.ended(job)["result"]
    assert (result["findings"], result["unchecked"]) == ([], [])


def test_continuity_loses_no_finding_to_a_pass_over_one_scene_meanwhile(open_mentat, monkeypatch):
    mentat = open_mentat(copying(counting_chimneys))
    project, (*_, three) = books.write(mentat)
    slow, of, runs = Slow(), Continuity.of, []

    def slow_after_its_first_finding(self, scene, watch):
        runs.append(self)
        for found in of(self, scene, watch):
            yield found
            if self is runs[0]:
                slow(watch)

    monkeypatch.setattr(Continuity, "of", slow_after_its_first_finding)
    job = mentat.post(f"{project}/continuity")
    until(lambda: slow.at_work)
    assert len(mentat.result(f"/prose/{three}/continuity")["findings"]) == 1
    slow.may_end.set()
    assert [one["quote"] for one in mentat.ended(job)["result"]["findings"]] == [CHIMNEYS[1]]


def test_what_is_typed_is_read_ahead_during_long_work(mentat):
    under_way(mentat)
    project, slow, read = mentat.project(), mentat.models.judge.slow, []

    def read_ahead(prompt, watch, keep):
        until(lambda: not slow.at_work)
        read.append(prompt[-1].text)
        return True

    mentat.models.writer.read_ahead = read_ahead
    session_id = mentat.session(project).rpartition("/")[2]
    mentat.post(f"{project}/typing", session_id=session_id, text=IDEA)
    until(lambda: any(IDEA in text for text in read))
    until(lambda: slow.at_work)


def test_long_work_pauses_while_somebody_speaks(mentat, monkeypatch):
    monkeypatch.setattr(transcribing, "_LONGEST_GAP_SECONDS", 600)
    under_way(mentat)
    hears(mentat, IDEA)
    recording, slow = Pieces(mentat, live=True), mentat.models.judge.slow
    recording.put(0, b"sound")
    until(lambda: not slow.at_work)
    mentat.services.speech_service.follow = lambda path, hints: Underway(pause=60)
    recording.put(5, b"silence")
    until(lambda: slow.at_work)


def test_a_short_recording_does_not_wait_for_a_long_one_which_then_goes_on(mentat, monkeypatch):
    monkeypatch.setattr(priorities, "MOST_SHORT_BYTES", 10)
    hears(mentat, IDEA)
    speech_service, slow, attempts = mentat.services.speech_service, Slow(), []
    quick = speech_service.transcribe

    def transcribe(path, hints, watch, *, followed):
        if followed:
            until(lambda: not slow.at_work)
        else:
            attempts.append(hints.attempt)
            slow(watch)
        return quick(path, hints, watch, followed=followed)

    speech_service.transcribe = transcribe
    long = send(mentat, b"an hour of sound").json()
    until(lambda: slow.at_work)
    assert dictate(mentat, b"sound")["state"] == "done"
    slow.may_end.set()
    assert mentat.ended(long)["state"] == "done"
    assert attempts[0]
    assert attempts[1:] == attempts[:-1] != []


def test_the_page_and_the_api_say_that_long_work_is_paused(replying):
    job, reply = paused_for_a_reply(replying)
    with replying.services.store.read() as db:
        page = f"/projects/{db.get(Job, job['id']).project_id}/drift"
    assert replying.get(f"/jobs/{job['id']}")["paused"]
    assert "Paused for another request" in replying.client.get(page).text
    let_reply(replying, reply)
    until(lambda: replying.models.judge.slow.at_work)
    assert not replying.get(f"/jobs/{job['id']}")["paused"]
    assert "Paused" not in replying.client.get(page).text


def test_a_pause_and_its_end_are_news_though_nothing_is_stored(mentat):
    under_way(mentat)
    counter = mentat.services.change_counter
    before = counter.count
    claim = mentat.services.scheduler.claim(scheduler.Priority.NOW)
    paused = counter.count
    claim.close()
    assert before < paused < counter.count


def test_the_exams_seconds_leave_out_its_pauses(tmp_path, monkeypatch):
    monkeypatch.setattr(Loader, "entailment_judge", lambda *_: ScriptedJudge())
    clock, models = Clock(), scripted(ModelError("The model crashed."))
    shared, choose = scheduler.Scheduler(clock), models.writer.choose

    def choose_after_a_pause(*asked):
        with closing(shared.claim(scheduler.Priority.NOW)):
            clock.seconds += 10**6
        clock.seconds += 1
        return choose(*asked)

    models.writer.choose = choose_after_a_pause
    loader, claim = Loader(Library(tmp_path), tmp_path), shared.claim(scheduler.Priority.LONG)
    report = examining.sit(loader, models.writer, Watch(), claim)
    row = next(row for row in report.rows if row.move is Move.CHECK)
    assert row.plain_seconds == row.cases
