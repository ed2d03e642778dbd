"""A session as numbered lines. Everything that distill cites is one of these, verbatim."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from heapq import nlargest
from itertools import groupby, pairwise

from app.context.project_state import SessionTurn
from app.core.english import keywords
from app.core.text import sentences
from app.core.words import Role

# A line break ends a thought, unless it is only where a long line was wrapped.
_TYPED_LINE = re.compile(r"(?:[^\n]{60,}\n(?=[a-z]))*[^\n]+")
_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+")
# The sentence splitter takes these for the abbreviations of "number" and "Maine".
_AFTER_NO = re.compile(r"(?<=\b(?:[Nn]o|me)\.)\s+(?=[A-Z])")
_PUNCTUATION = re.compile(r"[,;:]|[.?!]$")
_BREATH = re.compile(
    r"""\b(?:(?:(?:and|but|so|no)\ ){0,3}
    (?:um+|uh+|erm?|okay|ok|yeah|anyway|actually|oh|no\ wait|maybe)\b
    | so\b(?!\ (?:that|much|many|far|\w+\ (?:can|could))) | and\ (?:then|also|my|what\ if)\b
    | i\ (?:mean|think|don't\ know)\b | i'm\ not\ sure | that's\b)
    (?:\ (?:um+|uh+|erm?|okay|ok|yeah|so|no|and|then|right|maybe)\b)*""",
    re.IGNORECASE | re.VERBOSE,
)
_WORDS_IN_A_BREATH = 14
_MOST_WORDS = 80
_USES_FOLLOWED = 50
"""Following a common word any further would make a long session cost its length squared."""
_RUN = re.compile(rf"\S{{1,200}}(?:\s+\S{{1,200}}){{0,{_MOST_WORDS - 1}}}")


@dataclass(frozen=True)
class Line:
    """A sentence, or a clause of unpunctuated speech. `number` is its place in the session."""

    number: int
    turn: int
    role: Role
    text: str
    day: date | None = None


class SessionLines:
    def __init__(self, turns: Sequence[SessionTurn]) -> None:
        self.lines: list[Line] = []
        self.turns: list[list[Line]] = []
        for turn in turns:
            said = [
                Line(number, len(self.turns), turn.role, text, turn.day)
                for number, text in enumerate(_pieces(turn.text), len(self.lines))
            ]
            if said:
                self.lines += said
                self.turns.append(said)
        self.writers = [line for line in self.lines if line.role is Role.WRITER]

    def before(self, line: Line, most: int) -> list[Line]:
        """The last few lines ahead of this one in its turn."""
        return self.lines[max(self.turns[line.turn][0].number, line.number - most) : line.number]

    def after(self, line: Line, most: int) -> list[Line]:
        """The next few lines in its turn."""
        following = self.lines[line.number + 1 : line.number + 1 + most]
        return [other for other in following if other.turn == line.turn]

    def around(self, line: Line, reach: int) -> list[Line]:
        return self.lines[max(0, line.number - reach) : line.number + reach + 1]

    def asked(self, line: Line) -> list[Line]:
        """The reader's turn that this line answers, if there is one."""
        previous = self.turns[line.turn - 1] if line.turn else []
        return [other for other in previous if other.role is Role.READER]

    def onward(self, line: Line, most: int) -> list[Line]:
        """The writer's next few lines, in any turn."""
        at = bisect(self.writers, line.number, key=lambda other: other.number)
        return self.writers[at : at + most]

    def echoes(self, line: Line, most: int) -> list[Line]:
        """The writer's later lines that share the most, and the rarest, of this line's words."""
        shared: defaultdict[int, float] = defaultdict(float)
        for keyword in sorted(keywords(line.text)):
            uses = self._uses.get(keyword, [])
            start = bisect(uses, line.number)
            for number in uses[start : start + _USES_FOLLOWED]:
                shared[number] += 1 / len(uses)
        return [self.lines[number] for number in nlargest(most, shared, key=shared.__getitem__)]

    @cached_property
    def _uses(self) -> dict[str, list[int]]:
        uses = defaultdict(list)
        for line in self.writers:
            for keyword in keywords(line.text):
                uses[keyword].append(line.number)
        return uses


def as_turns(lines: Sequence[Line]) -> list[SessionTurn]:
    runs = groupby(lines, key=lambda line: (line.turn, line.role))
    return [SessionTurn(role, " ".join(line.text for line in run)) for (_, role), run in runs]


def _pieces(text: str) -> Iterator[str]:
    for typed in _TYPED_LINE.findall(text):
        for sentence in sentences(_BULLET.sub("", typed)):
            for part in _AFTER_NO.split(sentence.text):
                for clause in _clauses(part):
                    yield from _RUN.findall(clause)


def _clauses(sentence: str) -> list[str]:
    """Raw dictation has no stops, so it is cut where the speaker drew breath."""
    length = len(sentence.split())
    if length <= _WORDS_IN_A_BREATH or (_PUNCTUATION.search(sentence) and length <= _MOST_WORDS):
        return [sentence]
    cuts = [0, *(breath.start() for breath in _BREATH.finditer(sentence)), len(sentence)]
    return [sentence[start:end] for start, end in pairwise(cuts)]
