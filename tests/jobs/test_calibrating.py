"""How far a new model is believed: found out while mentat is idle, and kept for its weights."""

import threading
from contextlib import contextmanager
from dataclasses import dataclass

import pytest

from app import exam
from app.engine.abilities import Trust
from app.engine.library import Library
from app.exam.suite import suite
from app.jobs import prefetch
from app.jobs.model_loader import Loader
from app.jobs.services import open_services
from app.moves.conflict import CONFLICT
from tests.harness import Mentat, until
from tests.jobs.stalling import FIRST, IDEA
from tests.scripted import CONTRADICTS, UNRELATED, ScriptedJudge, ScriptedWriter

CASES = suite().conflicts_for_tuning
SWIMS, SEEN_BY_THE_JUDGE = "Mara swims the strait.", "Mara loves the water."


class Discerning(ScriptedWriter):
    """Always right about a conflict, and of no use on anything else."""

    def __init__(self, key="discerning"):
        super().__init__(FIRST)
        self.key, self.weighed = key, []
        self.goes_on, self.is_held = threading.Event(), threading.Event()
        self.goes_on.set()

    def choose(self, prompt, tails, labels, watch):
        if tuple(labels) != CONFLICT.labels:
            yield from super().choose(prompt, tails, labels, watch)
            return
        while len(self.weighed) >= 10 and not self.goes_on.wait(0.01):
            self.is_held.set()
            watch.poll()
        self.weighed.append(asked := prompt[-1].text)
        known = (case.breaks for case in CASES if case.idea in asked and case.rule in asked)
        yield [1.0, 0.0] if next(known, SWIMS in asked) else [0.0, 1.0]


@dataclass(frozen=True)
class ScriptedLoader(Loader):
    writer: object = None

    def fetch(self, choice, watch, announce):
        pass

    def entailment_judge(self, watch):
        return ScriptedJudge(
            lambda text, _: CONTRADICTS if text == SEEN_BY_THE_JUDGE else UNRELATED
        )

    def _writer(self, choice, watch):
        return self.writer, "the test bench"


@pytest.fixture
def running(tmp_path, monkeypatch):
    monkeypatch.setattr(prefetch, "_QUIET_SECONDS", 0.05)

    @contextmanager
    def running(writer, model="qwen3.5-4b", **options):
        loader = ScriptedLoader(Library(tmp_path / "models"), tmp_path, writer=writer, **options)
        with open_services(tmp_path, loader) as services:
            services.model_manager.choose(services.model_manager.understand(model))
            until(lambda: services.model_manager.ready and not services.model_manager.status.step)
            yield Mentat(services, None)

    return running


def loaded(mentat):
    return mentat.services.model_manager.status.loaded


def calibrated(mentat):
    return until(lambda: loaded(mentat).report, 240)


def is_a_conflict(mentat, idea):
    project = mentat.project()
    mentat.post(f"{project}/intents", text="Mara avoids the water.")
    return bool(mentat.result(f"{mentat.session(project)}/interrogate", text=idea)["conflicts"])


def test_it_starts_when_idle_gives_way_resumes_and_is_kept_for_those_weights(running):
    writer = Discerning()
    writer.goes_on.clear()
    with running(writer) as mentat:
        assert writer.is_held.wait(60)
        assert "It is new here" in mentat.client.get("/models").text
        session = mentat.session(mentat.project())
        assert mentat.result(f"{session}/interrogate", text=IDEA)["text"] == FIRST
        assert (is_a_conflict(mentat, SWIMS), loaded(mentat).report) == (False, None)

        writer.goes_on.set()
        report = calibrated(mentat)
        assert len(writer.weighed) == len(set(writer.weighed)) == len(CASES)
        assert (list(report.trust), is_a_conflict(mentat, SWIMS)) == ([CONFLICT.name], True)
        assert "has earned a say on" in mentat.client.get("/models").text

    with running(Discerning()) as mentat:
        assert (loaded(mentat).report, loaded(mentat).models.trust) == (report, report.trust)
    other = Discerning("other weights")
    other.goes_on.clear()
    with running(other) as mentat:
        assert other.is_held.wait(60)
        assert loaded(mentat).models.trust == {}


def test_a_running_job_is_not_kept_waiting_for_the_model(running):
    writer, held, go_on = Discerning(), threading.Event(), threading.Event()

    def slow():
        held.set()
        go_on.wait(60)
        yield FIRST

    writer.replies = [slow()]
    writer.goes_on.clear()
    with running(writer) as mentat:
        assert writer.is_held.wait(60)
        job = mentat.post(f"{mentat.session(mentat.project())}/interrogate", text=IDEA)
        assert held.wait(60)
        until(lambda: writer.is_held.clear() or not writer.is_held.wait(0.5))
        go_on.set()
        assert mentat.ended(job)["state"] == "done"
        assert writer.is_held.wait(60)


def test_a_model_that_guesses_earns_nothing_and_an_old_editions_report_is_not_believed(running):
    with running(writer := ScriptedWriter()) as mentat:
        report = calibrated(mentat)
        assert report.trust == {}
        outdated = {"edition": "older", "trust": {CONFLICT.name: Trust(model=1)}}
        mentat.services.model_manager.loader.remember(writer, report.model_copy(update=outdated))
    with running(ScriptedWriter()) as mentat:
        assert calibrated(mentat) == report


def test_the_starters_trust_is_shipped_whether_it_is_chosen_by_name_or_as_a_file(running):
    shipped = exam.starters_report()
    for key, model in (("converted here", "starter"), (shipped.weights, "qwen3.5-4b")):
        with running(Discerning(key), model) as mentat:
            assert loaded(mentat).report is shipped
            assert loaded(mentat).models.trust == shipped.trust


@pytest.mark.parametrize(("judge", "verdicts"), [("model", [1, 0]), ("entailment", [0, 1])])
def test_the_writers_choice_of_judge_overrules_what_was_found(running, judge, verdicts):
    writer = Discerning()
    with running(writer, judge=judge) as mentat:
        earned = {CONFLICT.name: Trust(judge=1, model=1, bias=20)}
        report = exam.ExamReport(edition=exam.edition(), weights=writer.key, trust=earned)
        mentat.services.prefetcher.close()
        mentat.services.model_manager.adopt(loaded(mentat), report)
        assert [is_a_conflict(mentat, idea) for idea in (SWIMS, SEEN_BY_THE_JUDGE)] == verdicts
