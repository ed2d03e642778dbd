"""A proposal's change, as JSON in the store and as a typed value everywhere else."""

from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar, get_args

from pydantic import TypeAdapter

from app.moves.changes import BibleDraft, Change
from app.store.tables import Proposal


@dataclass(frozen=True)
class BibleOffer(BibleDraft):
    """What is new in a draft of an entry."""

    adds: bool = False
    """The story bible had the entry when this was offered."""
    left_out: tuple[str, ...] = ()
    """The marks of the aliases and facts that the writer unticked."""


@dataclass(frozen=True)
class NamedScope:
    """The stretch of the manuscript that an intent's wording names."""

    intent_id: str
    from_id: str | None
    until_id: str | None


Payload: TypeAlias = Change | BibleOffer | NamedScope
C = TypeVar("C", bound=Payload)

_ADAPTERS = {kind: TypeAdapter(kind) for kind in get_args(Payload)}


def dumped(change: Payload) -> dict[str, Any]:
    payload: dict[str, Any] = _ADAPTERS[type(change)].dump_python(change, mode="json")
    return payload


def change_of(proposal: Proposal, kind: type[C]) -> C:
    change: C = _ADAPTERS[kind].validate_python(proposal.payload)
    return change
