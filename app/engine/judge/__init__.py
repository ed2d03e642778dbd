"""The entailment judge, which runs beside every language model."""

from app.engine.judge.entailment import EntailmentJudge

__all__ = ["EntailmentJudge"]
