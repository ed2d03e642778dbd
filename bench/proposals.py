"""Score restructuring, merging and sorting on a file of labelled cases.

python -m bench.proposals bench/data/restructure-held-out.toml [--model NAME] [--show]
"""

import statistics
import time
import tomllib
from collections import Counter
from itertools import combinations
from pathlib import Path
from random import Random
from typing import Any

from app.context.project_state import Entry, ProjectState
from app.core.watch import Watch
from app.core.words import EntryKind
from app.engine.abilities import Models
from app.moves.changes import NoteMerge, Sorting
from app.moves.propose.merge import merge_notes
from app.moves.propose.sorting import sort_inbox
from bench import models as chosen
from tests.moves.propose.outline.notation import manuscript, outline_for


def score_outlines(data: dict[str, Any], models: Models, *, shown: bool) -> None:
    book, tally, seconds = manuscript(data["rows"]), Counter[str](), []
    for request, wanted in data["cases"]:
        start = time.perf_counter()
        got, said = outline_for(request, book, models)
        seconds.append(time.perf_counter() - start)
        verdict = "right" if got == wanted else "WRONG" if got else "REFUSED"
        tally[f"{'possible' if wanted else 'to be refused'}: {verdict.lower()}"] += 1
        if shown:
            print(f"{verdict:7} {request}\n        {said!r}")
    print(*(f"{what} {count}" for what, count in sorted(tally.items())), sep="\n")
    print(f"seconds a request: median {statistics.median(seconds):.2f}, most {max(seconds):.1f}")


def entries(texts: list[str]) -> list[Entry]:
    """In a mixed order, each with its text for an id."""
    return [Entry(text, EntryKind.IDEA, text) for text in Random(0).sample(texts, len(texts))]


def score_merging(groups: list[list[str]], models: Models, *, shown: bool) -> None:
    notes, start = entries([text for group in groups for text in group]), time.perf_counter()
    merges = [one.change for one in merge_notes(notes, models, Watch())]
    found = [change.note_ids for change in merges if isinstance(change, NoteMerge)]
    wanted, got = (
        {frozenset(p) for g in each for p in combinations(g, 2)} for each in (groups, found)
    )
    print(f"duplicate pairs found {len(wanted & got)} of {len(wanted)}, false {len(got - wanted)}")
    print(f"seconds for {len(notes)} notes: {time.perf_counter() - start:.1f}")
    for pair in wanted ^ got if shown else ():
        print("MISSED" if pair in wanted else "FALSE", sorted(pair))


def score_sorting(data: dict[str, Any], models: Models, *, shown: bool) -> None:
    projects = data["projects"]
    homes = {
        title: ProjectState(title, tuple(entries(one["holds"]))) for title, one in projects.items()
    }
    wanted: dict[str, str | None] = dict.fromkeys(data["homeless"])
    wanted |= {text: title for title, one in projects.items() for text in one["inbox"]}
    tally, start = Counter[str](), time.perf_counter()
    [suggestion] = sort_inbox(entries(list(wanted)), homes, models, Watch())
    assert isinstance(suggestion.change, Sorting)
    for text, got in suggestion.change.destinations.items():
        verdict = "right" if got == wanted[text] else "misfiled" if got else "left"
        tally[f"{'with' if wanted[text] else 'without'} a home: {verdict}"] += 1
        if shown and verdict != "right":
            print(verdict.upper(), text, got)
    print(*(f"{what} {count}" for what, count in sorted(tally.items())), sep="\n")
    print(f"seconds for {len(wanted)} notes: {time.perf_counter() - start:.1f}")


def main() -> None:
    parser = chosen.parser(__doc__)
    parser.add_argument("cases", type=Path, nargs="+")
    options = parser.parse_args()
    with chosen.loaded(options) as models:
        for data in (tomllib.loads(path.read_text("utf-8")) for path in options.cases):
            if "cases" in data:
                score_outlines(data, models, shown=options.show)
            if "notes" in data:
                score_merging(data["notes"], models, shown=options.show)
            if "projects" in data:
                score_sorting(data, models, shown=options.show)


if __name__ == "__main__":
    main()
