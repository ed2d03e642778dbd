"""Which project an inbox note belongs to."""

from collections.abc import Mapping
from string import ascii_uppercase

from app.context.project_state import Entry, ProjectState
from app.core.errors import Invalid
from app.core.text import excerpt, sentences
from app.core.watch import Silent, Watch
from app.core.words import ProposalKind
from app.engine.abilities import Judge, Models
from app.moves.asking import Ask, likeliest
from app.moves.results import Suggestion
from app.voice_card import quotes

_ASK = Ask("moves/propose", "filing")
_NEAR_ENOUGH = 0.3
_CLEAR_LEAD = 0.08
_MOST_ENTRIES = 150
_MOST_CHOICES = 5
_SAMPLES = 2
_NOTE_CHARACTERS = 600


def file_note(
    note: Entry,
    projects: Mapping[str, ProjectState],
    models: Models,
    watch: Watch,
    *,
    request: str = "",
) -> list[Suggestion]:
    """Nothing, where no project is the clear home. One whose title is in `request` wins."""
    if not projects:
        raise Invalid("There is no project to file this into yet. Start one first.")
    named = [id for id, project in projects.items() if quotes.find(project.title, [request])]
    text = f"{request} {excerpt(note.text, _NOTE_CHARACTERS)}".strip()
    chosen = max(named, key=lambda id: len(projects[id].title), default=None)
    chosen = chosen or _likeliest(text, note, projects, models, Silent(watch))
    if chosen is None:
        return []
    wording = f"File this note under {projects[chosen].title}."
    evidence = tuple(span.text for span in sentences(note.text)[:1])
    return [Suggestion(ProposalKind.FILING, wording, evidence, note_id=note.id, project_id=chosen)]


def _likeliest(
    text: str, note: Entry, projects: Mapping[str, ProjectState], models: Models, watch: Watch
) -> str | None:
    """A name from one manuscript, or a clear lead in likeness, decides. The model has the rest."""
    likeness = {id: _likeness(text, note, one, models.judge, watch) for id, one in projects.items()}
    ranked = sorted(projects, key=lambda id: likeness[id][0], reverse=True)[:_MOST_CHOICES]
    (is_named, best), (_, second) = [*(likeness[id][0] for id in ranked), (False, 0.0)][:2]
    is_the_one_named = is_named and sum(likeness[id][0][0] for id in ranked) == 1
    if is_the_one_named or (best >= _NEAR_ENOUGH and best - second >= _CLEAR_LEAD):
        return ranked[0]
    labels = list(ascii_uppercase[: len(ranked) + 1])
    choices = [(labels[at], projects[id].title, likeness[id][1]) for at, id in enumerate(ranked)]
    asked = _ASK(choices=choices, none=labels[-1], note=text)
    return [*ranked, None][likeliest(asked, labels, models.writer, watch)]


def _likeness(
    text: str, note: Entry, project: ProjectState, judge: Judge, watch: Watch
) -> tuple[tuple[bool, float], list[str]]:
    """How like the note a project is, and what of it to show the model: its nearest notes, and
    the names from its manuscript that the note has."""
    entries = [entry.text for entry in project.entries if entry.id != note.id]
    texts = [project.title, *entries[-_MOST_ENTRIES:]]
    [row] = judge.nearness([text], texts, watch)
    nearest = sorted(zip(row[1:], texts[1:], strict=True), reverse=True)[:_SAMPLES]
    names = sorted(name for name in project.cast if name in text and quotes.find(name, [text]))
    samples = [excerpt(each, 120) for _, each in nearest]
    samples += [f"{name} is in its manuscript." for name in names[:_SAMPLES]]
    return (bool(names), max(row)), samples
