"""Each tool's declaration as it was last read, and whether the tool is on."""

from typing import Any

import sqlalchemy as sa
from sqlmodel import Field, SQLModel, col, select

from app.store.database import Db

MOST_FAILURES = 3


class StoredTool(SQLModel, table=True):
    """Outlasts its declaration, so that no edit of the file turns a tool back on."""

    __tablename__ = "tool"

    name: str = Field(primary_key=True)
    declaration: dict[str, Any] | None = Field(default=None, sa_type=sa.JSON)
    on: bool = True
    failures: int = 0
    """In a row."""

    @property
    def has_failed(self) -> bool:
        return self.failures >= MOST_FAILURES

    def switch(self, *, on: bool) -> None:
        self.on, self.failures = on, 0

    def count(self, *, failed: bool) -> None:
        self.failures = self.failures + 1 if failed else 0
        self.on = self.on and not self.has_failed


def declare(db: Db, name: str, declaration: dict[str, Any] | None) -> StoredTool:
    slot = db.get(StoredTool, name) or StoredTool(name=name)
    slot.declaration = declaration
    db.add(slot)
    return slot


def declared(db: Db) -> list[StoredTool]:
    return [
        slot
        for slot in db.exec(select(StoredTool).order_by(col(StoredTool.name)))
        if slot.declaration
    ]
