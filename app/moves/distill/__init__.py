"""Distill: what a session settled or a book establishes, with the writer's words as evidence."""

from app.moves.distill.bible import FactFinder, cast
from app.moves.distill.move import distill

__all__ = ["FactFinder", "cast", "distill"]
