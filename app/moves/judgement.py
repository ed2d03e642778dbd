"""A yes or a no, from a small specialist's suspicion and the language model's second opinion."""

from dataclasses import dataclass

from app.core.watch import Watch
from app.engine.abilities import Message, Models, Prompt, Trust
from app.engine.shapes import Text
from app.moves.asking import Ask
from app.moves.odds import log_odds
from app.moves.remembered import chances, line

SUREST = 6.0
"""In log-odds. A model that says that it is surer than this is no more often right."""
_REASON = (Text(120),)


@dataclass(frozen=True)
class Judgement:
    """`labels` are the model's possible answers to `ask`. The first of them means yes."""

    ask: Ask
    labels: tuple[str, ...]
    reasons: bool = False
    """Each example has two exchanges: a line of reasoning, and then the label."""

    @property
    def name(self) -> str:
        return self.ask.name

    def trust(self, models: Models) -> Trust:
        return models.trust.get(self.name, Trust())

    def odds(self, suspicion: float, models: Models, watch: Watch, **values: object) -> float:
        """Above zero for yes. The model is asked only where its opinion could turn the verdict.

        Where there is no first stage, `suspicion` is zero, and an untried model's answer is no.
        """
        trust = self.trust(models)
        odds = trust.judge * suspicion + trust.bias
        if abs(odds) >= trust.model * SUREST:
            return odds
        return odds + trust.model * self.opinion(models, watch, **values)

    def opinion(self, models: Models, watch: Watch, **values: object) -> float:
        """The model's own log-odds of yes."""
        asked = self.ask(**values)
        reasoning = self._reasoning(asked, models, watch) if self.reasons else []
        yes, *_others = chances([*asked, *reasoning], self.labels, models, watch)
        return max(-SUREST, min(SUREST, log_odds(yes)))

    def _reasoning(self, asked: Prompt, models: Models, watch: Watch) -> list[Message]:
        """The model's line, and then the question with which the examples follow theirs."""
        return [Message("assistant", line(asked, _REASON, models, watch)), asked[-3]]
