"""Lay a prompt out stable-first, so that from one turn to the next it only grows.

The system message holds the project as the model last read it. Later changes to canon stand among
the turns, until an idle moment folds them in.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

from app.context import entries, fitting
from app.context.project_state import Entry, ProjectState, SessionTurn
from app.core.errors import TooMuch
from app.core.prompts import prompt
from app.core.text import excerpt
from app.core.watch import Watch
from app.core.words import Move, Role
from app.engine.abilities import Message, Prompt, Writer

_MESSAGE_TOKENS = 12
_LINE_TOKENS = 6
"""Upper bounds on what a chat template adds to a message, and a number or a dash to a line."""
_MOST_REPLY_TOKENS = 1024
_LONG_PROMPT_TOKENS, _SMALL_WINDOW = 5120, 2560
_PATIENCE_SECONDS = 30


@dataclass(frozen=True)
class Layout:
    prompt: Prompt
    left_out: tuple[Entry, ...] = ()
    turns_left_out: int = 0


@lru_cache(maxsize=16384)
def _count(writer: Writer, text: str) -> int:
    return writer.count(text)


@dataclass(frozen=True)
class _Scales:
    """What things cost, in a model's tokens."""

    writer: Writer

    def message(self, text: str) -> int:
        return _count(self.writer, text) + _MESSAGE_TOKENS

    def line(self, text: str) -> int:
        return _count(self.writer, text) + _LINE_TOKENS

    def entry(self, entry: Entry) -> int:
        return self.line(entries.line(entry))


def lay_out_promptly(
    project_state: ProjectState,
    move: Move,
    brief: Prompt,
    turns: Sequence[SessionTurn],
    writer: Writer,
    watch: Watch,
) -> Layout:
    """For a writer who is waiting. Many notes or a long session can take a processor minutes to
    read, so until it has read them they are cut down to a small window."""
    whole, scales = lay_out(project_state, move, brief, turns, writer), _Scales(writer)
    if sum(scales.message(one.text) for one in whole.prompt) <= _LONG_PROMPT_TOKENS:
        return whole
    if (wait := writer.seconds_to_read(whole.prompt, watch)) <= _PATIENCE_SECONDS:
        return whole
    try:
        short = lay_out(project_state, move, brief, turns, writer, window=_SMALL_WINDOW)
    except TooMuch:
        return whole
    saved = wait - writer.seconds_to_read(short.prompt, watch)
    return short if saved > _PATIENCE_SECONDS else whole


def lay_out(
    project_state: ProjectState,
    move: Move,
    brief: Prompt,
    turns: Sequence[SessionTurn],
    writer: Writer,
    *,
    window: int | None = None,
) -> Layout:
    """The project as the system message, which all moves share; then the brief; then the turns.

    A brief is an instruction, which examples may follow. The last turn is the writer's, and is
    never left out. `window` stands in for the model's own.
    """
    scales, window = _Scales(writer), window or writer.window
    frame = prompt(
        "context", "project", title=project_state.title, voice=project_state.voice.guidance(None)
    )
    outline = _outline(project_state, scales, window // 16)
    opening = _opening(project_state.voice.guidance(move), brief, scales, window // 4)
    room = window - min(_MOST_REPLY_TOKENS, window // 8)
    room -= sum(map(scales.message, (frame, outline, *(one.text for one in opening))))
    costs = [scales.message(entries.with_cited(turn)) for turn in turns]
    spare = room - sum(costs[-1:])
    if spare < 0:
        raise TooMuch(
            f"That is about {sum(costs[-1:]):,} tokens, and this model has room for "
            f"{max(room, 0):,}. It is saved; send it in shorter parts to have it questioned."
        )
    changed = entries.changed(project_state)
    owed = sum(scales.entry(entry) + 2 * _MESSAGE_TOKENS for entry in changed)
    if owed > spare // 4:
        folded = replace(project_state, read=None, withdrawn=())
        return lay_out(folded, move, brief, turns, writer, window=window)

    shown = list(project_state.entries if project_state.read is None else project_state.read)
    dropped = aside = 0
    if sum(map(scales.entry, shown)) + sum(costs) + owed > room:
        # Room is set aside for the recap of dropped turns, and as much for recalled notes.
        aside = min(room // 10, spare // 4)
        room -= 2 * aside + owed
        shown = fitting.fit_entries(shown, scales.entry, room - fitting.session_share(costs, room))
        dropped = fitting.turns_to_drop(costs, room - sum(map(scales.entry, shown)))
    present = {entry.id for entry in (*shown, *changed)}
    left_out = {entry.id: entry for entry in project_state.entries if entry.id not in present}
    matching = (left_out[one] for one in project_state.matching if one in left_out)
    recalled = fitting.as_many_as_fit(matching, scales.entry, aside - 2 * _MESSAGE_TOKENS)

    lines = (f"[{number}] {entries.line(entry)}" for number, entry in enumerate(shown, 1))
    pieces = [Message("system", "\n".join([frame, *lines, outline]).rstrip())]
    pieces += [*opening, *_recap(turns[:dropped], scales, aside)]
    pieces += entries.interleaved(turns[dropped:], project_state, shown)
    if recalled:
        pieces += [
            Message("user", prompt("context", "recalled", lines=map(entries.line, recalled)))
        ]
    missing = tuple(entry for entry in left_out.values() if entry not in recalled)
    return Layout(_joined(pieces), missing, dropped)


def _opening(guidance: str, brief: Prompt, scales: _Scales, room: int) -> list[Message]:
    """A small window has no room for all of the examples, and the last ones go."""
    instruction, *rest = brief
    examples, closing = rest[:-1], rest[-1:]
    while sum(scales.message(one.text) for one in examples) > room:
        del examples[-2:]
    text = "\n".join(filter(None, [guidance, instruction.text]))
    return [Message("user", text), *examples, *closing]


def _outline(project_state: ProjectState, scales: _Scales, room: int) -> str:
    shown = fitting.fit_outline(project_state.outline, lambda one: scales.line(one.title), room)
    return prompt("context", "outline", outline=shown) if shown else ""


def _recap(dropped: Sequence[SessionTurn], scales: _Scales, room: int) -> list[Message]:
    """The session's goal, and the latest of its decisions and open questions that fit."""
    said = [turn for turn in dropped if turn.role is Role.WRITER]
    goal = excerpt(said[0].text, max(room // 2, 40)) if said else ""
    room -= scales.message(prompt("context", "recap", goal=goal, marked=[""]))
    if not goal or room < 0:
        return []
    marked = [sentence for turn in said for sentence in turn.marked]
    kept = fitting.as_many_as_fit(reversed(marked), scales.line, room)
    return [Message("user", prompt("context", "recap", goal=goal, marked=kept[::-1]))]


def _joined(pieces: Sequence[Message]) -> list[Message]:
    """Chat templates want the roles to alternate."""
    return [
        Message(role, "\n\n".join(piece.text for piece in run))
        for role, run in groupby(pieces, key=lambda piece: piece.role)
    ]
