"""The two abilities that moves are written against: write and judge."""

from collections.abc import Generator, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol, TypeAlias

from app.core.watch import Watch
from app.engine.result_cache import Memory
from app.engine.shapes import Shape


@dataclass(frozen=True)
class Message:
    """`text` is always read as text: nothing in it can become a control token."""

    role: Literal["system", "user", "assistant"]
    text: str


Prompt: TypeAlias = Sequence[Message]


class Writer(Hashable, Protocol):
    """A language model. Safe to call from any thread; a failure is a `ModelError`."""

    @property
    def key(self) -> str:
        """Names these weights, for whatever is remembered about them."""

    @property
    def window(self) -> int:
        """How many tokens a prompt and its reply may hold together."""

    @property
    def slots(self) -> int:
        """How many calls it can work on at once."""

    @property
    def ahead(self) -> "Writer | None":
        """The same model, for a request that may be about to be made. It saves no prompt, and this
        one goes on from what it wrote. None where that cannot be done."""

    def count(self, text: str) -> int:
        """How many tokens `text` takes. Never waits for the model."""

    def write(
        self, prompt: Prompt, shape: Shape, watch: Watch, *, seed: int = 0, temperature: float = 0.7
    ) -> Generator[str, None, None]:
        """Yield a reply in pieces, its fixed text included. Closing the generator stops it."""

    def choose(
        self, prompt: Prompt, tails: Sequence[str], labels: Sequence[str], watch: Watch
    ) -> Iterator[list[float]]:
        """For each tail, the probabilities that the reply starts with each label; they sum to 1.

        The prompt is read once. Each tail in turn ends its last message, which is the user's.
        Labels differ in their first token.
        """

    def read_ahead(self, prompt: Prompt, watch: Watch, *, keep: bool = False) -> bool:
        """Read the start of a prompt to come, whose last message may still grow.

        Gives way to any other call within one small batch, and says whether it finished.
        With `keep`, what was read outlasts the process.
        """

    def seconds_to_read(self, prompt: Prompt, watch: Watch) -> float:
        """About how long the part that is not cached would take. Zero where that is not known."""

    def forget(self, text: str | None) -> None:
        """Drop what is cached, in memory or on disk, of prompts that hold `text`, or of all."""

    def close(self) -> None:
        """Release the model."""


@dataclass(frozen=True)
class Verdict:
    """What a passage does to a claim, as probabilities that sum to 1."""

    supports: float
    unrelated: float
    contradicts: float


@dataclass(frozen=True)
class Answer:
    """The characters of a passage that come nearest to answering a question."""

    start: int
    end: int
    odds: float
    """The log-odds that they do, against the passage having no answer."""


class Judge(Protocol):
    """An entailment model. Safe to call from any thread; a failure is a `ModelError`."""

    @property
    def key(self) -> str:
        """Names these weights, for whatever is remembered about them."""

    def reads(self, language: str) -> bool:
        """Whether it can weigh text in a language, which is named in English."""

    def weigh(self, pairs: Sequence[tuple[str, str]], watch: Watch) -> list[Verdict]:
        """One verdict for each (passage, claim)."""

    def skim(self, pairs: Sequence[tuple[str, str]], watch: Watch) -> list[Verdict]:
        """Rough verdicts, several times sooner, by which to choose what is worth weighing."""

    def nearness(
        self, texts: Sequence[str], others: Sequence[str], watch: Watch
    ) -> list[list[float]]:
        """How near in subject each of `texts` is to each of `others`, from 0 to 1. Cheap."""

    def relevance(self, query: str, passages: Sequence[str], watch: Watch) -> list[float]:
        """The log-odds that each English passage is what a query looks for. Fairly cheap."""

    def answers(self, question: str, passages: Sequence[str], watch: Watch) -> list[Answer]:
        """One for each English passage, of which it reads the first 350 words or so."""

    def close(self) -> None:
        """Release the model."""


@dataclass(frozen=True)
class Trust:
    """Whom to believe on one kind of verdict: the weights of two log-odds, and a bias.

    The verdict is yes where their sum is above zero. By default the judge's verdict stands.
    """

    judge: float = 1.0
    model: float = 0.0
    bias: float = 0.0
    leads: bool = False
    """The model is the better of the two, so it reads everything, and not only the suspects."""


@dataclass(frozen=True)
class Models:
    """What a move runs on."""

    writer: Writer
    judge: Judge
    trust: Mapping[str, Trust] = field(default_factory=dict)
    """What the exam found for this language model, by the kind of verdict."""
    opinions: Memory = field(default_factory=lambda: Memory(None), compare=False)
    """The language model's answers so far, so that none is worked out twice."""
