"""A project and a session at one moment, as plain values. Moves see nothing else."""

from dataclasses import dataclass, field
from datetime import date

from app.core.words import BibleKind, EntryKind, NoteState, ProseKind, Role, Stance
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
    day: date | None = None
    """When it was said, by the writer's clock."""
    marked: tuple[str, ...] = ()
    """Its sentences that are kept when a long session is cut down."""
    cited: tuple[str, ...] = ()
    """Text from the web, which a model reads ahead of the turn. It is no part of `text`."""
    known: tuple[str, ...] = ()
    """What the story bible says of those whom the session first names in this turn."""


@dataclass(frozen=True)
class KnownFact:
    id: str
    text: str
    quote: str = ""
    """The sentence that it cites, if any."""
    scenes: frozenset[str] | None = None
    """The ids of those in which it holds. With None, it holds in all."""


@dataclass(frozen=True)
class Known:
    """An entry of the story bible. Its usual name is the first."""

    names: tuple[str, ...]
    kind: BibleKind
    facts: tuple[KnownFact, ...] = ()

    @property
    def name(self) -> str:
        return self.names[0]

    def about(self, fact: KnownFact) -> str:
        """A fact that was typed on the entry's page may not say whose it is."""
        is_named = any(name in fact.text for name in self.names)
        return fact.text if is_named else f"{self.name}: {fact.text}"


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
    bible: tuple[Known, ...] = ()
    """Taken only by the moves that read the manuscript."""

    @property
    def intents(self) -> tuple[Entry, ...]:
        return tuple(entry for entry in self.entries if entry.kind is EntryKind.INTENT)
