"""The writer's day that every contender is put through, made from any plain text."""

import time
from dataclasses import dataclass, field
from itertools import islice

from app.core.text import sentences

NOTE_TOKENS = 100
TURN_WORDS = 60

COLD = "a project that was never read"
WHOLE = "a follow-up, sent whole to the API"
TYPED = "a follow-up, typed in the browser"
REREAD = "the same, sent after looking it over"
APPROVED = "just after approving a conclusion"
RESTARTED = "after a restart"
EDITED = "just after editing an early note"
OPENING = "the first turn of a new session"
TARGETS = {RESTARTED: 20, APPROVED: 4, EDITED: 10, TYPED: 3, REREAD: 3, WHOLE: 1, COLD: 0.95}
"""How many times sooner than llama-server's the first token should come."""


@dataclass
class Step:
    row: str
    turn: str
    change: str = ""
    """The conclusion that is approved, or the early note's new text."""
    reply: str = ""
    """mentat's, once it has run. The peers write as many tokens."""
    first_sentence: str = ""


@dataclass
class Script:
    notes: list[str]
    steps: list[Step]
    as_ideas: bool
    """The model is not asked what a turn is, and none is typed."""


@dataclass
class Timing:
    """Seconds from sending the turn."""

    token: float
    sentence: float | None
    """None, like `reply`, if the gate refused all that the model wrote."""
    reply: float | None


@dataclass
class Clock:
    start: float = field(default_factory=time.perf_counter)

    def __call__(self):
        return time.perf_counter() - self.start


class Source:
    """Hands out a text's words, each once."""

    def __init__(self, text, count):
        self.count = count
        self._words = iter(text.split()[1000:])  # Past the front matter.

    def words(self, number):
        taken = list(islice(self._words, number))
        if len(taken) < number:
            raise SystemExit("The texts are too short for this benchmark. Give more of them.")
        return " ".join(taken)

    def statement(self, number):
        plain = "".join(c for c in self.words(number) if c.isalnum() or c in " ,'")
        return f"{plain[0].upper()}{plain[1:].rstrip(', ')}."

    def note(self):
        text = self.words(50)
        while self.count(text) < NOTE_TOKENS:
            text += f" {self.words(1)}"
        return text

    def prose(self, number):
        """About so many words, in paragraphs of five sentences."""
        spans = [span.text for span in sentences(self.words(number))]
        return "\n\n".join(" ".join(spans[at : at + 5]) for at in range(0, len(spans), 5))

    def script(self, tokens, rounds, as_ideas):
        """Each round is a session. A restart and an edit, which cost a peer minutes, come once."""
        notes = [self.note() for _ in range(max(2, tokens // NOTE_TOKENS))]
        rows = [OPENING, WHOLE, *(() if as_ideas else (TYPED, REREAD)), APPROVED] * rounds
        steps = [
            Step(row, self.statement(TURN_WORDS)) for row in (COLD, *rows[1:], RESTARTED, EDITED)
        ]
        for step in steps:
            if step.row == APPROVED:
                step.change = self.statement(14)
            if step.row == EDITED:
                step.change = f"{self.statement(8)} {notes[1].split(' ', 8)[-1]}"
        return Script(notes, steps, as_ideas)
