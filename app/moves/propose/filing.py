"""Which project an inbox note belongs to."""

from collections.abc import Mapping
from dataclasses import dataclass

from app.context.project_state import Entry, ProjectState
from app.core.errors import Invalid
from app.core.text import excerpt, sentences
from app.core.watch import Silent, Watch
from app.core.words import ProposalKind
from app.engine.abilities import Judge, Models
from app.moves.asking import Ask, chances
from app.moves.odds import log_odds
from app.moves.results import Suggestion
from app.voice_card import quotes

_ASK = Ask("moves/propose", "filing")
_NEAR_ENOUGH = 0.3
_CLEAR_LEAD = 0.15
_USUAL_NEARNESS, _WORTH_OF_NEARNESS = 0.22, 8.0
_MOST_ENTRIES = 150
_MOST_CHOICES = 5
_SAMPLES = 3
_NOTE_CHARACTERS = 600


@dataclass(frozen=True, order=True)
class _Likeness:
    """How like a note a project is."""

    shares_a_name: bool
    nearness: float
    samples: list[str]
    """What the model is shown of it: its nearest notes, and the names that it shares."""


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
    ranked = sorted(projects, key=likeness.__getitem__, reverse=True)[:_MOST_CHOICES]
    if _is_clear(*(likeness[id] for id in ranked)):
        return ranked[0]
    odds = {id: _odds(text, projects[id].title, likeness[id], models, watch) for id in ranked}
    return max((id for id in ranked if odds[id] > 0), key=odds.__getitem__, default=None)


def _is_clear(best: _Likeness, *others: _Likeness) -> bool:
    if best.shares_a_name and not any(other.shares_a_name for other in others):
        return True
    lead = best.nearness - max((other.nearness for other in others), default=0)
    return best.nearness >= _NEAR_ENOUGH and lead >= _CLEAR_LEAD


def _odds(text: str, title: str, likeness: _Likeness, models: Models, watch: Watch) -> float:
    """Each project is asked about alone. From a list, a small model picks by place, never none."""
    asked = _ASK(title=title, samples=likeness.samples, note=text)
    yes, _ = chances(asked, ("Yes", "No"), models.writer, watch)
    return log_odds(yes) + _WORTH_OF_NEARNESS * (likeness.nearness - _USUAL_NEARNESS)


def _likeness(
    text: str, note: Entry, project: ProjectState, judge: Judge, watch: Watch
) -> _Likeness:
    entries = [entry.text for entry in project.entries if entry.id != note.id]
    texts = [project.title, *entries[-_MOST_ENTRIES:]]
    [row] = judge.nearness([text], texts, watch)
    nearest = sorted(zip(row[1:], texts[1:], strict=True), reverse=True)[:_SAMPLES]
    names = sorted(name for name in project.cast if name in text and quotes.find(name, [text]))
    samples = [excerpt(each, 120) for _, each in nearest]
    samples += [f"{name} is in its manuscript." for name in names[:_SAMPLES]]
    return _Likeness(bool(names), max(row), samples)
