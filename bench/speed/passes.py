"""Seconds for the story bible and continuity on a sample of a book, beside llama-server."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from app.context.book import Book, Scene
from app.core.paths import models_folder
from app.core.watch import Watch
from app.engine.abilities import Models
from app.engine.library import Library
from app.engine.local import LocalWriter
from app.exam import starters_report
from app.jobs.model_loader import Loader
from app.moves.check import Continuity
from app.moves.distill import FactFinder, cast
from app.voice_card.card import Card
from bench.speed.checks import OneAtATime, seconds_a_word
from bench.speed.script import Clock
from bench.speed.turns import table

WORDS, FACT_TOKENS = 4000, 40


def measure(model, source):
    book = Book([Scene("sample", source.prose(WORDS))])
    with closing(LocalWriter(model, None)) as writer:
        ours = _read(book, writer)
    with OneAtATime(model, source.count) as peer:
        in_turn = _read(book, peer)
        asked = "List the lasting facts that this passage gives about its people."
        every = WORDS * seconds_a_word(peer, asked, FACT_TOKENS, source)
    rows = [
        [name, ours, theirs, f"{theirs / ours:.1f}x"]
        for name, theirs in (("The same prompts in turn", in_turn), ("Every passage", every))
    ]
    print()
    table([f"Seconds for {WORDS:,} words", "mentat", "llama-server", "Sooner"], rows)


def _read(book, writer):
    """Each contender has a judge of its own, which remembers nothing yet."""
    with TemporaryDirectory() as data:
        loader = Loader(Library(models_folder()), Path(data), caches=False)
        with closing(loader.entailment_judge(Watch())) as judge:
            models, clock = Models(writer, judge, starters_report().trust), Clock()
            finder = FactFinder(book, cast(book, [], models, Watch()), Card(), models, Watch())
            list(finder.read_each(book.passages))
            list(Continuity(book, [], models, Watch()).of(book.scenes[0], Watch()))
            return clock()
