"""Sorting a dictation: where its ideas part, and a title and a project for each."""

from app.moves.propose.dictation.move import split_dictation

__all__ = ["split_dictation"]
