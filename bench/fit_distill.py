"""Fit the weights that distill's spotter uses, and write them into the package.

    python -m bench.fit_distill

Run it after changing a cue, a sign or the entailment model. The judge's verdicts are remembered,
so only the first run takes minutes.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from app.core.paths import models_folder
from app.core.watch import Watch
from app.engine.abilities import Judge
from app.engine.library import Library
from app.exam.fitting import regress
from app.exam.sessions import LabelledSession, cites
from app.jobs.model_loader import Loader
from app.moves.distill.features import signs
from app.moves.distill.reversal import reversal_signs
from app.moves.distill.spotting import WORTH_ASKING, commitment_signs, is_statement
from app.moves.distill.transcript import Line, SessionLines
from app.moves.distill.weights import BIAS, WEIGHTS, Signs

SESSIONS = Path(__file__).parent / "data" / "distill-fit.jsonl"
FOLDS = 5
FEWEST_USES = 6

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Example:
    fold: int
    transcript: SessionLines
    line: Line
    settled: bool
    reversed: bool

    @property
    def commits(self) -> bool:
        """A line that is later taken back looks like any other commitment when it is said."""
        return self.settled or self.reversed


def examples() -> Iterator[Example]:
    for number, record in enumerate(SESSIONS.read_text(encoding="utf-8").splitlines()):
        session = LabelledSession.model_validate_json(record)
        transcript = SessionLines(session.turns)
        reversals = [trap for trap in session.traps if trap.why.startswith("reversed")]
        for line in filter(is_statement, transcript.writers):
            settled = any(cites(line.text, conclusion) for conclusion in session.conclusions)
            taken_back = any(cites(line.text, trap) for trap in reversals)
            yield Example(number % FOLDS, transcript, line, settled, taken_back)


def fit(
    name: str, cases: Sequence[Example], rows: Sequence[Signs], labels: Sequence[bool]
) -> tuple[Signs, Array]:
    """The weights, and each case's chance under weights that were fitted without its session."""
    named = {sign for row in rows for sign in row}
    used = sorted(sign for sign in named if sum(bool(row.get(sign)) for row in rows) >= FEWEST_USES)
    table = np.array([[row.get(sign, 0.0) for sign in used] for row in rows])
    truth = np.array(labels, dtype=np.float64)
    folds = np.array([case.fold for case in cases])
    unseen = np.zeros(len(cases))
    for fold in range(FOLDS):
        out = folds == fold
        (bias, *weights), _ = regress(table[~out], truth[~out])
        unseen[out] = 1 / (1 + np.exp(-bias - table[out] @ weights))
    ranked = truth[np.argsort(-unseen)]
    precision = (ranked.cumsum() / np.arange(1, len(ranked) + 1)) @ ranked / ranked.sum()
    print(f"{name}: {len(cases)} lines, cross-validated average precision {precision:.2f}")
    return dict(
        zip([BIAS, *used], np.round(regress(table, truth)[0], 2).tolist(), strict=True)
    ), unseen


def fit_all(judge: Judge) -> dict[str, Signs]:
    watch = Watch()
    cases = list(examples())
    rows = [signs(case.line, case.transcript) for case in cases]
    promise, chances = fit("promise", cases, rows, [case.commits for case in cases])
    promising: dict[SessionLines, dict[Line, float]] = {case.transcript: {} for case in cases}
    for case, chance in zip(cases, chances, strict=True):
        promising[case.transcript][case.line] = chance

    asked = [case for case, chance in zip(cases, chances, strict=True) if chance >= WORTH_ASKING]
    rows = [
        commitment_signs(case.line, case.transcript, promising[case.transcript], judge, watch)
        for case in asked
    ]
    commitment, _ = fit("commitment", asked, rows, [case.commits for case in asked])

    made = [case for case in cases if case.commits and case.transcript.onward(case.line, 1)]
    rows = [
        reversal_signs(
            case.line,
            case.transcript,
            promising[case.transcript],
            judge,
            watch,
        )
        for case in made
    ]
    reversal, _ = fit("reversal", made, rows, [case.reversed for case in made])
    return {"promise": promise, "commitment": commitment, "reversal": reversal}


def main() -> None:
    scratch = models_folder().parent / "bench"
    loader = Loader(Library(models_folder()), scratch)
    with closing(loader.entailment_judge(Watch())) as judge:
        WEIGHTS.write_text(json.dumps(fit_all(judge), indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
