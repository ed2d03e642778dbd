"""A small book, and outlines of it in the notation of bench/data/restructure-fit.toml."""

import tomllib
from pathlib import Path

from app.context.project_state import Entry, ProjectState
from app.core.watch import Watch
from app.core.words import EntryKind
from app.moves.propose.outline import restructure
from app.store.cards import template
from app.voice_card.card import Card
from tests.moves.propose.outline.notation import manuscript, notation

_FILE = Path(__file__).parents[4] / "bench" / "data" / "restructure-fit.toml"
_CASES = tomllib.loads(_FILE.read_text("utf-8"))
BOOK = manuscript(_CASES["rows"])


def suggested(request, models, *intents, book=BOOK, **options):
    entries = tuple(Entry(text, EntryKind.INTENT, text) for text in intents)
    project_state = ProjectState(entries=entries, voice=Card.parse(template("default")))
    [suggestion] = restructure(request, book, project_state, models, Watch(), **options)
    return suggestion


def outline(*arguments, **options):
    return notation(suggested(*arguments, **options).change)
