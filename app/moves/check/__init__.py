"""Check: where a scene drifts from the intents in force there."""

from app.moves.check.lengths import Chapter
from app.moves.check.move import check, describe

__all__ = ["Chapter", "check", "describe"]
