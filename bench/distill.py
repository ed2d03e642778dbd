"""Score distill on a file of labelled sessions, one JSON object to a line.

python -m bench.distill bench/data/distill-held-out.jsonl [--model NAME] [--show]
"""

import time
from collections.abc import Sequence
from pathlib import Path

from app.context.project_state import ProjectState
from app.core.errors import ModelError
from app.core.watch import Watch
from app.engine.abilities import Models
from app.exam.sessions import LabelledSession, Tally, cites, mark
from app.moves.distill import distill
from app.moves.results import Suggestion
from bench import models as chosen


def show(session: LabelledSession, proposals: Sequence[Suggestion]) -> None:
    for proposal in proposals:
        tally = mark(session, [proposal.evidence])
        verdict = "right" if tally.right else "TRAP" if tally.trapped else "WRONG"
        print(f"{session.id} {verdict:6} {proposal.kind}: {proposal.text}")
    quotes = [quote for proposal in proposals for quote in proposal.evidence]
    for conclusion in session.conclusions:
        if not any(cites(quote, conclusion) for quote in quotes):
            print(f"{session.id} MISSED {conclusion.evidence}")


def score(sessions: Sequence[LabelledSession], models: Models, *, shown: bool) -> None:
    total, seconds = Tally(), []
    for session in sessions:
        start = time.perf_counter()
        try:
            proposals = distill(ProjectState(), session.turns, models, Watch())
        except ModelError as error:
            print(f"{session.id} FAILED {error}")
            proposals = []
        seconds.append(time.perf_counter() - start)
        total += mark(session, [proposal.evidence for proposal in proposals])
        if shown:
            show(session, proposals)
    for what, part, whole in (
        ("conclusions found", total.found, total.conclusions),
        ("proposals right", total.right, total.proposals),
        ("traps proposed", total.trapped, total.traps),
    ):
        print(f"{what}: {part} of {whole} ({part / max(whole, 1):.0%})")
    print(f"seconds a session: mean {sum(seconds) / len(seconds):.1f}, most {max(seconds):.1f}")


def main() -> None:
    parser = chosen.parser(__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    options = parser.parse_args()
    for path in options.files:
        records = path.read_text(encoding="utf-8").splitlines()
        with chosen.loaded(options) as models:
            print(path.name)
            score(
                list(map(LabelledSession.model_validate_json, records)), models, shown=options.show
            )


if __name__ == "__main__":
    main()
