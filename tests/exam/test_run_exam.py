from contextlib import closing
from dataclasses import replace

import pytest

from app.core.errors import Cancelled, ModelError
from app.core.watch import Watch
from app.core.words import Move
from app.engine.abilities import Models
from app.engine.local import LocalWriter
from app.exam import ExamReport, calibrate, edition, sit, starters_report
from app.exam.suite import suite
from tests import twin
from tests.engine.watches import Recording
from tests.moves.check.helpers import run
from tests.scripted import ScriptedJudge, ScriptedWriter, scripted

DRIFT = (*suite().drift, *suite().drift_for_tuning)


def always_right():
    """A model that has seen the answers on conflicts and on drift."""
    broken = {(one.idea, one.rule) for one in suite().conflicts_for_tuning if one.breaks}

    def pick(prompt, labels):
        if "Yes" in labels:
            rule, idea, _ = (line.partition(": ")[2] for line in prompt[-1].text.splitlines())
            return "Yes" if (idea, rule) in broken else "No"
        if "false" in labels:
            passage, _, intent = (
                prompt[-3].text.removeprefix("Passage: ").partition("\nStatement: ")
            )
            cases = [one for one in DRIFT if one.intent == intent and passage in one.passage]
            return "false" if cases and all(one.drifts for one in cases) else "true"
        return labels[0]

    return ScriptedWriter("It shows nothing.", pick=pick)


def right_on_drift(models):
    return sum(bool(run(one.passage, one.intent, models)[0]) == one.drifts for one in suite().drift)


def test_a_model_that_is_always_right_lifts_a_blind_judge_to_near_full_marks():
    watch = Recording()
    report = sit(Models(always_right(), ScriptedJudge()), watch)
    assert report.trust["drift"].leads
    assert min(row.score for row in report.rows if row.move is Move.CHECK) >= 11 / 12
    assert {row.move for row in report.rows} == set(Move)
    assert any("reads every passage" in remark for remark in report.remarks)
    assert ExamReport.model_validate_json(report.model_dump_json()) == report
    assert watch.steps == sorted(watch.steps)
    assert watch.steps[-1][0] == watch.steps[-1][1]


def test_a_model_that_fails_the_easiest_cases_is_spared_the_rest():
    models = scripted()
    report = calibrate(models, Watch())
    assert report.trust == {}
    assert "no better than chance" in report.remarks[0]
    assert len(models.writer.choices) == len(suite().conflicts_for_tuning)


def test_a_calibration_that_is_cut_short_resumes_where_it_was():
    models = scripted()
    with pytest.raises(Cancelled):
        calibrate(models, Recording(lambda watch: len(watch.steps) > 20))
    assert 0 < len(models.writer.choices) < len(suite().conflicts_for_tuning)
    calibrate(models, Watch())
    assert len(models.writer.choices) == len(suite().conflicts_for_tuning)


def test_a_case_that_fails_counts_as_wrong_and_is_reported():
    report = sit(scripted(ModelError("The model crashed.")), Watch())
    [found] = (row for row in report.rows if row.measured == "Finds what you settled")
    assert (found.score, found.plain_score) == (0, 0)
    assert any("The model crashed." in remark for remark in report.remarks)


def test_the_starters_trust_was_earned_on_todays_prompts_and_cases():
    assert starters_report().edition == edition(), "Run python -m bench.fit_starter."
    assert not starters_report().trust["drift"].leads


@pytest.mark.real
def test_random_weights_make_nothing_worse_and_a_model_that_is_right_misses_nothing(judge):
    with closing(LocalWriter(twin.tiny(), None)) as writer:
        assert calibrate(Models(writer, judge), Watch()).trust == {}
    alone = Models(always_right(), judge)
    examined = replace(alone, trust=calibrate(alone, Watch()).trust)
    assert right_on_drift(alone) < right_on_drift(examined) >= len(suite().drift) - 1
