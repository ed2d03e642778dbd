"""One section of the exam: its cases, the two ways of answering, and how to mark an answer."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeAlias, TypeVar

from app.core.errors import MentatError
from app.core.watch import Share, Silent, Watch
from app.core.words import Move
from app.engine.abilities import Models
from app.exam.report import SkillScore

Case = TypeVar("Case")
Answer = TypeVar("Answer")

Marks: TypeAlias = Mapping[str, tuple[int, int]]
"""For each thing measured, the marks won and the marks on offer."""


@dataclass
class Attempt:
    won: Counter[str] = field(default_factory=Counter)
    offered: Counter[str] = field(default_factory=Counter)
    seconds: float = 0.0
    failures: list[str] = field(default_factory=list)

    def score(self, measured: str) -> float:
        return self.won[measured] / max(self.offered[measured], 1)


@dataclass(frozen=True)
class ExamSection(Generic[Case, Answer]):
    move: Move
    cases: Sequence[Case]
    through_mentat: Callable[[Case, Models, Watch], Answer]
    plainly: Callable[[Case, Models, Watch], Answer]
    mark: Callable[[Case, Answer | None], Marks]
    """Given None where the model failed to answer."""

    def sit(
        self, models: Models, watch: Watch, clock: Callable[[], float]
    ) -> tuple[list[SkillScore], list[str]]:
        """The rows of the report, and the cause of each failure of the move."""
        ours = self._attempt(self.through_mentat, models, Share(watch, 0, 1, 2), clock)
        theirs = self._attempt(self.plainly, models, Share(watch, 1, 1, 2), clock)
        rows = [
            SkillScore(
                move=self.move,
                measured=measured,
                cases=len(self.cases),
                score=ours.score(measured),
                seconds=ours.seconds,
                plain_score=theirs.score(measured),
                plain_seconds=theirs.seconds,
            )
            for measured in ours.offered
        ]
        return rows, ours.failures

    def _attempt(
        self,
        answering: Callable[[Case, Models, Watch], Answer],
        models: Models,
        watch: Watch,
        clock: Callable[[], float],
    ) -> Attempt:
        attempt = Attempt()
        for done, case in enumerate(self.cases, 1):
            start = clock()
            try:
                answer = answering(case, models, Silent(watch))
            except MentatError as error:
                answer = None
                attempt.failures.append(str(error))
            attempt.seconds += clock() - start
            for measured, (won, offered) in self.mark(case, answer).items():
                attempt.won[measured] += won
                attempt.offered[measured] += offered
            watch.progress(done, len(self.cases))
        return attempt


def one_mark(measured: str, won: bool) -> Marks:
    return {measured: (int(won), 1)}
