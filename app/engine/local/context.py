"""llama.cpp's working memory for one model, and the few things that mentat does to it.

What a model has read has two parts. *Cells* are the attention cache, one for each token, which
can be cut anywhere. The *state* is what recurrent and sliding-window layers hold after the last
token, which cannot be wound back, only saved and put back.
"""

import ctypes
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import NamedTuple

import llama_cpp
import numpy as np

from app.core.errors import ModelError
from app.core.watch import Watch
from app.engine.cores import fast_cores
from app.engine.local import ggml
from app.engine.local.tokens import Blob, Logits, Tokens

BATCH = 512
FORKS = 4
GROWTH = 2048
"""Room for tokens is taken so much at a time, since all of it is resident once it is taken."""
_MAIN, _EMPTY, _SCRATCH = 0, 1, 2
SEQUENCES = _SCRATCH + FORKS
"""The first fork doubles as the scratch sequence."""

_STATE_ONLY = llama_cpp.LLAMA_STATE_SEQ_FLAGS_PARTIAL_ONLY
_ABORTED = 2
_BYTES = ctypes.POINTER(ctypes.c_uint8)


class _Run(NamedTuple):
    sequence: int
    start: int
    tokens: Tokens
    padding: int = 0


class Context:
    """Batches run on a thread of their own, so that one can outlast the call that began it."""

    def __init__(
        self,
        model: llama_cpp.llama_model_p,
        window: int,
        vocabulary_size: int,
        room: int = GROWTH,
        *,
        on_gpu: bool = False,
    ) -> None:
        """It starts with `room` for so many tokens, and grows as far as `window`."""
        self.cell_type = ggml.BF16 if not on_gpu and ggml.multiplies_bf16() else ggml.F16
        self.stateful = bool(
            llama_cpp.llama_model_is_hybrid(model)
            or llama_cpp.llama_model_is_recurrent(model)
            or llama_cpp.llama_model_n_swa(model)
        )
        self.uses_flash_attention = on_gpu
        """On a processor, plain products of matrices are quicker, most of all for a few tokens."""
        self._model, self._window, self._vocabulary_size = model, window, vocabulary_size
        self._thread = ThreadPoolExecutor(1)
        self._stop = False
        self._heartbeat = 0
        self._timed = 0
        self.pace = 0.0
        """Seconds a token, in the latest full batch, or else in the longest so far."""
        self._on_heartbeat = llama_cpp.ggml_abort_callback(self._should_stop)
        self._open(min(room, window))

    def _open(self, room: int) -> None:
        params = _parameters(room, self.cell_type, self.uses_flash_attention)
        params.abort_callback = self._on_heartbeat
        if not (native := llama_cpp.llama_init_from_model(self._model, params)):
            raise ModelError(f"There is no room for {room:,} tokens: {ggml.cause()}.")
        memory = llama_cpp.llama_get_memory(native)
        batch = llama_cpp.llama_batch_ext_init(native)
        if not memory or not batch:
            raise ModelError("This model cannot write: it is an encoder.")
        self._native, self._memory, self._batch = native, memory, batch
        self.room = int(llama_cpp.llama_n_ctx(native))

    def try_out(self) -> None:
        """A GPU that is short of memory fails only when it computes, and says so a batch later."""
        try:
            for position in range(2):
                self._decode([_Run(_MAIN, position, (0,))])
        except RuntimeError as error:
            self.close()
            raise ModelError(f"The model could not run: {error}.") from error
        self.wipe()
        self._timed, self.pace = 0, 0.0

    def make_room(self, length: int) -> None:
        """Grow to hold `length` tokens, keeping what was read. No batch may be running."""
        if min(length, self._window) <= self.room:
            return
        read = self._get(_MAIN, 0)
        self.close()
        try:
            self._open(min(-(-length // GROWTH) * GROWTH, self._window))
        except ModelError as error:
            # With no context left the process has to end. The next call starts another.
            raise MemoryError(error) from error
        if not self._set(_MAIN, read, 0):
            raise RuntimeError(ggml.cause())

    def close(self) -> None:
        llama_cpp.llama_batch_ext_free(self._batch)
        llama_cpp.llama_free(self._native)

    def begin(self, start: int, tokens: Tokens) -> Future[list[Logits]]:
        """Start reading `tokens`. Nothing else may be done until the batch ends or is aborted."""
        return self._thread.submit(self._decode, [_Run(_MAIN, start, tokens)])

    def finish(self, batch: Future[list[Logits]], watch: Watch) -> list[Logits]:
        """Wait for a batch. The watch is polled only as the work moves, so that a hang shows."""
        seen = self._heartbeat
        while not wait([batch], 0.01).done:
            if seen != (seen := self._heartbeat):
                watch.poll()
        return batch.result()

    def abort(self, batch: Future[list[Logits]]) -> list[Logits]:
        """Stop a batch. With no logits, it was cut off, and left the state unusable."""
        self._stop = True
        try:
            return batch.result()
        finally:
            self._stop = False

    def forks_that_fit(self, start: int, longest: int) -> int:
        return min(FORKS, min(BATCH, self.room - start) // longest)

    def fork(self, start: int, tails: Sequence[Tokens], watch: Watch) -> list[Logits]:
        """The logits after each tail, read side by side. The main sequence stays as it is."""
        # A hybrid model reads forks together only as far as they are equally long.
        longest = max(map(len, tails))
        runs = [
            _Run(sequence, start, tail, longest - len(tail) if self.stateful else 0)
            for sequence, tail in enumerate(tails, _SCRATCH)
        ]
        for run in runs:
            self._copy(_MAIN, run.sequence)
        batch = self._thread.submit(self._decode, runs)
        try:
            return self.finish(batch, watch)
        finally:
            self.abort(batch)
            for run in runs:
                self._remove(run.sequence)

    def cut(self, length: int) -> None:
        """Keep the first `length` cells, and no state."""
        self._drop_state(_MAIN)
        self._remove(_MAIN, length)

    def wipe(self) -> None:
        llama_cpp.llama_memory_clear(self._memory, True)

    def cells(self, start: int, end: int) -> Blob:
        self._copy(_MAIN, _SCRATCH, start, end)
        self._drop_state(_SCRATCH)
        try:
            return self._get(_SCRATCH, 0)
        finally:
            self._remove(_SCRATCH)

    def append_cells(self, cells: Blob) -> bool:
        accepted = self._set(_SCRATCH, cells, 0)
        self._copy(_SCRATCH, _MAIN)
        self._remove(_SCRATCH)
        return accepted

    def state(self, logits: Logits) -> Blob:
        """The state, with the logits that go with it."""
        return self._get(_MAIN, _STATE_ONLY, logits.view(np.uint8))

    def put_state(self, state: Blob) -> Logits | None:
        logits, rest = np.split(state, [4 * self._vocabulary_size])
        return logits.copy().view(np.float32) if self._set(_MAIN, rest, _STATE_ONLY) else None

    def _should_stop(self, _: object) -> bool:
        self._heartbeat += 1
        return self._stop

    def _decode(self, runs: Iterable[_Run]) -> list[Logits]:
        llama_cpp.llama_batch_ext_clear(self._batch)
        outputs = [self._add(run) for run in runs]
        kind, began = llama_cpp.LLAMA_PROCESS_TYPE_DECODE, time.monotonic()
        if (status := llama_cpp.llama_process(self._native, kind, self._batch)) == _ABORTED:
            return []
        if status:
            raise RuntimeError(ggml.cause())
        rows = (llama_cpp.llama_get_logits_ith(self._native, index) for index in outputs)
        logits = [np.ctypeslib.as_array(row, (self._vocabulary_size,)).copy() for row in rows]
        if (count := outputs[-1] + 1) >= self._timed:
            self._timed, self.pace = count, (time.monotonic() - began) / count
        return logits

    def _add(self, run: _Run) -> int:
        for position, token in enumerate(run.tokens + run.tokens[-1:] * run.padding, run.start):
            index = llama_cpp.llama_batch_ext_add_token(self._batch, run.sequence, token)
            llama_cpp.llama_batch_ext_set_pos(self._batch, index, ctypes.c_int32(position))
        llama_cpp.llama_batch_ext_set_output_logits(self._batch, index - run.padding, True)
        return int(index - run.padding)

    def _copy(self, source: int, target: int, start: int = -1, end: int = -1) -> None:
        llama_cpp.llama_memory_seq_cp(self._memory, source, target, start, end)

    def _remove(self, sequence: int, start: int = -1) -> None:
        if not llama_cpp.llama_memory_seq_rm(self._memory, sequence, start, -1):
            raise RuntimeError("llama.cpp would not cut its cache")

    def _drop_state(self, sequence: int) -> None:
        # Copying adds the source's cells to the target's, but replaces the target's state.
        self._copy(_EMPTY, sequence)

    def _get(self, sequence: int, flags: int, head: Blob | None = None) -> Blob:
        size = llama_cpp.llama_state_seq_get_size_ext(self._native, sequence, flags)
        skip = 0 if head is None else head.size
        blob = np.empty(skip + size, np.uint8)
        if head is not None:
            blob[:skip] = head
        into = blob[skip:].ctypes.data_as(_BYTES)
        if (
            llama_cpp.llama_state_seq_get_data_ext(self._native, into, size, sequence, flags)
            != size
        ):
            raise RuntimeError(ggml.cause())
        return blob

    def _set(self, sequence: int, blob: Blob, flags: int) -> bool:
        data = blob.ctypes.data_as(_BYTES)
        taken = llama_cpp.llama_state_seq_set_data_ext(
            self._native, data, blob.size, sequence, flags
        )
        return taken == blob.size > 0


def _parameters(room: int, cell_type: int, flash: bool) -> llama_cpp.llama_context_params:
    params: llama_cpp.llama_context_params = llama_cpp.llama_context_default_params()
    params.n_ctx = room
    params.n_batch = params.n_ubatch = BATCH
    params.n_seq_max = params.n_outputs_max = SEQUENCES
    params.kv_unified = params.swa_full = params.no_perf = True
    params.n_threads = params.n_threads_batch = fast_cores()
    params.type_k = params.type_v = cell_type
    if not flash:
        params.flash_attn_type = llama_cpp.LLAMA_FLASH_ATTN_TYPE_DISABLED
        # There is then a score in memory for every pair of tokens.
        params.n_ubatch = BATCH // 4
    return params
