"""One proposal for a dictated note. It divides and heads the writer's words, and changes none."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from app.context.project_state import Entry, ProjectState
from app.core.spoken import TimedText, written
from app.core.watch import Share, Watch
from app.core.words import ProposalKind
from app.engine.abilities import Models
from app.moves.changes import DictationPart, DictationSplit
from app.moves.propose.dictation.division import divisions
from app.moves.propose.dictation.titles import title
from app.moves.propose.filing import file_note
from app.moves.results import Suggestion
from app.voice_card.card import Card


def split_dictation(
    note: Entry,
    said: Sequence[TimedText],
    home: str | None,
    projects: Mapping[str, ProjectState],
    voice: Card,
    models: Models,
    watch: Watch,
) -> list[Suggestion]:
    """`said` is the note's sentences, and `home` its project. Nothing, if it is fine as it is."""
    cuts = [0, *divisions(said, models, Share(watch, 0, 1, 2)), len(said)]
    parts = []
    for done, (first, end) in enumerate(pairwise(cuts)):
        Share(watch, 1, 1, 2).progress(done, len(cuts) - 1)
        text, project_id = written(said[first:end]), home
        if projects and home is None:
            filings = file_note(replace(note, text=text), projects, models, watch)
            project_id = filings[0].project_id if filings else None
        parts.append(DictationPart(first, text, title(text, voice, models, watch), project_id))
    if parts == [DictationPart(0, note.text, "", home)]:
        return []
    change = DictationSplit(tuple(parts))
    kind = ProposalKind.DICTATION
    return [Suggestion(kind, change.summary, (), note.id, project_id=home, change=change)]
