"""The story bible: whom and what a book names, and what it establishes about each."""

from app.moves.distill.bible.cast import cast
from app.moves.distill.bible.facts import FactFinder

__all__ = ["FactFinder", "cast"]
