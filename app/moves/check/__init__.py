"""Check: where prose drifts from an intent, keeps one, contradicts itself, or would be broken."""

from app.moves.check.consequences import broken_by_an_intent, broken_by_an_order
from app.moves.check.continuity import Continuity, Contradiction, Premise
from app.moves.check.lengths import Chapter
from app.moves.check.move import check, describe
from app.moves.check.promises import keeping

__all__ = [
    "Chapter",
    "Continuity",
    "Contradiction",
    "Premise",
    "broken_by_an_intent",
    "broken_by_an_order",
    "check",
    "describe",
    "keeping",
]
