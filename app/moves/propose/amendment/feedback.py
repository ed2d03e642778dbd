"""What the writer made of mentat's words, and what can be learned from it."""

from dataclasses import dataclass

from app.core.words import ProposalKind


@dataclass(frozen=True)
class MarkedReply:
    """A reply, with the writer's turn that it answered."""

    text: str
    prompted_by: str
    unhelpful: bool


@dataclass(frozen=True)
class DecidedConclusion:
    kind: ProposalKind
    text: str
    approved_as: str | None
    """None if it was rejected."""

    @property
    def was_edited(self) -> bool:
        return self.approved_as not in (None, self.text)

    @property
    def cited(self) -> str:
        return f"{self.text} → {self.approved_as}" if self.was_edited else self.text


@dataclass(frozen=True)
class Lesson:
    """A line for a section of the card to gain or lose."""

    section: str
    line: str
    reason: str
    evidence: tuple[str, ...]
    removes: bool = False


@dataclass(frozen=True)
class Feedback:
    """Newest first, from the projects that use one card."""

    replies: tuple[MarkedReply, ...] = ()
    conclusions: tuple[DecidedConclusion, ...] = ()
    settled: tuple[Lesson, ...] = ()
    """Amendments to the card that the writer has approved or rejected."""
