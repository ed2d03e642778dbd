"""A small book, and outlines of it in the notation of bench/data/restructure-fit.toml."""

import tomllib
from pathlib import Path

from app.context.snapshot import Entry, Snapshot
from app.core.watch import Watch
from app.core.words import EntryKind
from app.moves.propose.outline import restructure
from app.stance.card import Card
from app.store.cards import template
from bench import reshape

_CASES = tomllib.loads(
    Path(reshape.__file__).with_name("data").joinpath("restructure-fit.toml").read_text("utf-8")
)
BOOK = reshape.manuscript(_CASES["rows"])


def suggested(request, models, *intents, book=BOOK, **options):
    entries = tuple(Entry(text, EntryKind.INTENT, text) for text in intents)
    snapshot = Snapshot(entries=entries, voice=Card.parse(template("default")))
    [suggestion] = restructure(request, book, snapshot, models, Watch(), **options)
    return suggestion


def outline(*arguments, **options):
    return reshape.notation(suggested(*arguments, **options).change)
