"""Findings as a page lists them."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.store.outline import Outline
from app.store.tables import Finding

_PAGE = 50


@dataclass(frozen=True)
class FindingList:
    """One page of a list, with what is settled last."""

    outline: Outline
    items: list[Finding]
    open: int
    total: int
    earlier: int | None
    later: int | None

    @classmethod
    def of(cls, outline: Outline, found: Sequence[Finding], skip: int) -> "FindingList":
        shown = sorted(found, key=lambda one: one.settled)[skip : skip + _PAGE]
        return cls(
            outline,
            shown,
            sum(not one.settled for one in found),
            len(found),
            max(skip - _PAGE, 0) if skip else None,
            skip + _PAGE if len(found) > skip + _PAGE else None,
        )
