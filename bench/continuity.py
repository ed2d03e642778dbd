"""Score continuity on stretches of novels with slips planted, or count its findings on a whole one.

python -m bench.continuity FILE.json... --novels DIR [--whole NOVEL.txt] [--show]
"""

import json
import time
from collections import Counter
from pathlib import Path

from app.core.watch import Watch
from app.moves.check.continuity import Continuity
from bench import models as chosen
from bench.novels import as_book, planted_in


def contradictions(book, models):
    start = time.perf_counter()
    continuity = Continuity(book, [], models, Watch())
    found = [one for scene in book.scenes for one in continuity.of(scene, Watch())]
    return sorted(found, key=lambda one: -one.odds), time.perf_counter() - start


def score(path, novels, models, *, shown):
    recipe = json.loads(path.read_bytes())
    novel = (novels / recipe["novel"]).read_text("utf-8")
    text = planted_in(novel, recipe, [*recipe["plants"], *recipe["decoys"]])
    found, seconds = contradictions(as_book(text), models)
    caught, false = {}, []
    for one in found:
        quotes = [" ".join(quote.text.split()) for quote in (one.quote, one.against)]
        hit = [
            p
            for p in recipe["plants"]
            if any(q in p["planted"] or p["planted"] in q for q in quotes)
        ]
        caught |= {plant["planted"]: plant["kind"] for plant in hit}
        false += [one] * (not hit)
        if shown:
            print(f"{one.odds:.1f} {'FOUND' if hit else 'FALSE ALARM'} {' | '.join(quotes)}")
    kinds, planted = Counter(caught.values()), Counter(p["kind"] for p in recipe["plants"])
    by_kind = ", ".join(f"{kind} {kinds[kind]}/{count}" for kind, count in planted.items())
    print(
        f"{path.name}: found {len(caught)}/{planted.total()} ({by_kind}), "
        f"false alarms {len(false)}, {seconds:.0f} s"
    )


def main():
    parser = chosen.parser(__doc__)
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--novels", type=Path, default=Path(), help="where the novels' texts are")
    parser.add_argument("--whole", type=Path, help="a novel to read untouched, and after an edit")
    options = parser.parse_args()
    with chosen.loaded(options) as models:
        for path in options.files:
            score(path, options.novels, models, shown=options.show)
        if options.whole:
            text = options.whole.read_text("utf-8")
            found, first = contradictions(as_book(text), models)
            for one in found if options.show else ():
                print(
                    f"{one.odds:.1f}",
                    *(" ".join(q.text.split()) for q in (one.quote, one.against)),
                    sep=" | ",
                )
            middle = text.index("\n\n", len(text) // 2)
            edited = f"{text[:middle]} His two sisters had grey eyes.{text[middle:]}"
            _, again = contradictions(as_book(edited), models)
            print(f"{len(found)} findings in {first:.0f} s; after an edit, {again:.0f} s")


if __name__ == "__main__":
    main()
