"""The scheduler and the models that obey it, on a clock that only the test moves."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count, repeat

import pytest

from app.core.errors import Cancelled
from app.core.watch import Watch
from app.engine.abilities import Message, Models
from app.engine.local import LocalWriter
from app.engine.shapes import Text
from app.jobs.prompt_recorder import PromptRecorder
from app.jobs.retry_seeds import reseeded
from app.jobs.scheduled_models import scheduled
from app.jobs.scheduler import SLICE_SECONDS, Priority, Scheduler
from tests.harness import until
from tests.scripted import ScriptedJudge, scripted

NOW, SOON, LONG = Priority
PROMPT = [Message("user", "Tell me of the sea.")]


class Clock:
    seconds = 0

    def __call__(self):
        return self.seconds


@pytest.fixture
def scheduler():
    return Scheduler(Clock())


class Interrupting(Watch):
    """At each of the given polls, other work comes. It runs once the call has given way."""

    def __init__(self, scheduler, *polls, work=lambda: None):
        self.scheduler, self.polls, self.work = scheduler, polls, work
        self.counter, self.reports, self.interruptions = count(1), [], 0

    def poll(self):
        if next(self.counter) in self.polls:
            threading.Thread(target=self.run, args=[self.scheduler.claim(NOW)]).start()

    def progress(self, done, total):
        self.reports.append((done, total))
        self.poll()

    def run(self, claim):
        with closing(claim):
            until(lambda: not any(one.calls for one in self.scheduler._claims))
            self.work()
            self.interruptions += 1


def running(*claims):
    return [claim.may_run for claim in claims]


def test_only_the_highest_priority_runs_and_only_the_top_one_shares(scheduler):
    claims = [scheduler.claim(priority) for priority in (NOW, NOW, SOON, LONG)]
    assert running(*claims) == [True, True, False, False]
    claims.pop(0).close()
    assert running(*claims) == [True, False, False]
    claims.pop(0).close()
    assert running(*claims) == [True, False]
    claims.pop(0).close()
    assert running(*claims) == [True]


def test_new_work_goes_first_and_equals_then_take_a_slice_each(scheduler):
    old, new, queued = (scheduler.claim(LONG, first=first) for first in (True, True, False))
    for claim in (new, old, queued, new):
        scheduler.clock.seconds += SLICE_SECONDS - 1
        claim.end_a_spent_slice()
        assert running(old, new, queued) == [one is claim for one in (old, new, queued)]
        scheduler.clock.seconds += 1
        claim.end_a_spent_slice()


def test_a_pause_counts_neither_towards_the_time_left_nor_against_a_slice(scheduler):
    _, claim = scheduler.claim(LONG), scheduler.claim(LONG)
    scheduler.clock.seconds += 3
    with closing(scheduler.claim(NOW)):
        scheduler.clock.seconds += 600
    claim.end_a_spent_slice()
    assert (claim.seconds(), claim.may_run) == (3, True)


def test_paused_work_can_be_stopped(scheduler):
    scheduler.claim(NOW)
    claim = scheduler.claim(LONG)
    with ThreadPoolExecutor(3) as threads:
        polls = [threads.submit(claim.poll) for _ in range(3)]
        claim.stop(Cancelled)
    assert [type(poll.exception()) for poll in polls] == [Cancelled] * 3


def test_an_equal_never_preempts_a_call_that_would_have_to_start_again(scheduler):
    other, claim = scheduler.claim(LONG), scheduler.claim(LONG)

    def slow(watch):
        scheduler.clock.seconds += 10 * SLICE_SECONDS
        watch.poll()
        return running(claim, other)

    assert claim.call(slow, Watch()) == [True, False]


def test_an_equal_has_its_slice_in_the_middle_of_a_call_that_resumes(scheduler):
    other, claim = scheduler.claim(LONG), scheduler.claim(LONG)
    steps = [1, 2]

    def slow(watch):
        while steps:
            steps.pop()
            scheduler.clock.seconds += SLICE_SECONDS
            watch.poll()

    with ThreadPoolExecutor(1) as thread:
        call = thread.submit(claim.call, slow, Watch(), resumes=True)
        until(lambda: other.may_run)
        left = list(steps)
        other.close()
    assert (left, steps, call.exception()) == ([1], [], None)


def test_a_preempted_reply_is_written_again_with_its_seed_and_handed_over_once(scheduler):
    models, watch = scripted("It is wide and grey."), Interrupting(scheduler, 3)
    writer = scheduled(models, scheduler.claim(LONG)).writer
    assert "".join(writer.write(PROMPT, (Text(),), watch, seed=7)) == "It is wide and grey."
    assert (models.writer.seeds, writer.window) == ([7, 7], models.writer.window)


def test_a_preempted_choice_goes_on_from_the_tail_that_it_had_reached(scheduler):
    models, watch = scripted(), Interrupting(scheduler, 3)
    writer = scheduled(models, scheduler.claim(LONG)).writer
    assert len(list(writer.choose(PROMPT, "abcd", ("yes", "no"), watch))) == 4
    assert [asked[-1].text[-1] for asked in models.writer.choices] == list("abcd")
    assert watch.interruptions == 1


def test_a_model_is_the_same_one_under_any_wrappers_wherever_results_are_remembered(scheduler):
    models = scripted()
    one, other = (
        PromptRecorder(scheduled(reseeded(models, retries), scheduler.claim(NOW))).models.writer
        for retries in (0, 1)
    )
    assert len({models.writer, one, other, scripted().writer}) == 2
    assert one == other


def test_a_model_that_never_stops_writing_is_not_waited_out(scheduler):
    models = scheduled(scripted(repeat("and "), hostile=True), scheduler.claim(LONG))
    assert "".join(models.writer.write(PROMPT, (Text(),), Watch())).startswith("and and")


def test_the_bar_does_not_go_back_when_a_call_resumes(scheduler):
    left, watch = list(range(4)), Interrupting(scheduler, 2)

    def model(watch):
        total = len(left)
        for done in range(1, total + 1):
            left.pop()
            watch.progress(done, total)

    scheduler.claim(LONG).call(model, watch)
    assert (watch.reports, watch.interruptions) == ([(1, 4), (2, 4), (3, 4), (4, 4)], 1)


@pytest.mark.real
def test_a_real_model_answers_the_same_when_it_is_preempted(scheduler, small_gguf):
    question = [Message("user", "What is the capital of France?")]
    stem, tails = (
        [Message("user", "What is the capital of")],
        [" France? One word.", " Italy? One word."],
    )

    def write(writer, prompt, watch):
        return "".join(writer.write(prompt, (Text(),), watch, temperature=0))

    with closing(LocalWriter(small_gguf, None, 1024)) as real:
        writer = scheduled(Models(real, ScriptedJudge()), scheduler.claim(LONG)).writer

        def interrupting(*polls):
            return Interrupting(scheduler, *polls, work=lambda: write(real, question, Watch()))

        watches = interrupting(2, 12), interrupting(3)
        asked = [Message("user", "Count from one to ten, in words.")]
        text = write(writer, asked, watches[0])
        rows = list(writer.choose(stem, tails, ["Paris", "Rome"], watches[1]))
        assert [watch.interruptions for watch in watches] == [2, 1]
        assert text == write(real, asked, Watch())
        undisturbed = real.choose(stem, tails, ["Paris", "Rome"], Watch())
        assert rows == [pytest.approx(row, abs=0.05) for row in undisturbed]
