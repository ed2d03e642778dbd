"""Sorting a dictation: where its ideas part, and a title and a project for each."""

from app.moves.propose.dictation.move import unravel

__all__ = ["unravel"]
