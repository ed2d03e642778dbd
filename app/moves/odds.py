"""Verdicts as log-odds, which add up where probabilities near 1 would not."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple
from typing import TypeVar

from app.core.errors import ModelError
from app.core.watch import Silent, Watch
from app.engine.abilities import Judge, Verdict
from app.engine.judge.verdicts import well_formed

_SUREST = 1e-6
_Key = TypeVar("_Key")


def odds_against(pairs: Sequence[tuple[str, str]], judge: Judge, watch: Watch) -> list[float]:
    """For each (passage, claim), the log-odds that the passage contradicts the claim."""
    return [log_odds(verdict.contradicts) for verdict in _ask(judge.weigh, pairs, watch)]


def rough_odds_against(pairs: Sequence[tuple[str, str]], judge: Judge, watch: Watch) -> list[float]:
    """Quick, and often too high: good only for ruling a contradiction out."""
    return [log_odds(verdict.contradicts) for verdict in _ask(judge.skim, pairs, watch)]


def odds_for(pairs: Sequence[tuple[str, str]], judge: Judge, watch: Watch) -> list[float]:
    return [log_odds(verdict.supports) for verdict in _ask(judge.weigh, pairs, watch)]


def in_one_batch(
    odds: Callable[[Sequence[tuple[str, str]], Judge, Watch], list[float]],
    pairs: Mapping[_Key, tuple[str, str]],
    judge: Judge,
    watch: Watch,
) -> dict[_Key, float]:
    """The odds of each pair, by its key. A judge works through a batch faster than singly."""
    return dict(zip(pairs, odds([*pairs.values()], judge, watch), strict=True))


def _ask(
    judge: Callable[[Sequence[tuple[str, str]], Watch], list[Verdict]],
    pairs: Sequence[tuple[str, str]],
    watch: Watch,
) -> list[Verdict]:
    verdicts = judge(pairs, Silent(watch)) if pairs else []
    # NaN is under every threshold, and so would pass for "no drift".
    if len(verdicts) != len(pairs) or not all(well_formed(astuple(each)) for each in verdicts):
        raise ModelError("The judge did not give a verdict on everything that it was asked.")
    return verdicts


def log_odds(probability: float) -> float:
    return math.log((probability + _SUREST) / (max(0, 1 - probability) + _SUREST))


def chance(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))
