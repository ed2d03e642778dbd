"""The object in the model's process: `Writer`'s methods, on llama.cpp."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import llama_cpp
import numpy as np
import psutil

from app.core.errors import Invalid, ModelError
from app.core.text import may_be_finished
from app.core.watch import Silent, Watch
from app.engine.abilities import Prompt
from app.engine.chat import first_tokens, require_room, with_tail
from app.engine.local import ggml, header, weights
from app.engine.local.checkpoint_files import CheckpointFiles
from app.engine.local.checkpoints import Checkpoints
from app.engine.local.composing import Composer
from app.engine.local.context import FORKS, GROWTH, SEQUENCES, Context
from app.engine.local.head_starts import HeadStarts
from app.engine.local.memory_fit import Needs, Placement, fit_layers, fit_window
from app.engine.local.prompts import Encoded, Encoder
from app.engine.local.reader import Reader
from app.engine.local.text_finder import Finder, anything
from app.engine.local.tokens import Tokens, shared
from app.engine.local.vocabulary import Vocabulary
from app.engine.sampling import sampling_for
from app.engine.shapes import Shape

CELLS_BUDGET, STATES_BUDGET = 300_000_000, 700_000_000
"""Bytes of checkpoints in memory. Only a model that cannot rewind has large states to keep."""
DISK_BUDGET = 2_000_000_000
WORTH_SAVING = 192
"""A reply waits for a save only after reading this many tokens, when the wait is slight."""


class Model:
    def __init__(self, path: Path, cache: Path | None, window: int | None, *, watch: Watch) -> None:
        if window is not None and window < 1:
            raise Invalid("The window must be at least one token.")
        llama_cpp.llama_backend_init()
        self._key, needs = header.inspect(path)
        gpus = ggml.gpus()
        memory = psutil.virtual_memory().total
        self._window = min(
            window or fit_window(needs, max([memory, *gpus.values()])), needs.longest
        )
        self._placement = fit_layers(needs, self._window, SEQUENCES, list(gpus.values()))
        repack = needs.weights < memory // 2
        try:
            context = self._load(path, list(gpus), repack, watch)
        except ModelError:
            if not self._placement.on_gpu:
                raise
            self._placement = Placement(len(needs.layers))
            context = self._load(path, [], repack, watch)
        self._context, self._reader = context, self._open_cache(context, needs, cache)
        self._head_starts = HeadStarts()

    def _load(self, path: Path, gpus: Sequence[int], repack: bool, watch: Watch) -> Context:
        model = weights.load(path, self._placement, gpus, repack, watch)
        try:
            if not (template := llama_cpp.llama_model_chat_template(model, None)):
                raise ModelError(f"{path.name} has no chat template. Use an instruct model.")
            self._sampling = sampling_for(weights.architecture(model))
            self._vocabulary = Vocabulary(model)
            self._encoder = Encoder(self._vocabulary, template.decode(errors="replace"))
            # A GPU gives all of its room now, while the CPU can still take over.
            on_gpu = bool(self._placement.on_gpu)
            room = self._window if on_gpu else GROWTH
            context = Context(model, self._window, self._vocabulary.size, room, on_gpu=on_gpu)
            context.try_out()
            return context
        except ModelError:
            llama_cpp.llama_model_free(model)
            raise

    def _open_cache(self, context: Context, needs: Needs, cache: Path | None) -> Reader:
        state = sum(layer.per_sequence for layer in needs.layers) + 4 * self._vocabulary.size
        ample = 2 * self._window * needs.per_token + 32 * state
        budget = CELLS_BUDGET + STATES_BUDGET * context.stateful
        checkpoints = Checkpoints(min(ample, budget), DISK_BUDGET)
        checkpoint_files = None
        if cache:
            try:
                cells = f"{context.cell_type} {context.uses_flash_attention}"
                made_by = f"{self._key} {llama_cpp.__version__} {cells}"
                checkpoint_files = CheckpointFiles(cache, made_by)
                for saved_checkpoint in checkpoint_files.find():
                    checkpoints.add(saved_checkpoint)
            except OSError as error:
                raise ModelError(f"The cache in {cache} cannot be used: {error}.") from error
        return Reader(context, checkpoints, checkpoint_files, needs.per_token)

    def describe(self, *, watch: Watch) -> tuple[str, int, str]:
        return self._key, self._window, str(self._placement)

    def write(
        self,
        prompt: Prompt,
        shape: Shape,
        seed: int,
        temperature: float,
        is_ahead: bool,
        *,
        watch: Watch,
    ) -> Iterator[str]:
        encoded, request = self._encoder.encode(prompt), repr((prompt, shape, seed, temperature))
        composer = self._head_starts.take(request) or Composer(
            self._vocabulary, shape, seed, temperature, self._sampling
        )
        try:
            if composer.text:
                watch.writing()
                yield composer.text
            if not composer.over:
                yield from self._compose(encoded, composer, not is_ahead, watch)
        finally:
            if is_ahead:
                self._head_starts.put(request, composer)

    def _compose(
        self, encoded: Encoded, composer: Composer, keep: bool, watch: Watch
    ) -> Iterator[str]:
        text = composer.feed()
        tokens = self._fitting(encoded.tokens + composer.tokens)
        with self._reader.stopping_if_cancelled():
            logits = self._reader.read(tokens, watch, encoded.anchor, keep)
        if keep:
            self._reader.keep(WORTH_SAVING)
        watch.writing()
        while not composer.over:
            text += composer.pick(logits) + composer.feed()
            if composer.over:
                break
            if text:
                yield text
                text = ""
            watch.poll()
            logits = self._reader.extend(self._fitting(encoded.tokens + composer.tokens), watch)
        if text:
            yield text

    def choose(
        self, prompt: Prompt, tails: Sequence[str], labels: Sequence[str], *, watch: Watch
    ) -> Iterator[list[float]]:
        firsts = first_tokens(labels, self._vocabulary.text)
        if not tails:
            return
        encoded = self._encoder.encode(prompt)
        stem, rests = encoded.tokens[: encoded.settled], []
        for tail in tails:
            watch.poll()
            whole = self._fitting(self._encoder.encode(with_tail(prompt, tail)).tokens)
            agreed = shared(stem, whole)
            rests.append((agreed, whole[agreed:]))
        length = min(agreed for agreed, _ in rests)
        endings = [stem[length:agreed] + rest for agreed, rest in rests]
        # One tail is read together with the stem, since each batch goes through all the weights.
        first = stem[:length] + endings[0] if len(endings) == 1 else stem[:length]
        with self._reader.stopping_if_cancelled():
            if self._reader.unread(first) - len(first[encoded.examples :]) >= WORTH_SAVING:
                self._reader.read(first[: encoded.examples], watch, encoded.anchor)
                self._reader.keep(WORTH_SAVING)
            self._reader.read(first, watch, encoded.anchor)
        done = 0
        while done < len(endings):
            with self._reader.stopping_if_cancelled():
                some = endings[done : done + FORKS]
                group = self._reader.fork(stem[:length], some, Silent(watch))
            done += len(group)
            for logits in group:
                odds = np.exp(logits[firsts].astype(float) - logits[firsts].max())
                if not np.isfinite(odds).all():
                    raise ModelError("The model gave nothing usable. Its file may be damaged.")
                yield (odds / odds.sum()).tolist()

    def read_ahead(self, prompt: Prompt, keep: bool, *, watch: Watch) -> None:
        encoded = self._encoder.encode(prompt)
        self._reader.read(
            self._fitting(encoded.tokens)[: encoded.settled], watch, encoded.anchor, keep
        )
        if keep:
            self._reader.keep()
        elif prompt and may_be_finished(prompt[-1].text):
            # The writer may be about to send, so the rest of the prompt is read too.
            self._reader.guess(encoded.tokens)

    def seconds_to_read(self, prompt: Prompt, *, watch: Watch) -> Iterator[float]:
        yield self._reader.unread(self._encoder.encode(prompt).tokens) * self._context.pace

    def forget(self, text: str | None, *, watch: Watch) -> None:
        self._encoder.forget()
        self._head_starts.clear()
        self._reader.forget(anything if text is None else Finder(text, self._vocabulary.spell))

    def _fitting(self, tokens: Tokens) -> Tokens:
        require_room(len(tokens), self._window)
        return tokens
