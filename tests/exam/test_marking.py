import json
from pathlib import Path

import pytest
from app.exam.luck import luck_of_count, luck_of_ranking
from hypothesis import given
from hypothesis import strategies as st

from app.core.words import Role
from app.exam.calibration import better_threshold
from app.exam.sessions import Session, Tally, mark
from app.exam.suite import suite

FITTED_ON = Path(__file__).parents[2] / "bench" / "data" / "distill-fit.jsonl"
SESSION = Session(
    id="one",
    turns=(),
    conclusions=[{"text": "The mill burns.", "evidence": "So the mill burns."}],
    traps=[{"why": "a musing", "evidence": "Maybe it floods."}],
)


@pytest.mark.parametrize(
    ("proposals", "found", "right", "trapped"),
    [
        ([["So the mill burns."]], 1, 1, 0),
        ([["So the mill burns."]] * 2, 1, 1, 0),
        ([["So the mill burns.", "Maybe it floods."]], 0, 0, 1),
        ([["So"], []], 0, 0, 0),
    ],
)
def test_a_proposal_is_marked_by_its_evidence(proposals, found, right, trapped):
    assert mark(SESSION, proposals) == Tally(1, found, len(proposals), right, 1, trapped)


def test_luck_matches_the_tables():
    assert luck_of_count(9, 10, 1 / 2) == pytest.approx(11 / 1024)
    assert luck_of_count(0, 0, 1 / 2) == 1
    # Exactly, five wholly above five happens once in 252 orderings.
    assert luck_of_ranking(range(5, 10), range(5)) == pytest.approx(1 / 252, abs=0.003)
    assert luck_of_ranking([0.5] * 16, [0.5] * 16) > 0.5


def scored(clean, drifting):
    return [(score, False) for score in clean] + [(score, True) for score in drifting]


def test_a_model_that_cries_wolf_gets_a_higher_threshold():
    assert better_threshold(scored([0.7] * 16, [0.9] * 16), 0.5) == pytest.approx(0.8)


def test_a_timid_model_gets_a_lower_threshold():
    assert better_threshold(scored([0.1] * 16, [0.3] * 16), 0.5) == pytest.approx(0.2)


def test_a_gain_that_could_be_luck_leaves_the_default():
    assert better_threshold(scored([0.1] * 16, [0.4] * 4 + [0.9] * 12), 0.5) is None


@given(*[st.lists(st.floats(0, 1), min_size=1, max_size=20)] * 2, st.floats(0, 1))
def test_calibration_never_adds_false_alarms_or_errors(clean, drifting, default):
    cases = scored(clean, drifting)
    if (new := better_threshold(cases, default)) is not None:
        assert sum(s >= new for s in clean) <= sum(s >= default for s in clean)
        assert sum((s >= new) == d for s, d in cases) > sum((s >= default) == d for s, d in cases)


def test_no_scored_case_is_one_that_anything_was_tuned_on():
    cases = suite()
    assert not {c.intent for c in cases.drift} & {c.intent for c in cases.drift_for_tuning}
    assert not {c.text for c in cases.fallacies} & {c.text for c in cases.fallacies_for_tuning}
    records = FITTED_ON.read_text(encoding="utf-8").splitlines()
    fitted = {json.loads(record)["turns"][0]["text"] for record in records}
    assert not fitted & {session.turns[0].text for session in cases.sessions}


def test_always_giving_one_answer_scores_a_half():
    cases = suite()
    for kind in {case.kind for case in cases.drift}:
        labels = [case.drifts for case in cases.drift if case.kind == kind]
        assert labels.count(True) == labels.count(False)
    assert 2 * sum(idea.sound for idea in cases.ideas) == len(cases.ideas)


def test_every_conclusion_is_in_the_writers_words():
    for session in suite().sessions:
        said = " ".join(turn.text for turn in session.turns if turn.role is Role.WRITER)
        assert all(conclusion.evidence in said for conclusion in session.conclusions)
