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
from app.core.errors import MentatError
from app.core.watch import Watch
from app.core.words import EntryKind, ProseKind
from app.engine.abilities import Models
from app.moves.changes import NewOutline, NoteMerge, Row, Sorting
from app.moves.propose.merge import merge_notes
from app.moves.propose.outline import Manuscript, restructure
from app.moves.propose.sorting import sort_inbox
from bench import models as chosen


def manuscript(listed: list[list[str]]) -> Manuscript:
    rows, chapter = [], None
    for key, kind, title, _ in listed:
        rows.append(Row(key, chapter if kind == "scene" else None, ProseKind(kind), title))
        chapter = key if kind == "chapter" else chapter
    return Manuscript(rows, {key: text for key, *_, text in listed})


def notation(change: NewOutline, parent_id: str | None = None) -> str:
    titles = {row.id: row.title for row in change.before}

    def written(row: Row) -> str:
        names = [
            f"{p.source_id}>{' '.join(p.text.split()[:2])}" if p.start else p.source_id
            for p in row.pieces
            if p.text
        ]
        name = "+".join(names) or (row.id if row.id in titles else "")
        name += f"={row.title}" if titles.get(row.id, row.title) != row.title else ""
        return name if row.kind is ProseKind.SCENE else f"{name}[{notation(change, row.id)}]"

    return " ".join(written(row) for row in change.after if row.parent_id == parent_id)


def outline_for(request: str, book: Manuscript, models: Models) -> tuple[str, str]:
    """The outline, or nothing and why."""
    try:
        [suggestion] = restructure(request, book, ProjectState(), models, Watch())
    except MentatError as error:
        return "", str(error)
    assert isinstance(suggestion.change, NewOutline)
    return notation(suggestion.change), suggestion.text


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
