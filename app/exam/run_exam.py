"""Runs the exam: calibration first, then each section."""

import time
from collections.abc import Callable
from dataclasses import replace

from app.core.watch import Share, Watch
from app.engine.abilities import Models
from app.exam.calibration import calibrate
from app.exam.report import ExamReport
from app.exam.sections import sections
from app.exam.suite import suite

_STEPS_TO_CALIBRATE = 80
"""Its rough share of the progress bar, where a scored case is one step."""


def sit(models: Models, watch: Watch, clock: Callable[[], float] = time.perf_counter) -> ExamReport:
    """`clock` times the answers, so it should stand still while the exam is paused."""
    exam = [section for section in sections(suite()) if section.cases]
    sizes = [_STEPS_TO_CALIBRATE, *(len(section.cases) for section in exam)]
    calibrating, *watches = (
        Share(watch, sum(sizes[:at]), size, sum(sizes)) for at, size in enumerate(sizes)
    )
    report = calibrate(models, calibrating)
    models = replace(models, trust=report.trust)
    sat = [section.sit(models, own, clock) for section, own in zip(exam, watches, strict=True)]
    remarks = list(report.remarks)
    if failures := [failure for _, failed in sat for failure in failed]:
        remarks += [
            f"Cases that failed, and count as wrong: {len(failures)}. The first: {failures[0]}"
        ]
    remarks += ["Each row has few cases, so a gap of one or two of them may be luck."]
    rows = tuple(row for rows, _ in sat for row in rows)
    return report.model_copy(update={"rows": rows, "remarks": tuple(remarks)})
