"""What to keep when a project and its session do not fit the window together."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from app.context.project_state import Entry, Heading
from app.core.words import EntryKind

T = TypeVar("T")

_TURNS_DROPPED_AT_ONCE = 8
"""Dropping turns makes the model read the rest again, so it is done seldom."""


def as_many_as_fit(wanted: Iterable[T], cost: Callable[[T], int], room: int) -> list[T]:
    """In order of preference. One that is too large does not keep out the smaller ones after it."""
    kept = []
    for one in wanted:
        if (needed := cost(one)) <= room:
            room -= needed
            kept.append(one)
    return kept


def fit_entries(entries: Sequence[Entry], cost: Callable[[Entry], int], room: int) -> list[Entry]:
    """Intents first, then pinned notes, then the most recent; in their original order."""

    def rank(entry: Entry) -> tuple[bool, bool, int]:
        return entry.kind is EntryKind.INTENT, entry.pinned, entry.clock

    wanted = sorted(entries, key=rank)[::-1]
    kept = {entry.id for entry in as_many_as_fit(wanted, cost, room)}
    return [entry for entry in entries if entry.id in kept]


def fit_outline(
    outline: Sequence[Heading], cost: Callable[[Heading], int], room: int
) -> list[Heading]:
    """Scenes give way to their chapters, and chapters to their parts."""
    shown = list(outline)
    while sum(map(cost, shown)) > room and (deepest := max(one.depth for one in shown)):
        shown = [heading for heading in shown if heading.depth < deepest]
    return as_many_as_fit(shown, cost, room)


def session_share(costs: Sequence[int], room: int) -> int:
    """The session's part of a full window. It grows in steps, since each step costs a rereading."""
    step = max(1, room // 8)
    wanted = (sum(costs) // step + 1) * step
    return max(min(wanted, room // 2), sum(costs[-1:]))


def turns_to_drop(costs: Sequence[int], room: int) -> int:
    """How many of the earliest turns must go. The last one always stays."""
    remaining = sum(costs)
    for dropped in range(0, len(costs), _TURNS_DROPPED_AT_ONCE):
        if remaining <= room:
            return dropped
        remaining -= sum(costs[dropped : dropped + _TURNS_DROPPED_AT_ONCE])
    return max(0, len(costs) - 1)
