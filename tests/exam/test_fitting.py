from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.exam.fitting import Sample, fit
from app.moves.judgement import SUREST


def samples(opinion, seed=0):
    """A judge that is right about three times in four, beside a model's `opinion(truth, dice)`."""
    dice = Random(seed)
    truths = [at % 2 == 0 for at in range(96)]
    return [Sample(dice.gauss(2 * yes - 1, 1.5), opinion(yes, dice), yes) for yes in truths]


def verdict(trust, suspicion, opinion):
    return trust.judge * suspicion + trust.model * opinion + trust.bias > 0


@pytest.mark.parametrize(
    "opinion",
    [lambda yes, dice: 3.0, lambda yes, dice: dice.gauss(1 - 2 * yes, 1)],
    ids=["one answer", "always wrong"],
)
def test_a_model_that_tells_nothing_earns_nothing(opinion):
    assert fit(samples(opinion), 0.05) is None


def test_guessing_seldom_earns_a_say_and_never_leads():
    earned = [fit(samples(lambda yes, dice: dice.gauss(0, 2), seed), 0.05) for seed in range(100)]
    assert sum(map(bool, earned)) <= 5
    assert not any(trust.leads for trust in earned if trust)


def test_a_model_that_is_always_right_leads_and_outvotes_the_surest_judge():
    trust = fit(samples(lambda yes, dice: SUREST if yes else -SUREST), 0.05)
    assert trust.leads
    assert (verdict(trust, -5, SUREST), verdict(trust, 5, -SUREST)) == (True, False)


def test_a_timid_model_is_heard_as_well_as_a_bold_one():
    cases = samples(lambda yes, dice: dice.gauss(-3 if yes else -5, 0.3))
    trust = fit(cases, 0.05)
    assert sum(verdict(trust, one.suspicion, one.opinion) == one.truth for one in cases) >= 92


@given(st.integers(0, 1000), st.sampled_from([0.0, 0.05, 0.2]))
def test_false_alarms_stay_within_their_bound(seed, most):
    cases = samples(lambda yes, dice: dice.gauss(8 * yes, 2), seed)
    trust = fit(cases, most)
    alarms = [verdict(trust, one.suspicion, one.opinion) for one in cases if not one.truth]
    assert sum(alarms) <= most * len(alarms)
