"""A project and a session at one moment, as plain values. Moves see nothing else."""

from dataclasses import dataclass, field

from app.core.words import EntryKind, NoteState, ProseKind, Role, Stance
from app.voice_card.card import Card


@dataclass(frozen=True)
class Entry:
    """A note or an intent. `clock` orders every change to canon; it is not the time of day."""

    id: str
    kind: EntryKind
    text: str
    state: NoteState | None = None
    pinned: bool = False
    clock: int = 0


@dataclass(frozen=True)
class SessionTurn:
    """`stance` is set on mentat's own replies, and `clock` is canon's when the turn was made."""

    role: Role
    text: str
    stance: Stance | None = None
    clock: int = 0
    marked: tuple[str, ...] = ()
    """Its sentences that are kept when a long session is cut down."""
    cited: tuple[str, ...] = ()
    """Text from the web, which a model reads ahead of the turn. It is no part of `text`."""


@dataclass(frozen=True)
class Heading:
    id: str
    title: str
    kind: ProseKind
    depth: int


@dataclass(frozen=True)
class ProjectState:
    title: str = ""
    entries: tuple[Entry, ...] = ()
    """The notes and intents in force, oldest first."""
    read: tuple[Entry, ...] | None = None
    """The entries as the model last read them all, if it has. A prompt starts with these."""
    withdrawn: tuple[Entry, ...] = ()
    """Those of `read` that are no longer in force, each with the clock at which it went."""
    matching: tuple[str, ...] = ()
    """The ids of entries that match the last turn, best first, for when not all of them fit."""
    outline: tuple[Heading, ...] = ()
    voice: Card = field(default_factory=Card)
    rejected: tuple[str, ...] = ()
    """The wording of proposals that the writer turned down."""
    cast: frozenset[str] = frozenset()
    """The names in its manuscript. Taken only where a note is to be filed."""

    @property
    def intents(self) -> tuple[Entry, ...]:
        return tuple(entry for entry in self.entries if entry.kind is EntryKind.INTENT)
