import json
from pathlib import Path

import pytest

from app.core.words import Role
from app.exam.sessions import LabelledSession, Tally, mark
from app.exam.suite import suite

FITTED_ON = Path(__file__).parents[2] / "bench" / "data" / "distill-fit.jsonl"
SESSION = LabelledSession(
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


def test_no_scored_case_is_one_that_anything_was_tuned_on():
    cases = suite()
    assert not {c.intent for c in cases.drift} & {c.intent for c in cases.drift_for_tuning}
    assert not {c.text for c in cases.ideas} & {c.text for c in cases.ideas_for_tuning}
    records = FITTED_ON.read_text(encoding="utf-8").splitlines()
    fitted = {json.loads(record)["turns"][0]["text"] for record in records}
    assert not fitted & {
        session.turns[0].text for session in (*cases.sessions, *cases.sessions_for_tuning)
    }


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
