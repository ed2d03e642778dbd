"""Consequences: the passages that a new intent, or a new order of scenes, would break."""

from app.moves.check.consequences.of_an_intent import broken_by_an_intent
from app.moves.check.consequences.of_an_order import broken_by_an_order

__all__ = ["broken_by_an_intent", "broken_by_an_order"]
