"""Score continuity on stretches of novels with slips planted, or count its findings on a whole one.

python -m bench.continuity FILE.json... --novels DIR [--whole NOVEL.txt] [--plainly] [--show]
"""

import json
import time
from collections import Counter
from pathlib import Path
from random import Random

from app.core.watch import Watch
from app.moves.check.continuity import Continuity
from bench import models as chosen
from bench.novels import as_book, planted_in, sentences_with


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


def score_plainly(path, novels, models):
    """Each planted passage and five others, after the earlier one that search puts first."""
    recipe = json.loads(path.read_bytes())
    book = as_book(
        planted_in((novels / recipe["novel"]).read_text("utf-8"), recipe, recipe["plants"])
    )
    plants = {min(sentences_with(one["planted"], book)) for one in recipe["plants"]}
    planted = [one for one in book.passages if plants.intersection(one)]
    others = [one for one in book.passages[1:] if one not in planted]

    def objects(passage):
        near = (book.passages[row] for row in book.index.with_any(book.join(passage)))
        earlier = next((book.join(one) for one in near if one.start < passage.start), "")
        asked = f"{earlier}\n\n{book.join(passage)}\n\nDo these two passages contradict?"
        return chosen.says_yes(asked, models)

    found, false = (sum(map(objects, some)) for some in (planted, Random(1).sample(others, 5)))
    print(f"{path.name}: objected to {found}/{len(planted)} planted passages and {false}/5 others")


def main():
    parser = chosen.parser(__doc__)
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--novels", type=Path, default=Path(), help="where the novels' texts are")
    parser.add_argument("--whole", type=Path, help="a novel to read untouched, and after an edit")
    parser.add_argument("--plainly", action="store_true")
    options = parser.parse_args()
    with chosen.loaded(options) as models:
        for path in options.files:
            if options.plainly:
                score_plainly(path, options.novels, models)
            else:
                score(path, options.novels, models, shown=options.show)
        if options.whole:
            text = options.whole.read_text("utf-8")
            _, tenth = contradictions(as_book(text[: len(text) // 10]), models)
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
            print(
                f"{len(found)} findings in {tenth + first:.0f} s, its first tenth in {tenth:.0f} s"
            )
            print(f"after an edit, {again:.0f} s")


if __name__ == "__main__":
    main()
