"""Restructure: from a request to a new outline that changes no word of prose."""

from app.moves.propose.outline.manuscript import Manuscript
from app.moves.propose.outline.move import restructure

__all__ = ["Manuscript", "restructure"]
