"""Findings as a page lists them."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.store.bible import Fact
from app.store.database import Db
from app.store.outline import Outline
from app.store.tables import AgainstKind, Finding

_PAGE = 50


@dataclass(frozen=True)
class Listed:
    finding: Finding
    against_page: str | None
    """That of the note, the fact or the intent that it names."""


@dataclass(frozen=True)
class FindingList:
    """One page of a list, with what is settled last."""

    outline: Outline
    items: list[Listed]
    open: int
    total: int
    earlier: int | None
    later: int | None

    @classmethod
    def of(cls, db: Db, outline: Outline, found: Sequence[Finding], skip: int) -> "FindingList":
        shown = sorted(found, key=lambda one: one.settled)[skip : skip + _PAGE]
        return cls(
            outline,
            [listed(db, one) for one in shown],
            sum(not one.settled for one in found),
            len(found),
            max(skip - _PAGE, 0) if skip else None,
            skip + _PAGE if len(found) > skip + _PAGE else None,
        )


def listed(db: Db, finding: Finding) -> Listed:
    page = None
    if finding.against_kind is AgainstKind.FACT:
        fact = db.get(Fact, finding.against_id)
        page = fact and f"/entries/{fact.entry_id}"
    elif finding.against_kind in (AgainstKind.NOTE, AgainstKind.INTENT):
        page = f"/{finding.against_kind}s/{finding.against_id}"
    return Listed(finding, page)
