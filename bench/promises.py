"""Score whether a whole novel is found to keep each intent. Drift is scored by `bench.check`.

python -m bench.promises FILE.json --novels DIR [--plainly] [--show]
"""

import json
from collections import Counter
from pathlib import Path

from app.core.watch import Watch
from app.moves.check import keeping
from bench import models as chosen
from bench.novels import as_book


def status(intent, book, models):
    found = keeping(intent, set(book.extents), book, models, Watch())
    if found.quote:
        return "kept", " ".join(found.quote.text.split())
    return "not_found" if found.is_promise else "clear", ""


def status_plainly(intent, book, models):
    """From the two passages that full-text search puts first."""
    passages = [book.join(book.passages[row]) for row in list(book.index.with_any(intent))[:2]]
    text = "\n\n".join([*passages, f"{intent} Does that happen in the book?"])
    return "kept" if chosen.says_yes(text, models) else "not_found", ""


def main():
    parser = chosen.parser(__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--novels", type=Path, default=Path(), help="where the novels' texts are")
    parser.add_argument("--plainly", action="store_true")
    options = parser.parse_args()
    sample = json.loads(options.file.read_bytes())
    book = as_book((options.novels / sample["novel"]).read_text("utf-8"))
    right = Counter()
    with chosen.loaded(options) as models:
        for case in sample["cases"]:
            found, quote = (status_plainly if options.plainly else status)(
                case["text"], book, models
            )
            right[case["expect"]] += found == case["expect"]
            if options.show:
                print(f"{case['expect']} -> {found}: {case['text']} | {quote}")
    expected = Counter(case["expect"] for case in sample["cases"])
    print(", ".join(f"{name} {right[name]}/{count}" for name, count in expected.items()))


if __name__ == "__main__":
    main()
