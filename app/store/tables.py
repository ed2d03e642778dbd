"""Every table. A change here needs a migration; a test holds the two together."""

import secrets
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, ClassVar

import sqlalchemy as sa
from sqlmodel import Field, SQLModel

from app.core.words import (
    EntryKind,
    JobState,
    NoteState,
    ProposalKind,
    ProposalState,
    ProseKind,
    Role,
    Stance,
)

SQLModel.metadata.naming_convention = {
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}


def now() -> datetime:
    return datetime.now(UTC)


def json_field(empty: type) -> Any:
    return Field(default_factory=empty, sa_type=sa.JSON)


def word_field(words: type[StrEnum], default: Any = ..., *, index: bool = False) -> Any:
    """One of a vocabulary, stored as plain text so that a new word needs no migration."""
    column = sa.Enum(words, native_enum=False, length=32, values_callable=list)
    return Field(default, sa_column=sa.Column(column, nullable=default is None, index=index))


class Record(SQLModel):
    noun: ClassVar[str]
    """What the writer calls it."""

    id: str = Field(default_factory=lambda: secrets.token_hex(8), primary_key=True)
    created: datetime = Field(default_factory=now)


class Canon(Record):
    """A record of the writer's. It changes only through `store.revisions`."""

    revision: int = 0
    clock: int = Field(default=0, exclude=True)
    removed: bool = False


class VoiceCard(Canon, table=True):
    noun = "voice card"

    text: str
    template: str | None = None


class Project(Canon, table=True):
    noun = "project"

    title: str
    voice_card_id: str | None = Field(default=None, foreign_key="voicecard.id")


class Note(Canon, table=True):
    noun = "note"

    project_id: str | None = Field(default=None, foreign_key="project.id", index=True)
    text: str
    kind: EntryKind = word_field(EntryKind, EntryKind.IDEA)
    state: NoteState = word_field(NoteState, NoteState.RAW)
    pinned: bool = False
    proposal_id: str | None = None
    """The approved proposal that it came from, if the writer did not type it."""


class Prose(Canon, table=True):
    noun = "prose"

    project_id: str = Field(foreign_key="project.id", index=True)
    parent_id: str | None = Field(default=None, foreign_key="prose.id", index=True)
    kind: ProseKind = word_field(ProseKind, ProseKind.SCENE)
    position: float
    title: str
    tags: list[str] = json_field(list)
    words: int = 0
    synopsis: str = ""
    status: str = ""
    """How far along it is, in the writer's own word."""
    left_out: bool = False
    """Exports of the manuscript leave it out, with all that it holds."""
    # Last, so that SQLite can read an outline without paging through the manuscript.
    text: str = ""


class Intent(Canon, table=True):
    noun = "intent"

    project_id: str = Field(foreign_key="project.id", index=True)
    text: str
    retired: bool = False
    tag: str | None = None
    from_id: str | None = Field(default=None, foreign_key="prose.id")
    until_id: str | None = Field(default=None, foreign_key="prose.id")
    note_id: str | None = Field(default=None, foreign_key="note.id")
    supersedes_id: str | None = Field(default=None, foreign_key="intent.id")
    proposal_id: str | None = None


class Comment(Canon, table=True):
    """Its anchor follows the text (`store.anchors`), and so is no part of its revisions."""

    noun = "comment"

    project_id: str = Field(foreign_key="project.id", index=True)
    prose_id: str = Field(foreign_key="prose.id", index=True, exclude=True)
    quote: str = Field(default="", exclude=True)
    start: int | None = Field(default=None, exclude=True)
    author: str = ""
    """Who made it in an imported file."""
    text: str


class Revision(SQLModel, table=True):
    """A record of canon as one change left it. `clock` orders all changes."""

    __table_args__ = (sa.UniqueConstraint("record_id", "number"), {"sqlite_autoincrement": True})

    clock: int = Field(default=None, primary_key=True)
    table: str
    record_id: str
    number: int
    created: datetime = Field(default_factory=now)
    proposal_id: str | None = None
    state: dict[str, Any] = json_field(dict)


class CacheProgress(SQLModel, table=True):
    """How far the model's caches have kept up with a project."""

    __tablename__ = "reading"

    project_id: str = Field(foreign_key="project.id", primary_key=True)
    clock: int | None = None
    """When it last read the project whole."""
    forgotten: int = 0
    """Wordings replaced or removed up to this clock have left the caches."""


class Session(Record, table=True):
    noun = "session"

    project_id: str = Field(foreign_key="project.id", index=True)
    note_id: str | None = Field(default=None, foreign_key="note.id")
    """The note being hardened."""
    title: str = ""
    updated: datetime = Field(default_factory=now)
    ended: bool = False


class Turn(Record, table=True):
    noun = "turn"
    __table_args__ = (sa.UniqueConstraint("session_id", "position"),)

    session_id: str = Field(foreign_key="session.id")
    position: int
    role: Role = word_field(Role)
    text: str
    stance: Stance | None = word_field(Stance, None)
    unhelpful: bool = False
    pulled: dict[str, str] = json_field(dict)
    """The id of what each of its `@[label]`s names."""
    clock: int = Field(default=0, exclude=True)


