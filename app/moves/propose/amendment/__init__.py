"""Amendments to a voice card, learned from what the writer rejected, edited and marked."""

from app.moves.propose.amendment.distill_filters import filter_by_card
from app.moves.propose.amendment.feedback import DecidedConclusion, Feedback, Lesson, MarkedReply
from app.moves.propose.amendment.move import amend, lessons

__all__ = [
    "DecidedConclusion",
    "Feedback",
    "Lesson",
    "MarkedReply",
    "amend",
    "filter_by_card",
    "lessons",
]
