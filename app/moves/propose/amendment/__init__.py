"""Amendments to a voice card, learned from what the writer rejected, edited and marked."""

from app.moves.propose.amendment.feedback import Conclusion, Feedback, Lesson, Said
from app.moves.propose.amendment.heeding import heed
from app.moves.propose.amendment.move import amend, lessons

__all__ = ["Conclusion", "Feedback", "Lesson", "Said", "amend", "heed", "lessons"]
