"""Find how far to believe the starter, and write that into the package.

    python -m bench.fit_starter

Run it after changing the prompt of a verdict, a case for tuning, or a first stage.
"""

from pathlib import Path

from app import exam
from app.core.watch import Watch
from bench import models as chosen


def main() -> None:
    with chosen.loaded(chosen.parser(__doc__).parse_args()) as models:
        report = exam.calibrate(models, Watch())
    text = report.model_dump_json(indent=1, exclude={"rows"})
    Path(exam.__file__).with_name("starter.json").write_text(f"{text}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
