import threading

from app.core import limits
from app.core.errors import ModelError
from app.core.words import JobState
from app.jobs import records
from app.jobs.change_counter import ChangeCounter
from app.jobs.run import Run
from app.jobs.scheduler import Priority, Scheduler
from app.store.database import add
from app.store.tables import Job
from tests import harness
from tests.harness import until
from tests.jobs.stalling import FIRST, IDEA, SECOND, stalling
from tests.scripted import scripted


def ask(mentat):
    session = mentat.session(mentat.project())
    return session, mentat.post(f"{session}/interrogate", text=IDEA)


def seen(mentat, job, **wanted):
    return until(lambda: wanted.items() <= mentat.get(f"/jobs/{job['id']}").items())


def transcript(mentat, session):
    return [turn["text"] for turn in mentat.get(f"{session}/turns")]


def test_a_reply_is_read_for_then_streamed_a_sentence_at_a_time(open_mentat):
    mentat = open_mentat(stalling())
    session, job = ask(mentat)
    seen(mentat, job, state="running", phase="reading", text="")
    mentat.models.writer.start.set()
    seen(mentat, job, state="running", phase="writing", text=FIRST)
    mentat.models.writer.finish.set()
    done = mentat.ended(job)
    assert (done["state"], done["phase"], done["error"]) == ("done", None, None)
    assert (
        transcript(mentat, session) == [IDEA, done["result"]["text"]] == [IDEA, f"{FIRST} {SECOND}"]
    )


def test_cancelling_keeps_what_was_shown_and_frees_the_model(open_mentat):
    mentat = open_mentat(stalling())
    mentat.models.writer.start.set()
    session, job = ask(mentat)
    seen(mentat, job, text=FIRST)
    assert mentat.post(f"/jobs/{job['id']}/cancel")["state"] == "cancelled"
    until(lambda: not mentat.services.runner.running)
    assert transcript(mentat, session) == [IDEA, FIRST]
    assert mentat.ended(job)["state"] == "cancelled"


def test_a_turn_of_100_000_chinese_characters_reaches_the_model_and_is_cancelled(open_mentat):
    mentat = open_mentat(stalling())
    text = "".join(chr(0x4E00 + n * n % 5003) for n in range(limits.NOTE))
    project = mentat.project()
    mentat.post(f"{project}/notes", text=text)
    session = mentat.session(project)
    job = mentat.post(f"{session}/interrogate", text=text)
    until(lambda: mentat.models.writer.prompts)
    assert mentat.post(f"/jobs/{job['id']}/cancel")["state"] == "cancelled"
    until(lambda: not mentat.services.runner.running)
    assert transcript(mentat, session) == [text]


def test_a_stopped_attempt_that_fails_late_leaves_the_next_alone(open_mentat):
    is_stuck, may_end = threading.Event(), threading.Event()
    models = scripted(FIRST)
    write = models.writer.write

    def deaf_at_first(prompt, shape, watch, **sampling):
        models.writer.write = write
        is_stuck.set()
        may_end.wait()
        raise ModelError("The server hung up.")

    models.writer.write = deaf_at_first
    mentat = open_mentat(models)
    session, job = ask(mentat)
    until(is_stuck.is_set)
    mentat.post(f"/jobs/{job['id']}/cancel")
    mentat.post(f"/jobs/{job['id']}/retry")
    may_end.set()
    done = mentat.ended(job)
    assert (done["error"], done["text"]) == (None, FIRST)
    assert transcript(mentat, session) == [IDEA, FIRST]


def test_the_writers_words_are_on_disk_before_a_model_sees_them(open_mentat):
    stored = []

    def look_then_crash():
        stored.extend(transcript(mentat, session))
        raise ModelError("The model crashed.")
        yield

    mentat = open_mentat(scripted(look_then_crash(), FIRST))
    session = mentat.session(mentat.project())
    job = mentat.ended(mentat.post(f"{session}/interrogate", text=IDEA))
    assert (job["state"], job["error"]) == ("failed", "The model crashed.")
    assert stored == transcript(mentat, session) == [IDEA]

    assert mentat.result(f"/jobs/{job['id']}/retry")["text"] == FIRST
    assert transcript(mentat, session) == [IDEA, FIRST]


