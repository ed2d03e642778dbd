"""Long lists, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import Query

T = TypeVar("T")
Skip = Annotated[int, Query(ge=0, le=10**9)]


@dataclass(frozen=True)
class Paging:
    total: int
    size: int
    asked: int
    """How many the address asks to skip."""

    @property
    def skip(self) -> int:
        """A list can shrink while the writer is on its last page."""
        last_page = max(self.total - 1, 0) // self.size * self.size
        return self.asked if self.asked < self.total else last_page

    @property
    def stop(self) -> int:
        return min(self.skip + self.size, self.total)

    def of(self, every: Sequence[T]) -> Sequence[T]:
        return every[self.skip : self.stop]
