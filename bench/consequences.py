"""Score the paragraphs that a change is said to break, in a stretch of a novel.

python -m bench.consequences FILE.json --novels DIR [--plainly] [--show]
"""

import json
from itertools import groupby
from pathlib import Path

from app.context.word_index import WordIndex
from app.core.watch import Watch
from app.moves.check import broken_by_an_intent, broken_by_an_order
from app.moves.results import Consequence
from bench import models as chosen
from bench.novels import as_book, planted_in, sentences_with


def consequences(change, book, models):
    before = list(book.extents)
    if "intent" in change:
        old = change["replaces"] or ""
        return broken_by_an_intent(change["intent"], old, set(before), book, models, Watch())
    after = [title for title in before if title != f"Chapter {change['move']}"]
    after.insert(after.index(f"Chapter {change['before']}"), f"Chapter {change['move']}")
    return broken_by_an_order(before, after, book, models, Watch())


def plainly(change, book, models):
    """Of the eight paragraphs that full-text search puts first, or that open the moved chapter."""
    runs = [[*run] for _, run in groupby(range(len(book.texts)), key=book.paragraph_of)]
    texts = [book.join(range(run[0], run[-1] + 1)) for run in runs]
    if "intent" in change:
        rows, told = WordIndex(texts).with_any(change["intent"]), change["intent"]
    else:
        moved = book.extents[f"Chapter {change['move']}"]
        rows = [row for row, run in enumerate(runs) if run[0] in moved]
        told = "This chapter now comes before the one that it followed."
    for row in list(rows)[:8]:
        asked = f"{texts[row]}\n\nI have changed my novel. {told} Must I rewrite that paragraph?"
        if chosen.says_yes(asked, models):
            yield Consequence(book.quote(runs[row][0]), 0)


def main():
    parser = chosen.parser(__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--novels", type=Path, default=Path(), help="where the novels' texts are")
    parser.add_argument("--plainly", action="store_true")
    options = parser.parse_args()
    find = plainly if options.plainly else consequences
    recipe = json.loads(options.file.read_bytes())
    book = as_book(planted_in((options.novels / recipe["novel"]).read_text("utf-8"), recipe))
    paragraph = {book.quote(at): book.paragraph_of(at) for at in range(len(book.texts))}
    totals = [0, 0, 0]
    with chosen.loaded(options) as models:
        for change in recipe["changes"]:
            places = (min(sentences_with(words, book)) for words in change["affected"])
            affected = {paragraph[book.quote(at)] for at in places}
            found = {paragraph[one.quote]: one for one in find(change, book, models)}
            counts = len(affected & found.keys()), len(affected), len(found)
            totals = [sum(pair) for pair in zip(totals, counts, strict=True)]
            print(
                "{} of {} affected, in a list of {}:".format(*counts),
                change.get("intent", "a move"),
            )
            for place, one in found.items() if options.show else ():
                mark = "*" if place in affected else " "
                print(f"    {mark} {one.odds:.1f} {one.quote.text[:90]!r}")
    print("In all, {} of {} affected, in lists of {}".format(*totals))


if __name__ == "__main__":
    main()
