"""Notes and intents as the model reads them, and their changes since it last did."""

from collections.abc import Iterator, Sequence

from app.context.project_state import Entry, ProjectState, SessionTurn
from app.core.prompts import prompt
from app.core.words import EntryKind, NoteState, Role
from app.engine.abilities import Message

_LABELS = {
    EntryKind.IDEA: "note",
    EntryKind.DECISION: "decision",
    EntryKind.QUESTION: "open question",
    EntryKind.INTENT: "intent",
}


def line(entry: Entry) -> str:
    parked = " (parked as not yet)" if entry.state is NoteState.NOT_YET else ""
    # Indenting further lines keeps a note from passing itself off as another entry.
    return f"{_LABELS[entry.kind]}{parked}: " + "\n    ".join(entry.text.strip().splitlines())


def changed(project_state: ProjectState) -> list[Entry]:
    """What the model must be told beyond `project_state.read`, in the order that it happened."""
    if project_state.read is None:
        return []
    as_read = {entry.id: entry for entry in project_state.read}

    def differs(entry: Entry) -> bool:
        earlier = as_read.get(entry.id)
        if earlier is None or (entry.pinned and not earlier.pinned):
            return True
        return earlier != entry and line(earlier) != line(entry)

    news = [*filter(differs, project_state.entries), *project_state.withdrawn]
    return sorted(news, key=lambda entry: entry.clock)


def interleaved(
    turns: Sequence[SessionTurn], project_state: ProjectState, shown: Sequence[Entry]
) -> Iterator[Message]:
    """The turns, with each change just before the first of the writer's that followed it."""
    numbers = {entry.id: number for number, entry in enumerate(shown, 1)}
    gone = {entry.id for entry in project_state.withdrawn}
    waiting = [
        entry for entry in changed(project_state) if entry.id in numbers or entry.id not in gone
    ]
    for index, turn in enumerate(turns, 1):
        if turn.role is Role.READER:
            yield Message("assistant", turn.text)
            continue
        due = [entry for entry in waiting if entry.clock <= turn.clock or index == len(turns)]
        waiting = waiting[len(due) :]
        if due:
            changes = [(numbers.get(one.id), "" if one.id in gone else line(one)) for one in due]
            yield Message("user", prompt("context", "changes", changes=changes))
        yield Message("user", with_cited(turn))


def with_cited(turn: SessionTurn) -> str:
    cited = [prompt("context", "cited", cited=turn.cited)] if turn.cited else []
    known = [prompt("context", "known", known=turn.known)] if turn.known else []
    return "\n".join([*known, *cited, turn.text])
