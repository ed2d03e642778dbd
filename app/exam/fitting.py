"""From labelled cases to the weights of the judge's verdict and the model's."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import NormalDist
from typing import TYPE_CHECKING

from app.engine.abilities import Trust

if TYPE_CHECKING:
    from numpy.typing import NDArray

_LUCK = 0.025
"""A model earns a weight only if guessing would add as much less often than this."""
_LEADS_FROM = 0.95
_PENALTY = 1.0


@dataclass(frozen=True)
class Sample:
    """The judge's and the model's log-odds of yes, and the right answer."""

    suspicion: float
    opinion: float
    truth: bool


def fit(samples: Sequence[Sample], most_false: float) -> Trust | None:
    """None unless the model adds to the judge. At most `most_false` of the noes become a yes."""
    truths = [one.truth for one in samples]
    _, alone = regress([[one.suspicion] for one in samples], truths)
    (_, judge, model), both = regress([[one.suspicion, one.opinion] for one in samples], truths)
    # A likelihood-ratio test, one-sided.
    luck = 1 - NormalDist().cdf((2 * max(0.0, both - alone)) ** 0.5)
    if model <= 0 or luck > _LUCK:
        return None
    judge = max(0.0, judge)
    scores = [judge * one.suspicion + model * one.opinion for one in samples]
    by_model = _ranking([one.opinion for one in samples], truths)
    leads = by_model >= _LEADS_FROM and by_model > _ranking(
        [one.suspicion for one in samples], truths
    )
    bias = -_threshold(scores, truths, most_false)
    if _right([score + bias for score in scores], truths) <= _right(
        [one.suspicion for one in samples], truths
    ):
        return None
    return Trust(round(judge, 3), round(model, 3), round(bias, 3), leads)


def regress(rows: Sequence[Sequence[float]], truths: Sequence[bool]) -> tuple[list[float], float]:
    """Penalised logistic regression: the bias and the weights, and their log-likelihood."""
    import numpy as np  # It would slow every start.

    table = np.array([[1.0, *row] for row in rows])
    truth = np.array(truths, dtype=np.float64)
    penalty = np.diag([1e-3, *[_PENALTY] * (table.shape[1] - 1)])
    weights: NDArray[np.float64] = np.zeros(table.shape[1])
    for _ in range(25):
        chances = (1 + np.tanh(table @ weights / 2)) / 2
        curvature = (table.T * chances * (1 - chances)) @ table + penalty
        weights -= np.linalg.solve(curvature, table.T @ (chances - truth) + penalty @ weights)
    totals = table @ weights
    return weights.tolist(), float((truth * totals - np.logaddexp(0, totals)).sum())


def _ranking(scores: Sequence[float], truths: Sequence[bool]) -> float:
    """How often a yes scores above a no."""
    yes, no = (
        [s for s, truth in zip(scores, truths, strict=True) if truth is side]
        for side in (True, False)
    )
    return sum((a > b) + (a == b) / 2 for a in yes for b in no) / (len(yes) * len(no))


def _threshold(scores: Sequence[float], truths: Sequence[bool], most_false: float) -> float:
    """The cut that gets most cases right, of those with few enough false alarms."""
    ordered = sorted(set(scores))
    cuts = [*((low + high) / 2 for low, high in pairwise(ordered)), ordered[-1] + 1]
    cases = list(zip(scores, truths, strict=True))
    allowed = most_false * truths.count(False)
    safe = (cut for cut in cuts if sum(score > cut and not yes for score, yes in cases) <= allowed)
    return max(safe, key=lambda cut: (_right([score - cut for score in scores], truths), cut))


def _right(odds: Sequence[float], truths: Sequence[bool]) -> int:
    return sum((one > 0) == truth for one, truth in zip(odds, truths, strict=True))
