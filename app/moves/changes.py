"""What a proposal carries when a wording is not enough."""

from dataclasses import dataclass
from datetime import date
from typing import TypeAlias

from app.core.text import digest, excerpt
from app.core.tool_signature import Value
from app.core.words import BibleKind, ProseKind

PARAGRAPH_BREAK = "\n\n"


@dataclass(frozen=True)
class SceneSlice:
    """A stretch of one scene's text. In order of `start`, a scene's pieces add up to all of it."""

    source_id: str
    start: int
    text: str
    gap: str = ""
    """The white space that followed it."""

    @classmethod
    def of(cls, source_id: str, start: int, text: str) -> "SceneSlice":
        kept = text.rstrip()
        return cls(source_id, start, kept, text[len(kept) :])

    @property
    def end(self) -> int:
        return self.start + len(self.text) + len(self.gap)


@dataclass(frozen=True)
class Row:
    """A part, chapter or scene. An outline is its rows in reading order."""

    id: str
    parent_id: str | None
    kind: ProseKind
    title: str
    tags: tuple[str, ...] = ()
    pieces: tuple[SceneSlice, ...] = ()
    """What its text is made of, if a split or a merge changes that."""

    @property
    def text(self) -> str:
        return PARAGRAPH_BREAK.join(piece.text for piece in self.pieces if piece.text)


@dataclass(frozen=True)
class NewOutline:
    """It can only say where the writer's text goes: there is no field for a word of anyone's."""

    before: tuple[Row, ...]
    after: tuple[Row, ...]
    touched: tuple[str, ...]
    """The rows of `before` that a step moves, splits, merges or renames."""
    supersedes: tuple[str, ...] = ()
    """Intents that the new outline goes against."""

    def orders(self) -> tuple[list[str], list[str]]:
        """The ids of the rows before and after. A divided scene stands at its first piece."""
        after = (
            source
            for row in self.after
            for source in (*(one.source_id for one in row.pieces), row.id)
        )
        return [row.id for row in self.before], list(dict.fromkeys(after))

    def pieces_by_source(self) -> dict[str, list[tuple[SceneSlice, Row]]]:
        """For each scene that is cut or joined, its pieces in order, and where each ends up."""
        placed = [(piece, row) for row in self.after for piece in row.pieces]
        found: dict[str, list[tuple[SceneSlice, Row]]] = {}
        for piece, row in sorted(placed, key=lambda pair: pair[0].start):
            found.setdefault(piece.source_id, []).append((piece, row))
        return found


@dataclass(frozen=True)
class NoteMerge:
    """The first note takes the proposal's wording, and the others go to the trash."""

    note_ids: tuple[str, ...]

    @property
    def touched(self) -> tuple[str, ...]:
        return self.note_ids


@dataclass(frozen=True)
class Sorting:
    destinations: dict[str, str | None]
    """The project for each note of the inbox. With None, it stays."""

    @property
    def touched(self) -> tuple[str, ...]:
        return tuple(self.destinations)

    @property
    def summary(self) -> str:
        filed = sum(map(bool, self.destinations.values()))
        return f"File {filed} of the {len(self.destinations)} in the inbox."


@dataclass(frozen=True)
class Amendment:
    """One line for a voice card to gain or lose. The line is the proposal's wording."""

    card_id: str
    section: str
    reason: str
    removes: bool = False

    @property
    def touched(self) -> tuple[str, ...]:
        return ()


@dataclass(frozen=True)
class ToolCall:
    """Only `values` can come from a model."""

    tool: str
    title: str
    values: dict[str, Value]
    project: str
    """The project's title, as a file name."""
    shown: tuple[tuple[str, str], ...]
    """All that it does, in labelled lines."""
    again: bool = False

    @property
    def touched(self) -> tuple[str, ...]:
        return ()

    @property
    def summary(self) -> str:
        given = ", ".join(map(str, self.values.values()))
        return f"{self.title}: {given}" if given else self.title

    @property
    def fingerprint(self) -> str:
        return digest(self.tool, *(part for line in self.shown for part in line))


@dataclass(frozen=True)
class DictationPart:
    """One idea of a dictated note, in the writer's words, from its sentence `first` on."""

    first: int
    text: str
    title: str
    project_id: str | None
    joins: bool = False
    """The writer keeps it with the one before."""


@dataclass(frozen=True)
class DictationSplit:
    parts: tuple[DictationPart, ...]

    @property
    def touched(self) -> tuple[str, ...]:
        return ()

    @property
    def summary(self) -> str:
        apart = [part for part in self.parts if not part.joins]
        names = ", ".join(f"“{part.title or excerpt(part.text, 40)}”" for part in apart[:3])
        if len(apart) == 1:
            return f"Keep it as {names}."
        return f"Split it into {len(apart)} notes: {names}{'…' if apart[3:] else '.'}"


@dataclass(frozen=True)
class CitedFact:
    """`text` is the model's wording, and `quote` the sentence of the prose that bears it out."""

    text: str
    prose_id: str
    quote: str


@dataclass(frozen=True)
class BibleDraft:
    """An entry for the story bible, with the facts that have been found so far."""

    name: str
    kind: BibleKind
    aliases: tuple[str, ...] = ()
    facts: tuple[CitedFact, ...] = ()


@dataclass(frozen=True)
class TaskTerms:
    """When a task is due and which scene it is about, where the writer said so."""

    due: date | None = None
    prose_id: str | None = None

    @property
    def touched(self) -> tuple[str, ...]:
        return ()


@dataclass(frozen=True)
class NewSection:
    """An empty scene. Its synopsis is the writer's own notes."""

    title: str
    note_ids: tuple[str, ...]
    synopsis: str


@dataclass(frozen=True)
class NewSections:
    sections: tuple[NewSection, ...]
    left_over: tuple[str, ...] = ()
    """The notes that belong in none."""
    after_id: str | None = None
    """The prose that they follow. With None, they end the manuscript."""

    @property
    def touched(self) -> tuple[str, ...]:
        return tuple(note_id for section in self.sections for note_id in section.note_ids)


Change: TypeAlias = (
    DictationSplit
    | NewOutline
    | NewSections
    | NoteMerge
    | Sorting
    | Amendment
    | TaskTerms
    | ToolCall
)
