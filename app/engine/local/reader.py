"""Feeds a prompt's tokens to the model, resuming from the longest checkpoint that matches."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass

from app.core.errors import Cancelled
from app.core.watch import Silent, Watch
from app.engine.local.checkpoint_files import CheckpointFiles
from app.engine.local.checkpoints import Checkpoint, Checkpoints, Find, InMemory
from app.engine.local.context import BATCH, Context
from app.engine.local.tokens import Blob, Logits, Tokens, shared

SPAN = 2048
"""Tokens between saved checkpoints in a long read."""
WORTH_A_STOP = 64
"""Ending a batch early for a checkpoint costs about as much as reading this many tokens."""


@dataclass(frozen=True)
class _Flight:
    """A batch that is being read. `tokens` is all that the context will hold after it."""

    batch: Future[list[Logits]]
    tokens: Tokens
    anchor: bool


class Reader:
    """A cancelled read leaves its batch running. The next read uses it if it can, or aborts it."""

    def __init__(
        self,
        context: Context,
        checkpoints: Checkpoints,
        checkpoint_files: CheckpointFiles | None,
        cell: int,
    ) -> None:
        self._context = context
        self._checkpoints = checkpoints
        self._checkpoint_files = checkpoint_files
        self._cell = cell
        """Bytes for each token."""
        self._tokens: Tokens = ()
        """Those whose cells are in the context."""
        self._logits: Logits | None = None
        """Known only while the context's state is the one after all of `_tokens`."""
        self._flight: _Flight | None = None

    def read(self, tokens: Tokens, watch: Watch, anchor: int = 0, keep: bool = False) -> Logits:
        """The logits after `tokens`, with a checkpoint after each batch and at `anchor`."""
        self._land(tokens, watch)
        # One batch more, for a guess or for forks.
        self._context.make_room(len(tokens) + BATCH)
        parting = self._seek(tokens, watch)
        first = len(self._tokens)
        # Where this prompt leaves an earlier one, the next may well leave it too.
        learned = parting if self._context.stateful and parting - first >= WORTH_A_STOP else 0
        while (at := len(self._tokens)) < len(tokens):
            watch.progress(at - first, len(tokens) - first)
            end = min(stop for stop in (anchor, learned, at + BATCH, len(tokens)) if stop > at)
            self._launch(tokens[:end], end == anchor)
            self._land(tokens, watch)
            if keep:
                self.keep(SPAN)
        if first < len(tokens):
            watch.progress(len(tokens) - first, len(tokens) - first)
        assert self._logits is not None
        return self._logits

    def unread(self, tokens: Tokens) -> int:
        """How many of them a read would have to go through."""
        return len(tokens) - max(self._live_reach(tokens), self._furthest(tokens)[0])

    @contextmanager
    def stopping_if_cancelled(self) -> Iterator[None]:
        """For a read that nobody is about to take up again, so that it frees the processor."""
        try:
            yield
        except Cancelled:
            self._land((), Watch())
            raise

    def extend(self, tokens: Tokens, watch: Watch) -> Logits:
        """As `read`, for a reply that is being written: quietly, and with no checkpoint."""
        at = len(self._tokens)
        ready = self._logits is not None and not self._flight
        if not (ready and 0 < len(tokens) - at <= BATCH and tokens[:at] == self._tokens):
            return self.read(tokens, Silent(watch))
        self._context.make_room(len(tokens))
        [logits] = self._context.finish(self._context.begin(at, tokens[at:]), Watch())
        self._tokens, self._logits = tokens, logits
        return logits

    def guess(self, tokens: Tokens) -> None:
        """Start on a few tokens after those just read, in case they are asked for next."""
        if 0 < len(tokens) - len(self._tokens) <= WORTH_A_STOP:
            self._launch(tokens, anchor=False)

    def fork(self, stem: Tokens, tails: Sequence[Tokens], watch: Watch) -> list[Logits]:
        """The logits after `stem` and each of the first few `tails`: at least one."""
        count = len(tails)
        while (
            count and self._context.forks_that_fit(len(stem), max(map(len, tails[:count]))) < count
        ):
            count -= 1
        if count < 2:
            return [self.read(stem + tails[0], watch)]
        self.read(stem, watch)
        return self._context.fork(len(stem), tails[:count], watch)

    def keep(self, least: int = 1) -> None:
        """Put what was just read on disk, if at least `least` tokens of it are not there yet."""
        if not self._checkpoint_files or self._logits is None:
            return
        known = self._checkpoints.within(self._tokens)
        parent = next((c for c in reversed(known) if c.on_disk and self._resumable(c)), None)
        if len(self._tokens) - (parent.end if parent else 0) >= least:
            self._save_after(parent, known, self._logits)
            self._checkpoints.trim()

    def _save_after(
        self, parent: Checkpoint | None, known: list[Checkpoint], logits: Logits
    ) -> None:
        """Many small checkpoints become a few saved checkpoints."""
        start, end = parent.end if parent else 0, len(self._tokens)
        for stop in known:
            worthwhile = stop.anchor or stop.end - start >= SPAN
            if start < stop.end < end and worthwhile and (state := _state(stop)) is not None:
                if not (parent := self._save(parent, stop.end, stop.anchor, state)):
                    return
                start = stop.end
        anchor = any(c.anchor and c.end == end for c in known)
        self._save(parent, end, anchor, self._context.state(logits))

    def forget(self, find: Find) -> None:
        self._land((), Watch())
        self._checkpoints.forget(find)
        if find([self._tokens]) is not None:
            self._context.wipe()
            self._tokens, self._logits = (), None

    def _launch(self, tokens: Tokens, anchor: bool) -> None:
        at = len(self._tokens)
        self._flight = _Flight(self._context.begin(at, tokens[at:]), tokens, anchor)

    def _land(self, wanted: Tokens, watch: Watch) -> None:
        """End the batch in flight: by waiting if it is the best way to `wanted`, else at once."""
        if not (flight := self._flight):
            return
        end = len(flight.tokens)
        useful = wanted[:end] == flight.tokens and end > self._furthest(wanted)[0]
        if useful:
            self._context.finish(flight.batch, watch)
        outputs, self._flight = self._context.abort(flight.batch), None
        if not outputs:
            self._cut(len(self._tokens))
            return
        gained = end - len(self._tokens)
        self._tokens, self._logits = flight.tokens, outputs[0]
        if useful or gained > WORTH_A_STOP:
            self._checkpoint(outputs[0], flight.anchor)

    def _seek(self, tokens: Tokens, watch: Watch) -> int:
        """Get as far into `tokens` as is possible unread. Returns how far they were ever read."""
        while True:
            common = shared(self._tokens, tokens)
            live, (reach, best) = self._live_reach(tokens), self._furthest(tokens)
            if best:
                self._checkpoints.touch(best)
            if not best or reach <= live:
                if live < len(self._tokens) or self._logits is None:
                    self._cut(live)
            elif not self._restore(best, reach, common, watch):
                continue
            return max([common, *(agreed for _, agreed in self._checkpoints.matching(tokens))])

    def _live_reach(self, tokens: Tokens) -> int:
        """Where reading can resume from what is in the context."""
        common = shared(self._tokens, tokens)
        at_end = common == len(self._tokens) and self._logits is not None
        return self._reach(common, at_end, len(tokens))

    def _furthest(self, tokens: Tokens) -> tuple[int, Checkpoint | None]:
        options = (
            (reach, found)
            for found, agreed in self._checkpoints.matching(tokens)
            if (
                reach := self._reach(agreed, agreed == found.end and bool(found.state), len(tokens))
            )
        )
        return max(options, key=lambda option: (option[0], option[1].used), default=(0, None))

    def _reach(self, agreed: int, has_state: bool, wanted: int) -> int:
        """Where reading can resume, given cells that agree so far."""
        if has_state:
            return agreed
        # With no state there are no logits either, so the last token has to be read again.
        return 0 if self._context.stateful else min(agreed, wanted - 1)

    def _restore(self, target: Checkpoint, reach: int, common: int, watch: Watch) -> bool:
        """False if a checkpoint was damaged. That one is gone, and another can be tried."""
        missing = [step for step in target.lineage() if step.end > common][::-1]
        self._cut(missing[0].start if missing else target.end)
        for step in missing:
            watch.poll()
            if (cells := step.cells.load()) is None or not self._context.append_cells(cells):
                self._checkpoints.drop(step)
                return False
            self._tokens += step.tokens
        if reach < target.end or not target.state:
            self._cut(reach)
            return True
        if (state := _state(target)) is not None:
            self._logits = self._context.put_state(state)
        if self._logits is None:
            self._checkpoints.drop(target)
            self._cut(0)
        return self._logits is not None

    def _cut(self, length: int) -> None:
        self._context.cut(length)
        self._tokens, self._logits = self._tokens[:length], None

    def _resumable(self, checkpoint: Checkpoint) -> bool:
        """A saved checkpoint that ends here but has lost its state must be replaced."""
        return checkpoint.end < len(self._tokens) or bool(checkpoint.state)

    def _checkpoint(self, logits: Logits, anchor: bool) -> None:
        end = len(self._tokens)
        parent = next((c for c in reversed(self._checkpoints.within(self._tokens[:-1]))), None)
        start = parent.end if parent else 0
        if self._checkpoints.has_room(parent, (end - start) * self._cell, on_disk=False):
            cells, state = (
                InMemory(self._context.cells(start, end)),
                InMemory(self._context.state(logits)),
            )
            self._checkpoints.add(Checkpoint(parent, self._tokens[start:], cells, state, anchor))
            self._checkpoints.trim()

    def _save(
        self, parent: Checkpoint | None, end: int, anchor: bool, state: Blob
    ) -> Checkpoint | None:
        assert self._checkpoint_files
        start = parent.end if parent else 0
        size = (end - start) * self._cell + state.size
        if not self._checkpoints.has_room(parent, size, on_disk=True):
            return None
        cells = self._context.cells(start, end)
        if saved := self._checkpoint_files.save(
            parent, self._tokens[start:end], anchor, cells, state
        ):
            self._checkpoints.add(saved)
        return saved


def _state(checkpoint: Checkpoint) -> Blob | None:
    return checkpoint.state.load() if checkpoint.state else None
