"""The steps that a plan is made of, whoever worked it out. Rows are named by id."""

import secrets
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeAlias


def new_id() -> str:
    return secrets.token_hex(8)


class Where(StrEnum):
    BEFORE = "before"
    AFTER = "after"
    START = "to the start of"
    END = "to the end of"


@dataclass(frozen=True)
class Shift:
    """With no target, the start or the end of the whole manuscript."""

    ids: tuple[str, ...]
    where: Where
    target_id: str | None


@dataclass(frozen=True)
class Swap:
    one_id: str
    other_id: str


@dataclass(frozen=True)
class Reverse:
    """What a row holds, or with None the whole manuscript, runs last to first."""

    id: str | None


@dataclass(frozen=True)
class Split:
    """The second half of `id` starts `offset` into the text of `source_id`: itself, or within."""

    id: str
    source_id: str
    offset: int
    made_id: str = field(default_factory=new_id)


@dataclass(frozen=True)
class Merge:
    ids: tuple[str, ...]


@dataclass(frozen=True)
class Rename:
    id: str
    title: str


Step: TypeAlias = Shift | Swap | Reverse | Split | Merge | Rename


@dataclass(frozen=True)
class OutlinePlan:
    steps: tuple[Step, ...]
    supersedes: tuple[str, ...] = ()
