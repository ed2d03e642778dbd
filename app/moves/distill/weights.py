"""Signs into probabilities, by logistic weights that bench/fit_distill.py fits."""

import json
import math
from functools import cache
from pathlib import Path
from typing import Literal, TypeAlias

Signs: TypeAlias = dict[str, float]
Question: TypeAlias = Literal["promise", "commitment", "reversal"]

WEIGHTS = Path(__file__).with_name("weights.json")
BIAS = "bias"


@cache
def weights() -> dict[Question, Signs]:
    fitted: dict[Question, Signs] = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return fitted


def chance(question: Question, signs: Signs) -> float:
    weight = weights()[question]
    total = weight[BIAS] + sum(weight.get(name, 0.0) * value for name, value in signs.items())
    return 1 / (1 + math.exp(-total))


def strength(probability: float) -> float:
    """A probability as a sign: its log odds, brought to about the range of the others."""
    bounded = min(max(probability, 0.001), 0.999)
    return math.log(bounded / (1 - bounded)) / 4
