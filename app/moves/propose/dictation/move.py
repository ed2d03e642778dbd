"""One proposal for a dictated note. It divides and heads the writer's words, and changes none."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from app.context.snapshot import Entry, Snapshot
from app.core.spoken import Said, written
from app.core.watch import Share, Watch
from app.core.words import ProposalKind
from app.engine.abilities import Models
from app.moves.changes import Strand, Strands
from app.moves.propose.dictation.division import divisions
from app.moves.propose.dictation.titles import title
from app.moves.propose.filing import file_note
from app.moves.results import Suggestion
from app.stance.card import Card


def unravel(
    note: Entry,
    said: Sequence[Said],
    home: str | None,
    projects: Mapping[str, Snapshot],
    voice: Card,
    models: Models,
    watch: Watch,
) -> list[Suggestion]:
    """`said` is the note's sentences, and `home` its project. Nothing, if it is fine as it is."""
    cuts = [0, *divisions(said, models, Share(watch, 0, 1, 2)), len(said)]
    strands = []
    for done, (first, end) in enumerate(pairwise(cuts)):
        Share(watch, 1, 1, 2).progress(done, len(cuts) - 1)
        text, project_id = written(said[first:end]), home
        if projects and home is None:
            filings = file_note(replace(note, text=text), projects, models, watch)
            project_id = filings[0].project_id if filings else None
        strands.append(Strand(first, text, title(text, voice, models, watch), project_id))
    if strands == [Strand(0, note.text, "", home)]:
        return []
    change = Strands(tuple(strands))
    kind = ProposalKind.DICTATION
    return [Suggestion(kind, change.summary, (), note.id, project_id=home, change=change)]
