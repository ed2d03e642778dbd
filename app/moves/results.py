"""What the moves give back."""

from dataclasses import dataclass

from app.context.book import Quote
from app.context.project_state import Entry
from app.core.words import ProposalKind, Stance
from app.moves.changes import Change


@dataclass(frozen=True)
class Reply:
    """`text` is exactly what was released to the writer, piece by piece."""

    text: str
    stance: Stance
    way_out: bool = False
    """Time to offer: crystallize, not yet, or go on."""
    wants_draft: bool = False
    """The writer fished for prose; the page may offer to ask for a sparring draft."""
    conflicts: tuple[Entry, ...] = ()
    """The intents that the turn goes against."""
    quotes: tuple[Quote, ...] = ()
    """The manuscript's own sentences that bear it out, the best first."""
    nearest: tuple[Quote, ...] = ()
    """Where no answer was found, the sentences that came closest."""
    left_out: tuple[Entry, ...] = ()
    turns_left_out: int = 0
    rejections: tuple[str, ...] = ()
    """Why the gate refused each attempt that it refused."""


@dataclass(frozen=True)
class Suggestion:
    """A change that the model would like to see. It is nothing until the writer approves it."""

    kind: ProposalKind
    text: str
    evidence: tuple[str, ...]
    """The writer's own sentences, verbatim."""
    note_id: str | None = None
    """The note to file, or the one that an intent crystallizes."""
    supersedes_id: str | None = None
    project_id: str | None = None
    """Where a filing puts its note."""
    change: Change | None = None
    """What its kind needs beyond a wording."""


@dataclass(frozen=True)
class Breach:
    """A sentence that drifts from an intent: `quote` is exactly the scene's `text[start:end]`."""

    intent_id: str
    quote: str
    start: int
    end: int


@dataclass(frozen=True)
class Unchecked:
    """An intent that a scene was not held to, or not all of it, and why, in the writer's terms."""

    intent_id: str
    reason: str


@dataclass(frozen=True)
class Consequence:
    """A sentence that a change would break."""

    quote: Quote
    odds: float
    because_of: Quote | None = None
    """A sentence that it depends on, and would now come before."""
