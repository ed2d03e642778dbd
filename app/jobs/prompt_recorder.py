"""Wraps a move's models and records the prompts that they are sent, for the prompt log.

What they write is only counted: words that the gate refused must reach no page.
"""

import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any, cast

from app.core.watch import Watch
from app.engine.abilities import Judge, Models, Prompt, Verdict, Writer
from app.engine.shapes import Shape
from app.jobs.wrapped_model import WrappedModel
from app.store.prompt_log import PromptLog

_HELD_BACK = "(Its last attempt, which was held back.)"


class PromptRecorder:
    def __init__(self, models: Models) -> None:
        self.calls: list[list[tuple[str, str]]] = []
        self._prompts: list[Prompt] = []
        self._written: list[str] = []
        self._writer = models.writer
        self._began = time.monotonic()
        self._first: float | None = None
        self.models = replace(
            models,
            writer=cast(Writer, _RecordedWriter(models.writer, self)),
            judge=cast(Judge, _RecordedJudge(models.judge, self)),
        )

    def saw(self, prompt: Prompt, *after: tuple[str, str]) -> None:
        self._prompts.append(prompt)
        shown: list[tuple[str, str]] = [(message.role, message.text) for message in prompt]
        if self._written and len(prompt) > 1 and prompt[-2].text in "".join(self._written):
            shown[-2] = ("assistant", _HELD_BACK)  # A retry shows the model its own attempt.
        self.calls.append([*shown, *after])

    def weighed(self, pairs: Sequence[tuple[str, str]]) -> None:
        """Once the model has begun to write, what the judge weighs is the model's words."""
        if pairs and not self._written:
            weighed = "\n\n".join(f"{passage}\n→ {claim}" for passage, claim in pairs)
            self.calls.append([("weighed", weighed)])

    def wrote(self, piece: str) -> None:
        self._first = self._first or time.monotonic() - self._began
        self._written.append(piece)

    def log(self, job_id: str) -> PromptLog:
        longest = max(self._prompts, key=lambda one: sum(len(m.text) for m in one), default=())
        return PromptLog(
            job_id=job_id,
            seconds=time.monotonic() - self._began,
            seconds_to_first=self._first,
            window=self._writer.window,
            read_tokens=sum(self._writer.count(message.text) for message in longest),
            written_tokens=self._writer.count("".join(self._written)) if self._written else 0,
        )


class _Recorded(WrappedModel):
    def __init__(self, model: object, recorder: PromptRecorder) -> None:
        super().__init__(model)
        self._recorder = recorder


class _RecordedWriter(_Recorded):
    def write(
        self, prompt: Prompt, shape: Shape, watch: Watch, **sampling: Any
    ) -> Generator[str, None, None]:
        self._recorder.saw(prompt)
        with closing(self._model.write(prompt, shape, watch, **sampling)) as pieces:
            for piece in pieces:
                self._recorder.wrote(piece)
                yield piece

    def choose(
        self, prompt: Prompt, tails: Sequence[str], labels: Sequence[str], watch: Watch
    ) -> Iterator[list[float]]:
        self._recorder.saw(prompt, ("asked", "\n".join(tails)))
        yield from self._model.choose(prompt, tails, labels, watch)


class _RecordedJudge(_Recorded):
    def weigh(self, pairs: Sequence[tuple[str, str]], watch: Watch) -> list[Verdict]:
        self._recorder.weighed(pairs)
        return cast(list[Verdict], self._model.weigh(pairs, watch))
