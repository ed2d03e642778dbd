"""Wraps a job's models, so that each call gives way to other work and is then taken up again."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, cast

from app.core.watch import Watch
from app.engine.abilities import Answer, Judge, Models, Prompt, Verdict, Writer
from app.engine.shapes import MOST_PIECES, Shape
from app.jobs.scheduler import Priority, ProcessorClaim
from app.jobs.wrapped_model import WrappedModel


def scheduled(models: Models, claim: ProcessorClaim) -> Models:
    return replace(
        models,
        writer=cast(Writer, _ScheduledWriter(models.writer, claim)),
        judge=cast(Judge, _ScheduledJudge(models.judge, claim)),
    )


class _Scheduled(WrappedModel):
    def __init__(self, model: object, claim: ProcessorClaim) -> None:
        super().__init__(model)
        self._claim = claim


class _ScheduledWriter(_Scheduled):
    """An answer is handed over only when it is whole, so a paused job never holds the model."""

    def write(
        self, prompt: Prompt, shape: Shape, watch: Watch, **sampling: Any
    ) -> Generator[str, None, None]:
        def whole(watch: Watch) -> list[str]:
            with closing(self._model.write(prompt, shape, watch, **sampling)) as pieces:
                return list(islice(pieces, MOST_PIECES))

        if self._claim.priority is Priority.NOW:
            yield from self._model.write(prompt, shape, watch, **sampling)
        else:
            yield from self._claim.call(whole, watch)

    def choose(
        self, prompt: Prompt, tails: Sequence[str], labels: Sequence[str], watch: Watch
    ) -> Iterator[list[float]]:
        rows: list[list[float]] = []

        def the_rest(watch: Watch) -> None:
            for row in self._model.choose(prompt, tails[len(rows) :], labels, watch):
                rows.append(row)

        self._claim.call(the_rest, watch)
        yield from rows


class _ScheduledJudge(_Scheduled):
    """The judge remembers each answer as it comes, so a call that is made again loses nothing."""

    _model: Judge

    def weigh(self, pairs: Sequence[tuple[str, str]], watch: Watch) -> list[Verdict]:
        return self._claim.call(partial(self._model.weigh, pairs), watch, resumes=True)

    def skim(self, pairs: Sequence[tuple[str, str]], watch: Watch) -> list[Verdict]:
        return self._claim.call(partial(self._model.skim, pairs), watch, resumes=True)

    def nearness(
        self, texts: Sequence[str], others: Sequence[str], watch: Watch
    ) -> list[list[float]]:
        return self._claim.call(partial(self._model.nearness, texts, others), watch, resumes=True)

    def relevance(self, query: str, passages: Sequence[str], watch: Watch) -> list[float]:
        return self._claim.call(
            partial(self._model.relevance, query, passages), watch, resumes=True
        )

    def answers(self, question: str, passages: Sequence[str], watch: Watch) -> list[Answer]:
        return self._claim.call(
            partial(self._model.answers, question, passages), watch, resumes=True
        )
