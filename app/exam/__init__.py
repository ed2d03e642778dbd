"""The exam: how far to believe a model, and what it can do through mentat's moves."""

from app.exam.calibration import calibrate, edition, overruled, starters_report
from app.exam.report import ExamReport, SkillScore
from app.exam.run_exam import sit

__all__ = [
    "ExamReport",
    "SkillScore",
    "calibrate",
    "edition",
    "overruled",
    "sit",
    "starters_report",
]
