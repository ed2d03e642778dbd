"""A project for each note of the inbox, as one proposal."""

from collections.abc import Mapping, Sequence

from app.context.project_state import Entry, ProjectState
from app.core.errors import Invalid
from app.core.watch import Watch
from app.core.words import ProposalKind
from app.engine.abilities import Models
from app.moves.changes import Sorting
from app.moves.propose.filing import file_note
from app.moves.results import Suggestion

MOST_NOTES = 200
"""More homes than this are too many to look over at once. The oldest notes go first."""


def sort_inbox(
    inbox: Sequence[Entry], projects: Mapping[str, ProjectState], models: Models, watch: Watch
) -> list[Suggestion]:
    """Nothing, if no note has a clear home."""
    if not inbox:
        raise Invalid("The inbox is empty, so there is nothing to sort.")
    destinations: dict[str, str | None] = {}
    filed = 0
    for done, note in enumerate(inbox):
        watch.progress(done, len(inbox))
        if filings := file_note(note, projects, models, watch):
            destinations[note.id] = filings[0].project_id
            if (filed := filed + 1) == MOST_NOTES:
                break
        elif done < MOST_NOTES:
            destinations[note.id] = None
    first = next(filter(None, destinations.values()), None)
    if first is None:
        return []
    sorting = Sorting(destinations)
    return [Suggestion(ProposalKind.SORTING, sorting.summary, (), project_id=first, change=sorting)]
