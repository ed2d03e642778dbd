"""Score check on labelled passages (.jsonl) and on long texts with planted sentences (.json).

python -m bench.check FILE... [--novels DIR] [--storysumm FILE] [--model NAME] [--show]
"""

import json
import time
from collections import Counter
from pathlib import Path

from app.context.project_state import Entry
from app.core.watch import Watch
from app.core.words import EntryKind
from app.engine.abilities import Models
from app.moves.check import check
from app.moves.results import Breach
from bench import models as chosen
from bench.novels import planted_in


def findings(text: str, intents: list[str], models: Models) -> tuple[list[Breach], float]:
    """Each intent's text is its id. Also gives the seconds taken."""
    entries = [Entry(intent, EntryKind.INTENT, intent) for intent in intents]
    start = time.perf_counter()
    found = [each for each in check(text, entries, models, Watch()) if isinstance(each, Breach)]
    return found, time.perf_counter() - start


def points_at(finding: Breach, sentence: str, text: str) -> bool:
    start = text.index(sentence)
    return finding.start < start + len(sentence) and start < finding.end


def score_passages(path: Path, models: Models, *, shown: bool) -> None:
    cases, flagged, pointed = Counter[str](), Counter[str](), 0
    for case in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        found, _ = findings(case["passage"], [case["intent"]], models)
        drifts = case["label"] == "drift"
        groups = ["drift", case["kind"], *["implicit"] * case.get("implicit", 0)]
        for group in groups if drifts else ["sound"]:
            cases[group] += 1
            flagged[group] += bool(found)
        pointed += drifts and any(points_at(f, case["evidence"], case["passage"]) for f in found)
        if shown and drifts != bool(found):
            quote = found[0].quote if found else case["evidence"]
            print(f"{case['id']} {'FALSE ALARM' if found else 'MISSED'} {case['intent']} | {quote}")
    shares = {group: f"{flagged[group]}/{cases[group]}" for group in sorted(cases)}
    print(
        f"{path.name}: found {shares.pop('drift', 0)} ({pointed} at the labelled sentence), "
        f"false alarms {shares.pop('sound', 0)}; "
        + ", ".join(f"{group} {share}" for group, share in shares.items())
    )


def score_planted(path: Path, novels: Path, models: Models, *, shown: bool) -> None:
    sample = json.loads(path.read_bytes())
    planted = {each["text"]: each["planted"] for each in sample["intents"]}
    text = sample.get("text") or planted_in(
        (novels / sample["novel"]).read_text("utf-8"), sample, sample["intents"]
    )
    found, first = findings(text, [*planted], models)
    right = [each for each in found if points_at(each, planted[each.intent_id], text)]
    missed = planted.keys() - {each.intent_id for each in right}
    if shown:
        for each in found:
            if each not in right:
                print(f"FALSE ALARM {each.intent_id} | {each.quote}")
        for intent in missed:
            print(f"MISSED {intent} | {planted[intent]}")
    again = [findings(edited, [*planted], models)[1] for edited in edits(text)]
    print(
        f"{path.name}: found {len(planted) - len(missed)}/{len(planted)}, "
        f"false alarms {len(found) - len(right)}, {first:.1f} s; after an edit "
        + ", ".join(f"{first / seconds:.0f}x" for seconds in again)
        + " sooner"
    )


def score_summaries(path: Path, models: Models, *, shown: bool) -> None:
    """StorySumm: each sentence of a summary is an intent, which its story may go against."""
    flagged: dict[bool, list[bool]] = {True: [], False: []}
    for story in json.loads(path.read_bytes()):
        found, _ = findings(story["story"], story["claims"], models)
        quotes = {each.intent_id: each.quote for each in found}
        for claim, is_faithful in zip(story["claims"], story["faithful"], strict=True):
            flagged[is_faithful].append(claim in quotes)
            if shown and claim in quotes:
                print(f"{'FALSE ALARM' if is_faithful else 'FOUND'} {claim} | {quotes[claim]}")
    for which, marks in (("faithful", flagged[True]), ("unfaithful", flagged[False])):
        print(f"{path.name}: {which} sentences flagged {sum(marks)}/{len(marks)}")


def edits(text: str) -> list[str]:
    """The text with every sentence of one long paragraph changed, at each of three places."""
    paragraphs = text.split("\n\n")
    long = [paragraph for paragraph in paragraphs if len(paragraph.split()) >= 50] or paragraphs
    chosen = (long[len(long) * quarter // 4] for quarter in (1, 2, 3))
    return [text.replace(each, each.replace(".", ", as it happened."), 1) for each in chosen]


def main() -> None:
    parser = chosen.parser(__doc__)
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--storysumm", type=Path, help="a list of {story, claims, faithful}")
    parser.add_argument("--novels", type=Path, default=Path(), help="where the novels' texts are")
    options = parser.parse_args()
    if options.storysumm:
        with chosen.loaded(options) as models:
            score_summaries(options.storysumm, models, shown=options.show)
    for path in options.files:
        with chosen.loaded(options) as models:
            if path.suffix == ".jsonl":
                score_passages(path, models, shown=options.show)
            else:
                score_planted(path, options.novels, models, shown=options.show)


if __name__ == "__main__":
    main()
