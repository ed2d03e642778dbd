"""What an exam found."""

from pydantic import BaseModel, ConfigDict

from app.core.words import Move
from app.engine.abilities import Trust


class SkillScore(BaseModel):
    """One skill, through mentat's move and asked of the same model plainly.

    A score is the share of `cases` got right, from 0 to 1. Seconds are for all of the cases.
    """

    model_config = ConfigDict(frozen=True)

    move: Move
    measured: str
    cases: int
    score: float
    seconds: float
    plain_score: float
    plain_seconds: float


class ExamReport(BaseModel):
    model_config = ConfigDict(frozen=True)

    edition: str
    """Names the prompts and cases on which the trust was earned."""
    weights: str
    """Names the model."""
    trust: dict[str, Trust]
    """For `Models.trust`: only the kinds of verdict on which the model has earned a say."""
    rows: tuple[SkillScore, ...] = ()
    """Empty until the whole exam has been sat."""
    remarks: tuple[str, ...] = ()
    """What the figures mean for the writer, a sentence each."""
