"""Dictations: what was heard in each recording, and which notes came of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa
from sqlmodel import Field, SQLModel, col, select

from app.core import limits
from app.core.spoken import TimedText, Transcript, written
from app.store import notes, revisions
from app.store.database import Db, find
from app.store.tables import (
    Intent,
    Note,
    Project,
    Proposal,
    Prose,
    Record,
    Revision,
    json_field,
    now,
)

_WORD = re.compile(r"\w+")


class Dictation(Record, table=True):
    noun = "dictation"

    project_id: str | None = Field(default=None, foreign_key="project.id")
    """Whose names are the hints, and where its note goes."""
    name: str = ""
    """Of the file, if it came as one."""
    recorded: datetime = Field(default_factory=now)
    size: int | None = None
    """In bytes. None until the last piece has arrived."""
    as_note: bool = True
    """False where the page that recorded it has a place for the words."""
    chosen_language: str | None = None
    language: str | None = None
    seconds: float | None = None
    """None until it has been heard."""
    sentences: list[dict[str, Any]] = json_field(list)

    @property
    def said(self) -> list[TimedText]:
        return [TimedText(**one) for one in self.sentences]


class Spoken(SQLModel, table=True):
    """A note that was dictated. Its sentences run until those of the dictation's next note."""

    note_id: str = Field(foreign_key="note.id", primary_key=True)
    dictation_id: str = Field(foreign_key="dictation.id", index=True)
    first: int


def keep_transcript(db: Db, dictation: Dictation, transcript: Transcript) -> None:
    dictation.sentences = [asdict(one) for one in transcript.sentences]
    dictation.language, dictation.seconds = transcript.language, transcript.seconds


def replace_transcript(db: Db, dictation: Dictation, transcript: Transcript) -> Note | None:
    """Keep what was heard this time. Gives the note, if its words could be replaced too.

    They are only if nobody has edited or split them, and its history keeps the old ones.
    """
    before, earlier = written(dictation.said), notes_of(db, dictation.id)
    keep_transcript(db, dictation, transcript)
    for note in earlier:
        db.get_one(Spoken, note.id).first = 0  # The old sentences' numbers mean nothing now.
    untouched = next((one for one in earlier if one.text == before and not one.removed), None)
    if untouched and len(list(_within_limit(dictation.said))) == 1:
        return notes.edit(db, untouched, text=written(dictation.said))
    return None


def make_notes(db: Db, dictation: Dictation) -> list[Note]:
    """One note, unless nothing was said, or more than a note holds."""
    project = db.get(Project, dictation.project_id) if dictation.project_id else None
    home = project.id if project and not project.removed else None
    return [
        link(db, notes.throw(db, written(part), home), dictation.id, first)
        for first, part in _within_limit(dictation.said)
    ]


def _within_limit(said: Sequence[TimedText]) -> Iterator[tuple[int, Sequence[TimedText]]]:
    first = length = 0
    for at, sentence in enumerate(said):
        if length + len(sentence.text) > limits.NOTE - 2 * limits.TITLE:
            yield first, said[first:at]
            first, length = at, 0
        length += len(sentence.text) + 2
    if said:
        yield first, said[first:]


def link(db: Db, note: Note, dictation_id: str, first: int) -> Note:
    """A new note is dated when it was spoken. Those of one recording keep their order."""
    recorded = find(db, Dictation, dictation_id).recorded
    note.created = min(recorded + timedelta(microseconds=first), note.created)
    db.add(Spoken(note_id=note.id, dictation_id=dictation_id, first=first))
    db.flush()
    return note


def notes_of(db: Db, dictation_id: str) -> list[Note]:
    """In the order spoken, in the trash or not."""
    query = select(Note).join(Spoken).where(Spoken.dictation_id == dictation_id)
    return list(db.exec(query.order_by(col(Spoken.first), col(Note.created))))


def behind(db: Db, note_id: str) -> tuple[Dictation, range] | None:
    """The dictation that a note came of, and which of its sentences."""
    if (spoken := db.get(Spoken, note_id)) is None:
        return None
    dictation = find(db, Dictation, spoken.dictation_id)
    later = select(Spoken.first, Note).join(Note).where(Spoken.dictation_id == dictation.id)
    starts = db.exec(later.where(Spoken.first > spoken.first).order_by(col(Spoken.first)))
    end = next((first for first, note in starts if not _was_rejoined(db, note)), None)
    return dictation, range(spoken.first, end or len(dictation.sentences))


def _was_rejoined(db: Db, note: Note) -> bool:
    """Undoing a split gives the words back to the first note. Trashing a part does not."""
    split = db.get(Proposal, note.proposal_id) if note.removed and note.proposal_id else None
    return split is not None and revisions.numbered(db, note.id, 1).clock not in split.applied


def latest(db: Db, most: int, skip: int, *, every: bool) -> list[Dictation]:
    """Without `every`, less those whose words went into a session or a scene."""
    query = select(Dictation).order_by(col(Dictation.created).desc())
    if not every:
        query = query.where(col(Dictation.as_note) | col(Dictation.seconds).is_(None))
    return list(db.exec(query.offset(skip).limit(most)))


def last_language(db: Db) -> str | None:
    query = select(Dictation.language).where(col(Dictation.language).is_not(None))
    return db.exec(query.order_by(col(Dictation.created).desc()).limit(1)).first()


def spellings(db: Db, project_id: str | None) -> Iterator[str]:
    """The texts that show how the writer spells their names, in one project or in all.

    A dictated note counts only for what was typed into it: a misheard name must not become a hint.
    """
    projects = select(Project.id).where(~col(Project.removed))
    if project_id:
        projects = projects.where(Project.id == project_id)

    def in_scope(table: type[Note | Intent | Prose]) -> sa.ColumnElement[bool]:
        in_inbox = col(table.project_id).is_(None) if project_id is None else sa.false()
        return ~col(table.removed) & (col(table.project_id).in_(projects) | in_inbox)

    yield from db.exec(select(Project.title).where(col(Project.id).in_(projects)))
    yield from db.exec(select(Intent.text).where(in_scope(Intent)))
    yield from db.exec(select(Prose.text).where(in_scope(Prose)))
    own = select(Note.text).where(in_scope(Note))
    yield from db.exec(own.where(col(Note.id).not_in(select(Spoken.note_id))))
    as_heard = (col(Revision.record_id) == Note.id) & (col(Revision.number) == 1)
    changed = select(Note.text, Revision.state, Dictation).select_from(Note).join(Spoken)
    changed = changed.join(Dictation, col(Dictation.id) == Spoken.dictation_id).join(
        Revision, as_heard
    )
    for text, first, dictation in db.exec(changed.where(in_scope(Note), Note.revision > 1)):
        yield _without(text, set(_WORD.findall(f"{first['text']} {written(dictation.said)}")))


def _without(text: str, words: set[str]) -> str:
    """Each leaves a stand-in, so that the next does not seem to start a sentence."""
    return _WORD.sub(lambda word: "x" if word[0] in words else word[0], text)