class Job(Record, table=True):
    noun = "job"

    kind: str
    project_id: str | None = Field(default=None, foreign_key="project.id", index=True)
    subject_id: str | None = Field(default=None, index=True)
    """The session, note or prose that it works on."""
    request: dict[str, Any] = json_field(dict)
    state: JobState = word_field(JobState, JobState.QUEUED, index=True)
    attempts: int = 0
    """How often it has been started since it last made headway."""
    headway: float = 0
    """The most of its work that any attempt has done, from 0 to 1."""
    said: str = ""
    """What has been released to the writer so far."""
    result: dict[str, Any] | None = Field(default=None, sa_type=sa.JSON)
    error: str | None = None
    model: str | None = None

    @property
    def live(self) -> bool:
        return self.state in (JobState.QUEUED, JobState.RUNNING)


class Proposal(Record, table=True):
    noun = "proposal"

    project_id: str | None = Field(default=None, foreign_key="project.id", index=True)
    """None for the sorting of a dictation that is in the inbox."""
    job_id: str | None = Field(default=None, foreign_key="job.id", index=True)
    session_id: str | None = Field(default=None, foreign_key="session.id", index=True)
    kind: ProposalKind = word_field(ProposalKind)
    text: str
    evidence: list[str] = json_field(list)
    note_id: str | None = Field(default=None, foreign_key="note.id")
    supersedes_id: str | None = Field(default=None, foreign_key="intent.id")
    payload: dict[str, Any] = json_field(dict)
    """What its kind needs beyond a wording."""
    conflicts: list[str] = json_field(list)
    """Intents that it contradicts."""
    bases: dict[str, int] = json_field(dict)
    """The revision of each record that it was made against."""
    state: ProposalState = word_field(ProposalState, ProposalState.PENDING, index=True)
    decided: datetime | None = None
    approved_text: str | None = None
    """The wording that the writer last approved. Undoing that does not take it from them."""
    applied: list[int] = json_field(list)
    """The clocks of the revisions that approving it made."""

    @property
    def wording(self) -> str:
        """What the writer is shown, and what approving it as it stands applies."""
        return self.approved_text or self.text

    @property
    def home(self) -> str:
        """Its project's id, for the kinds that always have one."""
        assert self.project_id
        return self.project_id


class CheckReport(SQLModel, table=True):
    """The latest check of one piece of prose."""

    __tablename__ = "report"

    prose_id: str = Field(foreign_key="prose.id", primary_key=True)
    job_id: str = Field(foreign_key="job.id")
    digest: str
    """Of the text that was checked."""
    intents: dict[str, str] = json_field(dict)
    """The wording of each intent that it was held to."""
    unchecked: dict[str, str] = json_field(dict)
    """Why, for each intent that the judge could not test."""
    method: str = ""
    complete: bool = False


class IntentReport(SQLModel, table=True):
    """What the latest check of the whole manuscript found that keeps an intent."""

    intent_id: str = Field(foreign_key="intent.id", primary_key=True)
    wording: str
    """Of the intent that was checked."""
    is_promise: bool
    """It says that something happens, so some sentence ought to keep it."""
    prose_id: str | None = Field(default=None, foreign_key="prose.id")
    quote: str = ""
    start: int | None = None


class ContinuityReport(SQLModel, table=True):
    """The latest continuity pass over one piece of prose."""

    prose_id: str = Field(foreign_key="prose.id", primary_key=True)
    job_id: str = Field(foreign_key="job.id")
    digest: str
    """Of the text that was read."""
    revision: int
    """One that has that text, which spares comparing the digest. Otherwise 0."""
    unchecked: str = ""
    """Why it could not be checked, if so."""


class AgainstKind(StrEnum):
    PROSE = "prose"
    NOTE = "note"
    FACT = "fact"
    INTENT = "intent"


class Finding(Record, table=True):
    """A sentence of prose, and what it goes against. Either may be an anchor (`store.anchors`)."""

    noun = "finding"

    kind: str
    """That of the job that found it."""
    project_id: str = Field(foreign_key="project.id", index=True)
    job_id: str = Field(foreign_key="job.id")
    subject_id: str | None = None
    """The intent or the proposal of which it is a consequence."""
    prose_id: str | None = Field(default=None, foreign_key="prose.id", index=True)
    quote: str = ""
    start: int | None = None
    against_kind: AgainstKind | None = word_field(AgainstKind, None)
    against_id: str | None = None
    against_quote: str = ""
    against_start: int | None = None
    question: str = ""
    """The model's words."""
    odds: float = 0
    settled: bool = False
    """The writer has ticked it off, or said that it is deliberate."""


class Deliberate(Record, table=True):
    """A finding that the writer meant. It holds while the sentence and the intent are unchanged."""

    noun = "mark"

    prose_id: str = Field(foreign_key="prose.id", index=True)
    intent_id: str = Field(foreign_key="intent.id")
    digest: str


class Receipt(SQLModel, table=True):
    """What a request with an idempotency key made."""

    key: str = Field(primary_key=True)
    digest: str
    table: str
    record_id: str


_FORMER_NAMES = {"Snapshot": "Milestone"}
"""Rows refer to a table by the name that its class had in the first release."""


def stored_name(table: type[Record]) -> str:
    return _FORMER_NAMES.get(table.__name__, table.__name__)


def table_named(name: str) -> type[Record]:
    tables = (*Canon.__subclasses__(), *Record.__subclasses__())
    return next(table for table in tables if stored_name(table) == name)
