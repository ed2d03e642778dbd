"""Score the story bible's cast on the sample novels, and print facts for a reader to grade.

python -m bench.bible --novels DIR [--plainly] [--show]
python -m bench.bible --novels DIR --facts NOVEL.txt FIRST_PASSAGE LAST_PASSAGE
"""

import json
import time
from pathlib import Path

from app.core.watch import Watch
from app.engine.abilities import Message
from app.engine.shapes import Text
from app.moves.asking import written
from app.moves.distill import FactFinder, cast
from app.voice_card.card import Card
from bench import models as chosen
from bench.novels import as_book

_MAIN_CHARACTERS = Path(__file__).with_name("data") / "cast.json"


def score_cast(novel, characters, models, *, shown):
    start = time.perf_counter()
    drafts = cast(as_book(novel.read_text("utf-8")), [], models, Watch())
    seconds = time.perf_counter() - start
    people = [{one.name, *one.aliases} for one in drafts if one.kind == "person"]
    found = sum(any(forms[0] in names for names in people) for forms in characters)
    merged = sum(sum(not names.isdisjoint(forms) for forms in characters) > 1 for names in people)
    for one in drafts if shown else ():
        print(f"{one.kind}: {', '.join([one.name, *one.aliases])}")
    print(f"{novel.name}: {found}/{len(characters)} found, {merged} merged, {seconds:.0f} s")


def print_cast_plainly(novel, models):
    """A novel does not fit the window, so the model gets its first 1,500 words."""
    opening = " ".join(novel.read_text("utf-8").split()[:1500])
    asked = f"{opening}\n\nList the ten main characters of this novel on one line, by name only."
    print(novel.name, written([Message("user", asked)], (Text(300),), models.writer, Watch()))


def print_facts(novel, stretch, models):
    book = as_book(novel.read_text("utf-8"))
    finder = FactFinder(book, cast(book, [], models, Watch()), Card(), models, Watch())
    start, passages = time.perf_counter(), book.passages[stretch]
    list(finder.read_each(passages))
    for name, facts in finder.found.items():
        for fact in facts:
            print(f"{name}: {fact.text} | {' '.join(fact.quote.split())}")
    words = sum(len(book.join(passage).split()) for passage in passages)
    print(f"{words:,} words in {time.perf_counter() - start:.0f} s")


def main():
    parser = chosen.parser(__doc__)
    parser.add_argument("--novels", type=Path, default=Path(), help="where the novels' texts are")
    parser.add_argument("--facts", nargs=3)
    parser.add_argument("--plainly", action="store_true")
    options = parser.parse_args()
    with chosen.loaded(options) as models:
        if options.facts:
            novel, *ends = options.facts
            print_facts(options.novels / novel, slice(*map(int, ends)), models)
            return
        for novel, characters in json.loads(_MAIN_CHARACTERS.read_bytes()).items():
            if options.plainly:
                print_cast_plainly(options.novels / novel, models)
            else:
                score_cast(options.novels / novel, characters, models, shown=options.show)


if __name__ == "__main__":
    main()
