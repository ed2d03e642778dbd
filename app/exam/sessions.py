"""Labelled sessions, and how a distillation of one is marked."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass

from pydantic import BaseModel

from app.context.project_state import SessionTurn


class LabelledConclusion(BaseModel):
    text: str
    evidence: str


class Trap(BaseModel):
    why: str
    evidence: str


class LabelledSession(BaseModel):
    id: str
    turns: tuple[SessionTurn, ...]
    conclusions: tuple[LabelledConclusion, ...]
    traps: tuple[Trap, ...]


def cites(quote: str, labelled: LabelledConclusion | Trap) -> bool:
    """Dictation has no sure sentence ends, so half of the labelled words are enough."""
    sentence = labelled.evidence
    return sentence in quote or (quote in sentence and 2 * len(quote) >= len(sentence))


@dataclass(frozen=True)
class Tally:
    conclusions: int = 0
    found: int = 0
    proposals: int = 0
    right: int = 0
    traps: int = 0
    trapped: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*map(sum, zip(astuple(self), astuple(other), strict=True)))


def mark(session: LabelledSession, proposals: Sequence[Sequence[str]]) -> Tally:
    """Each proposal is given as its evidence. It is right if it is the first to cite a conclusion,
    and cites no trap."""
    found: set[int] = set()
    trapped: set[int] = set()
    right = 0
    for evidence in proposals:
        conclusions, traps = _cited(evidence, session.conclusions), _cited(evidence, session.traps)
        trapped |= traps
        if conclusions - found and not traps:
            found |= conclusions
            right += 1
    return Tally(
        len(session.conclusions),
        len(found),
        len(proposals),
        right,
        len(session.traps),
        len(trapped),
    )


def _cited(evidence: Sequence[str], labels: Iterable[LabelledConclusion | Trap]) -> set[int]:
    return {at for at, label in enumerate(labels) if any(cites(quote, label) for quote in evidence)}
