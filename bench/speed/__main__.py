"""Time mentat beside its peers, and print the figures as Markdown."""

import argparse
from pathlib import Path

from app.engine.local.vocabulary import Vocabulary
from app.engine.local.weights import load_vocabulary
from bench.speed import checks, hands_free, passes, turns, writing
from bench.speed.script import Source

PARTS = {
    "writing": writing.measure,
    "scene": checks.scene,
    "chapter": checks.chapter,
    "book": checks.book,
    "passes": passes.measure,
    "hands_free": hands_free.measure,
}

parser = argparse.ArgumentParser(prog="python -m bench.speed", description=__doc__)
parser.add_argument("model", type=Path, help="a GGUF file; `python -m tests.twin` makes one")
parser.add_argument("texts", type=Path, nargs="+", help="plain text: 50,000 words or more in all")
parser.add_argument(
    "--tokens",
    type=int,
    nargs="*",
    default=[1000, 6000, 24000],
    help="sizes of project for the turns",
)
parser.add_argument(
    "--as-ideas",
    action="store_true",
    help="for the twin, which takes any turn for a request: send each to the API as an idea",
)
parser.add_argument("--rounds", type=int, default=3, help="sessions for each size")
parser.add_argument("--peers", nargs="*", choices=turns.PEERS, default=list(turns.PEERS))
parser.add_argument("--parts", nargs="*", choices=PARTS, default=list(PARTS))
options = parser.parse_args()

model = options.model.resolve()
vocabulary = Vocabulary(load_vocabulary(model))
text = "\n".join(path.read_text(encoding="utf-8") for path in options.texts)
source = Source(text, lambda text: len(vocabulary.text(text)))
for tokens in options.tokens:
    turns.measure(model, source, tokens, max(1, options.rounds), options.peers, options.as_ideas)
for part in options.parts:
    PARTS[part](model, source)
