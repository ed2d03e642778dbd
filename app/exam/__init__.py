"""The exam: how far to believe a model, and what it can do through mentat's moves."""

from app.exam.calibration import calibrate, edition, overruled, starters_report
from app.exam.report import Report, Row
from app.exam.sitting import sit

__all__ = ["Report", "Row", "calibrate", "edition", "overruled", "sit", "starters_report"]
