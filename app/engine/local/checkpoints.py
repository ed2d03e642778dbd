"""A tree of everything that the model has read, keyed by exact tokens and bounded in size.

A checkpoint holds the cells of its own stretch of tokens, so prompts that start alike share them,
and may hold the state at its end. It lives in memory, or on disk as a saved checkpoint.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeAlias

from app.engine.local.tokens import Blob, Tokens, shared

Find: TypeAlias = Callable[[Sequence[Tokens]], int | None]
"""Given consecutive runs of tokens, the first that may not be kept, if there is one."""

OVERHEAD = 64 * 1024
"""Charged to every checkpoint, which bounds their number too."""
RECENT = 3
"""The newest states are never thinned out: a deleted word or a second try goes back to them."""


class OnDisk(Protocol):
    @property
    def size(self) -> int: ...

    def load(self) -> Blob | None:
        """None if it is damaged or gone."""

    def delete(self) -> None: ...


@dataclass
class InMemory:
    """In memory."""

    blob: Blob

    @property
    def size(self) -> int:
        return self.blob.size

    def load(self) -> Blob:
        return self.blob

    def delete(self) -> None:
        self.blob = self.blob[:0].copy()


@dataclass(eq=False)
class Checkpoint:
    parent: "Checkpoint | None"
    tokens: Tokens
    cells: OnDisk
    state: OnDisk | None
    anchor: bool = False
    """It ends a system message."""
    name: str | None = None
    """Set on a saved checkpoint. The parent of a saved checkpoint is a saved checkpoint."""
    used: int = field(default_factory=time.time_ns)
    start: int = field(init=False)

    def __post_init__(self) -> None:
        self.start = self.parent.end if self.parent else 0

    @property
    def end(self) -> int:
        return self.start + len(self.tokens)

    @property
    def on_disk(self) -> bool:
        return self.name is not None

    @property
    def size(self) -> int:
        return OVERHEAD + self.cells.size + (self.state.size if self.state else 0)

    def lineage(self) -> Iterator["Checkpoint"]:
        """Itself, then its ancestors."""
        checkpoint: Checkpoint | None = self
        while checkpoint:
            yield checkpoint
            checkpoint = checkpoint.parent


class Checkpoints:
    def __init__(self, memory: int, disk: int) -> None:
        self._budgets = {False: memory, True: disk}
        self._all: list[Checkpoint] = []
        """Oldest first, so parents come before their children."""

    def matching(self, tokens: Tokens) -> Iterator[tuple[Checkpoint, int]]:
        """Each checkpoint that `tokens` lead into, with the position up to which they agree."""
        passed: set[Checkpoint | None] = {None}
        for checkpoint in self._all:
            if checkpoint.parent in passed:
                agreed = shared(checkpoint.tokens, tokens[checkpoint.start : checkpoint.end])
                if agreed == len(checkpoint.tokens):
                    passed.add(checkpoint)
                if agreed:
                    yield checkpoint, checkpoint.start + agreed

    def within(self, tokens: Tokens) -> list[Checkpoint]:
        """Those that `tokens` pass right through, in order of their ends, those on disk last."""
        whole = (found for found, agreed in self.matching(tokens) if agreed == found.end)
        return sorted(whole, key=lambda found: (found.end, found.on_disk))

    def has_room(self, parent: Checkpoint | None, size: int, on_disk: bool) -> bool:
        """Whether `size` more bytes would fit, were all but the cells before them given up."""
        before = (c for c in (parent.lineage() if parent else ()) if c.on_disk == on_disk)
        return sum(OVERHEAD + c.cells.size for c in before) + size <= self._budgets[on_disk]

    def add(self, checkpoint: Checkpoint) -> None:
        self._all.append(checkpoint)
        for earlier in checkpoint.lineage():
            earlier.used = max(earlier.used, checkpoint.used)
            if checkpoint.anchor and earlier is not checkpoint:
                earlier.anchor = False  # The system message has grown past it.

    def touch(self, checkpoint: Checkpoint) -> None:
        now = time.time_ns()
        for earlier in checkpoint.lineage():
            earlier.used = now

    def drop(self, checkpoint: Checkpoint) -> None:
        """Delete it, and all that follows from it."""
        doomed = {checkpoint}
        for later in self._all:
            if later.parent in doomed or later is checkpoint:
                doomed.add(later)
                self.drop_state(later)
                later.cells.delete()
        self._all = [kept for kept in self._all if kept not in doomed]

    def drop_state(self, checkpoint: Checkpoint) -> None:
        if checkpoint.state:
            checkpoint.state.delete()
            checkpoint.state = None

    def trim(self) -> None:
        for on_disk, budget in self._budgets.items():
            while self._evict([c for c in self._all if c.on_disk == on_disk], budget):
                pass

    def _evict(self, tier: list[Checkpoint], budget: int) -> bool:
        """Give up one thing if there is too much: a state on the way, or the stalest branch."""
        parents = {checkpoint.parent for checkpoint in tier}
        passed = [c for c in tier if c.state and c in parents]
        spare = [c for c in passed if not c.anchor and c not in tier[-RECENT:]]
        if sum(c.state.size for c in spare if c.state) > budget // 2:
            self.drop_state(min(spare, key=_gap))
            return True
        if sum(checkpoint.size for checkpoint in tier) <= budget:
            return False
        leaves = [checkpoint for checkpoint in tier if checkpoint not in parents]
        if len(leaves) == 1 and passed:
            self.drop_state(min(spare or passed, key=_gap))
        else:
            self.drop(min(leaves, key=lambda leaf: leaf.used))
        return True

    def forget(self, find: Find) -> None:
        parents = {checkpoint.parent for checkpoint in self._all}
        for leaf in [checkpoint for checkpoint in self._all if checkpoint not in parents]:
            path = list(leaf.lineage())[::-1]
            if (index := find([step.tokens for step in path])) is not None:
                self.drop(path[index])


def _gap(checkpoint: Checkpoint) -> int:
    """How many more tokens would have to be read without its state."""
    earlier = (c.end for c in checkpoint.lineage() if c.state and c is not checkpoint)
    return checkpoint.end - next(earlier, 0)
