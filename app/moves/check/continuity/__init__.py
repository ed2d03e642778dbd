"""Continuity: where a manuscript contradicts its earlier self, the notes or the story bible."""

from app.moves.check.continuity.move import Continuity, Contradiction, Premise

__all__ = ["Continuity", "Contradiction", "Premise"]
