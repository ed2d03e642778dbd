"""A plan from the model. It points at numbers, and code checks every one."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import TypeVar

from app.context.project_state import ProjectState
from app.core.errors import Invalid, TooMuch
from app.core.text import Span, excerpt, sentences
from app.core.watch import Watch
from app.core.words import Move
from app.engine.abilities import Prompt, Writer
from app.engine.shapes import Shape, Text, either
from app.moves.asking import Ask, answer, written
from app.moves.changes import Row
from app.moves.propose.outline import cuts
from app.moves.propose.outline.manuscript import Manuscript
from app.moves.propose.outline.steps import (
    Merge,
    OutlinePlan,
    Rename,
    Reverse,
    Shift,
    Split,
    Step,
    Swap,
    Where,
)
from app.voice_card import quotes
from app.voice_card.gate import Gate, Refused

T = TypeVar("T")

_PLANNING = Ask("moves/propose", "outline")
_SPLITTING = Ask("moves/propose", "outline-split")
_END, _CANNOT = "Done.", "Cannot: "
_MOST_STEPS = 40
_OPENINGS = (240, 120, 60, 0)
"""How many characters of each scene to show: as many as leave the outline half the window."""
_MOST_TOKENS_OF_A_SCENE = 3000

_NUMBER: Shape = ("[", Text(8, ends="]"))
_TEXT = Text(200)
_STEP = either(
    ("move ", *_NUMBER, either(*((f" {where} ",) for where in Where)), *_NUMBER, "\n"),
    ("swap ", *_NUMBER, " with ", *_NUMBER, "\n"),
    ("reverse ", *_NUMBER, "\n"),
    ("merge ", *_NUMBER, " with ", *_NUMBER, "\n"),
    ("split ", *_NUMBER, " where ", _TEXT),
    ("rename ", *_NUMBER, " to ", _TEXT),
    ("retire ", *_NUMBER, "\n"),
)
_NO_MORE: Shape = (_END,)
_STEPS: Shape = reduce(
    lambda rest, _: (either(_NO_MORE, (_STEP, *rest)),), range(_MOST_STEPS - 1), _NO_MORE
)
_PLAN: Shape = (either((_STEP, *_STEPS), (_CANNOT, Text())),)
_LINE = re.compile(
    rf"(\w+) \[(\w{{1,6}})\](?: ({'|'.join(Where)}|with) \[(\w{{1,6}})\]| (?:where|to) (\S.*))?"
)


class Planner:
    def __init__(
        self,
        request: str,
        book: Manuscript,
        project_state: ProjectState,
        writer: Writer,
        watch: Watch,
    ) -> None:
        self._book, self._writer, self._watch = book, writer, watch
        self._request = request
        self._gate = Gate(
            project_state.voice, Move.PROPOSE, [request, *(r.title for r in book.rows)]
        )
        self._intents = {f"I{n}": intent for n, intent in enumerate(project_state.intents, 1)}
        self._numbers = {str(number): row.id for number, row in enumerate(book.rows, 1)}

    def carried_out(self, carry_out: Callable[[OutlinePlan], T]) -> T:
        """What `carry_out` makes of the model's plan. If that cannot be done, the model is told."""

        def read(reply: str) -> T:
            plan = self._plan(reply)
            try:
                return carry_out(plan)
            except (Invalid, TooMuch) as impossible:
                raise Refused(str(impossible).rstrip(".")) from None

        return answer(self._asked(), _PLAN, read, "outline", self._writer, self._watch)

    def _plan(self, reply: str) -> OutlinePlan:
        if reply.startswith(_CANNOT):
            raise Invalid(self._gate.vet(self._with_titles(reply.removeprefix(_CANNOT))))
        *lines, last = reply.splitlines() or [""]
        if last.strip() != _END or not 0 < len(lines) <= _MOST_STEPS:
            raise Refused("it was empty or cut off")
        numbers, steps, retired = dict(self._numbers), [], []
        for line in lines:
            if not (found := _LINE.fullmatch(line.strip())):
                raise Refused("a line of it was not a step")
            if found[1] == "retire" and found[2] in self._intents:
                retired.append(self._intents[found[2]].id)
            else:
                steps.append(self._step(found, numbers))
        return OutlinePlan(tuple(steps), tuple(dict.fromkeys(retired)))

    def _with_titles(self, reason: str) -> str:
        """The writer has not seen the numbers."""
        for number, row_id in self._numbers.items():
            reason = reason.replace(f"[{number}]", f"“{self._book[row_id].title}”")
        return reason

    def _asked(self) -> Prompt:
        for most in _OPENINGS:
            rows = [
                (
                    len(self._book.line(row)) - 1,
                    row,
                    excerpt(self._book.texts[row.id], most) if most else "",
                )
                for row in self._book.rows
            ]
            asked = _PLANNING(rows=rows, intents=self._intents, request=self._request)
            if self._writer.count(asked[-1].text) <= self._writer.window // 2:
                return asked
        raise TooMuch("This outline is too long for the model's window. Move it by hand instead.")

    def _step(self, found: re.Match[str], numbers: dict[str, str]) -> Step:
        def row(number: str) -> str:
            if number not in numbers:
                raise Refused("it pointed at a number that is not in the outline")
            return numbers[number]

        match found.groups():
            case ("move", one, (Where.START | Where.END) as where, "0", None):
                return Shift((row(one),), Where(where), None)
            case ("move", one, where, other, None) if other and where != "with":
                return Shift((row(one),), Where(where), row(other))
            case ("swap", one, "with", other, None):
                return Swap(row(one), row(other))
            case ("reverse", one, None, None, None):
                return Reverse(None if one == "0" else row(one))
            case ("merge", one, "with", other, None):
                return Merge((row(one), row(other)))
            case ("rename", one, None, None, title) if title:
                return Rename(row(one), self._title(title))
            case ("split", one, None, None, where) if where and one in self._numbers:
                step = self._split(self._book[row(one)], where)
                numbers[f"{one}b"] = step.made_id
                return step
        raise Refused("a line of it was not a step, or pointed at nothing")

    def _title(self, title: str) -> str:
        """The writer's own words pass as they are. The model's must pass the gate."""
        title = title.strip(' "“”')
        return quotes.find(title, [self._request]) or self._gate.vet(title)

    def _split(self, whole: Row, where: str) -> Split:
        """The model reads the scene's sentences, and points at the first of the second half."""
        shape: Shape = (either(_NUMBER, ("Not here.",)),)
        for part in self._parts(whole):
            texts = [" ".join(span.text.split()) for _, span in part]
            asked = _SPLITTING(texts=texts, request=self._request, where=where)
            found = re.fullmatch(
                r"\[([0-9]{1,6})\]", written(asked, shape, self._writer, self._watch)
            )
            if found and 0 < int(found[1]) <= len(part):
                row, offset = cuts.at_sentence(self._book, *part[int(found[1]) - 1], after=False)
                return Split(whole.id, row.id, offset)
        raise Invalid(f"I found no place in “{whole.title}” that fits. Quote its first words.")

    def _parts(self, whole: Row) -> Iterator[Sequence[tuple[Row, Span]]]:
        room = min(_MOST_TOKENS_OF_A_SCENE, self._writer.window // 2)
        part: list[tuple[Row, Span]] = []
        used = 0
        for row in self._book.under(whole):
            for span in sentences(self._book.texts[row.id]):
                shown = replace(span, text=excerpt(span.text, 600))
                cost = self._writer.count(shown.text) + 5
                if part and used + cost > room:
                    yield part
                    part, used = [], 0
                part.append((row, shown))
                used += cost
        if part:
            yield part
