"""Loads from the database the `ProjectState` and the turns that jobs pass to moves."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlmodel import col, select

from app.context.project_state import Entry, ProjectState, SessionTurn
from app.core.mentions import NameFinder
from app.core.text import excerpt
from app.core.words import EntryKind, Role
from app.jobs import books
from app.moves.distill import recap
from app.proposals import clippings, queue
from app.speech.names import capitalised_in
from app.store import bible, cards, facts, mentions, projects, revisions, tables
from app.store.bible import BibleEntry
from app.store.database import Db, get
from app.store.outline import Outline
from app.store.tables import CacheProgress, Intent, Note, Project, Prose
from app.voice_card.card import Card

_MOST_ENTRIES_A_TURN, _MOST_ENTRY_CHARACTERS = 4, 400
_MOST_APPENDED_CHARACTERS = 4_000
"""More change than this is read once in its place, and not first at the prompt's end too."""


@dataclass(frozen=True)
class LoadedState:
    project_state: ProjectState
    clock: int
    seen: dict[str, int]
    """The revision of each entry."""


def entry(record: Note | Intent) -> Entry:
    if isinstance(record, Intent):
        return Entry(record.id, EntryKind.INTENT, record.text, clock=record.clock)
    return Entry(record.id, record.kind, record.text, record.state, record.pinned, record.clock)


def turns(stored: Sequence[tables.Turn]) -> list[SessionTurn]:
    """The turns as they were typed."""
    return [
        SessionTurn(one.role, one.text, one.stance, one.clock, one.created.astimezone().date())
        for one in stored
    ]


def conversation(
    db: Db, project_id: str, stored: Sequence[tables.Turn], window: int
) -> list[SessionTurn]:
    """The turns as interrogate sees them: with what they pull in, and ready to be cut down."""
    cited, known = clippings.cited(db, stored, window), _known(db, project_id, stored)
    return [
        replace(
            turn,
            text=_with_pulled(db, one, window),
            marked=recap.marked(one.text),
            cited=cited[one.id],
            known=known.get(one.id, ()),
        )
        if one.role is Role.WRITER
        else turn
        for one, turn in zip(stored, turns(stored), strict=True)
    ]


def _known(db: Db, project_id: str, stored: Sequence[tables.Turn]) -> dict[str, tuple[str, ...]]:
    """By turn, the story bible's facts about those whom the writer names for the first time."""
    entries = bible.of(db, project_id)
    finder = NameFinder({name: at for at, entry in enumerate(entries) for name in entry.names})
    told: set[int] = set()
    known = {}
    for turn in (one for one in stored if one.role is Role.WRITER):
        named = dict.fromkeys(at for at, *_ in finder.find(turn.text) if at not in told)
        new = list(named)[:_MOST_ENTRIES_A_TURN]
        told.update(new)
        known[turn.id] = tuple(filter(None, (_described(db, entries[at]) for at in new)))
    return known


def _described(db: Db, entry: BibleEntry) -> str:
    holding = [one.fact.text for one in facts.of(db, entry) if one.ends_at is None]
    called = f" (also {', '.join(entry.aliases)})" if entry.aliases else ""
    line = f"{entry.name}{called}: {' '.join(holding)}"
    return excerpt(line, _MOST_ENTRY_CHARACTERS) if holding or called else ""


def _with_pulled(db: Db, turn: tables.Turn, window: int) -> str:
    """A note or an intent takes the place of its mention. A scene goes ahead of the turn."""
    pulled = {label: mentions.recall(db, one) for label, one in turn.pulled.items()}
    # One character for each token of the window is about a quarter of it.
    most = window // max(len(pulled), 1)

    def cut(text: str) -> str:
        return text if len(text) <= most else f"{excerpt(text, most)} (the rest is left out)"

    def in_place(mention: re.Match[str]) -> str:
        record = pulled.get(mention[1])
        is_own = isinstance(record, Note | Intent) and not clippings.is_clipping(record)
        return cut(record.text) if record and is_own else f"“{mention[1]}”"

    scenes = [
        f"{one.title}\n\n{cut(one.text)}" for one in pulled.values() if isinstance(one, Prose)
    ]
    return "\n\n".join(
        [*scenes, mentions.MENTION.sub(in_place, turn.text) if pulled else turn.text]
    )


def take(db: Db, project_id: str) -> LoadedState:
    project = get(db, Project, project_id)
    records: list[Note | Intent] = [
        *db.exec(select(Note).where(Note.project_id == project_id)),
        *db.exec(select(Intent).where(Intent.project_id == project_id)),
    ]
    records.sort(key=lambda record: record.created)
    current = [record for record in records if _in_force(record, project_id)]
    read = _as_read(db, project_id, records)
    read_ids = {one.id for one in read or ()}
    withdrawn = (one for one in records if one.id in read_ids and not _in_force(one, project_id))
    project_state = ProjectState(
        title=project.title,
        entries=tuple(map(entry, current)),
        read=read,
        withdrawn=tuple(map(entry, withdrawn)),
        outline=books.headings(Outline.of(db, project_id)),
        voice=Card.parse(cards.of(db, project).text),
        rejected=queue.rejected_wordings(db, project_id),
    )
    return LoadedState(
        project_state, revisions.clock(db), {one.id: one.revision for one in current}
    )


def homes(db: Db) -> dict[str, ProjectState]:
    """Every project, as a place in which to file a note."""
    return {
        one.id: replace(take(db, one.id).project_state, cast=_cast(db, one.id))
        for one in projects.every(db)
    }


def _cast(db: Db, project_id: str) -> frozenset[str]:
    texts = db.exec(select(Prose.text).where(Prose.project_id == project_id, ~col(Prose.removed)))
    return frozenset(name.text for name in capitalised_in(texts) if name.is_certain)


def _in_force(record: Note | Intent, project_id: str) -> bool:
    retired = isinstance(record, Intent) and record.retired
    return record.project_id == project_id and not (
        record.removed or retired or clippings.is_clipping(record)
    )


def _as_read(db: Db, project_id: str, records: Sequence[Note | Intent]) -> tuple[Entry, ...] | None:
    reading = db.get(CacheProgress, project_id)
    if reading is None or (clock := reading.clock) is None:
        return None
    changed = [record for record in records if record.clock > clock]
    if any(record.removed for record in changed):
        return None
    if sum(len(record.text) for record in changed) > _MOST_APPENDED_CHARACTERS:
        return None
    earlier = (revisions.as_of(db, record, clock) for record in records)
    return tuple(entry(record) for record in earlier if record and _in_force(record, project_id))
