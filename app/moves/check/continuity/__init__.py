"""Continuity: where a manuscript contradicts its earlier self, the notes or the story bible."""

from app.moves.check.continuity.move import Claim, Continuity, Contradiction

__all__ = ["Claim", "Continuity", "Contradiction"]
