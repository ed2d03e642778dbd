"""The prompts that the models were sent for one job, which the writer can inspect."""

from collections.abc import Iterator, Sequence

from sqlmodel import Field, SQLModel, delete, select

from app.core.text import digest
from app.store.database import Db
from app.store.tables import Job, json_field

Call = Sequence[tuple[str, str]]
"""The messages of one call to a model, each with its role."""


class LoggedMessage(SQLModel, table=True):
    """One message. A session's turns share most of their prompt, so each is stored once."""

    __tablename__ = "shown"

    digest: str = Field(primary_key=True)
    text: str


class PromptLog(SQLModel, table=True):
    __tablename__ = "sight"

    job_id: str = Field(foreign_key="job.id", primary_key=True)
    calls: list[list[tuple[str, str]]] = json_field(list)
    """For each call, the role and digest of each message."""
    window: int
    read_tokens: int
    """Of the longest prompt."""
    written_tokens: int
    seconds_to_first: float | None
    seconds: float


def keep(db: Db, log: PromptLog, calls: Sequence[Call]) -> None:
    for text in {text for call in calls for _, text in call}:
        if not db.get(LoggedMessage, key := digest(text)):
            db.add(LoggedMessage(digest=key, text=text))
    log.calls = [[(role, digest(text)) for role, text in call] for call in calls]
    db.merge(log)


def kept_for(db: Db, session_id: str) -> set[str]:
    """The ids of a session's jobs that have one."""
    return set(db.exec(select(PromptLog.job_id).join(Job).where(Job.subject_id == session_id)))


def forget(db: Db) -> None:
    """All of them. Each holds nearly all of its project, so none is worth sifting."""
    for table in (PromptLog, LoggedMessage):
        db.exec(delete(table))


def calls(db: Db, log: PromptLog) -> Iterator[Call]:
    for call in log.calls:
        yield [(role, db.get_one(LoggedMessage, key).text) for role, key in call]