def test_trying_again_does_not_repeat_the_seeds_that_failed(open_mentat):
    mentat = open_mentat(scripted("She stood in the ashes."))
    job = mentat.ended(ask(mentat)[1])
    for _ in range(2):
        assert "gave no reply that can be used" in mentat.error(f"/jobs/{job['id']}/retry")
    assert len(set(mentat.models.writer.seeds)) == 9


def test_a_fault_of_our_own_fails_one_job_and_not_the_next(open_mentat):
    mentat = open_mentat(scripted(KeyError("oops"), FIRST))
    states = [mentat.ended(ask(mentat)[1])["state"] for _ in range(2)]
    assert states == ["failed", "done"]


def test_a_job_cut_short_by_a_stop_is_taken_up_at_the_next_start(tmp_path):
    with harness.opened(tmp_path, stalling()) as mentat:
        session, job = ask(mentat)
        seen(mentat, job, state="running")
    with harness.opened(tmp_path, scripted(SECOND)) as mentat:
        assert mentat.ended(job)["state"] == "done"
        assert transcript(mentat, session) == [IDEA, SECOND]


def test_a_job_is_given_up_only_when_it_keeps_stopping_without_headway(store):
    with store.write() as db:
        job = add(db, Job(kind="continuity"))

    def state_after_stopping_at(done):
        with store.read() as db:
            claim = Scheduler().claim(Priority.LONG)
            run = Run(db.get(Job, job.id), "lane", claim, store, ChangeCounter())
        run.begin()
        for step in range(done + 1):
            run.progress(step, 1000)
        with store.write() as db:
            records.recover(db)
            return db.get(Job, job.id).state

    assert {state_after_stopping_at(done) for done in range(100, 110)} == {JobState.QUEUED}
    states = [state_after_stopping_at(109) for _ in range(2)]
    assert states == [JobState.QUEUED, JobState.FAILED]


def test_words_shown_before_a_stop_are_never_replaced(tmp_path):
    with harness.opened(tmp_path, stalling()) as mentat:
        mentat.models.writer.start.set()
        session, job = ask(mentat)
        seen(mentat, job, text=FIRST)
    with harness.opened(tmp_path, scripted(SECOND)) as mentat:
        assert "stopped" in mentat.ended(job)["error"]
        assert transcript(mentat, session) == [IDEA, FIRST]


def test_each_reply_follows_its_own_turn_when_the_writer_does_not_wait(open_mentat):
    mentat = open_mentat(stalling())
    session, _ = ask(mentat)
    later = mentat.post(f"{session}/interrogate", text="The priest watches from the gate.")
    mentat.models.writer.start.set()
    mentat.models.writer.finish.set()
    mentat.ended(later)
    assert [turn["role"] for turn in mentat.get(f"{session}/turns")] == ["writer", "reader"] * 2
    assert "priest" not in str(mentat.models.writer.prompts[0])


def test_with_no_model_jobs_wait_and_the_queue_has_an_end(open_mentat, monkeypatch):
    monkeypatch.setattr(limits, "QUEUED_JOBS", 1)
    mentat = open_mentat()
    session, job = ask(mentat)
    refused = mentat.client.post(f"/api{session}/interrogate", json={"text": "More."})
    assert refused.status_code == 413
    assert mentat.get("/health")["ready"] is False
    assert mentat.get(f"/jobs/{job['id']}")["state"] == "queued"


def test_throwing_and_saving_never_call_a_model(mentat):
    project = mentat.project()
    mentat.post("/inbox", text=IDEA)
    mentat.post(f"{project}/notes", text=IDEA)
    mentat.post(f"{project}/intents", text="Mara cannot swim.")
    scene = mentat.post(f"{project}/prose", title="One", text="Mara swam.")
    mentat.patch(f"/prose/{scene['id']}", text="Mara swam far.", revision=1)
    with mentat.services.store.read() as db:
        assert db.connection().exec_driver_sql("SELECT count(*) FROM job").scalar() == 0
    writer = mentat.models.writer
    assert writer.prompts == writer.choices == mentat.models.judge.pairs == []
