"""Approving a sorting of the inbox, with the writer's changes to it."""

from collections.abc import Mapping

from app.core.errors import Invalid
from app.core.words import ProposalKind
from app.moves.changes import Sorting
from app.proposals import staleness
from app.proposals.payloads import change_of
from app.store import notes
from app.store.database import Db, find, get
from app.store.tables import Note, Project, Proposal


def redirected(proposal: Proposal, destinations: Mapping[str, str | None]) -> Sorting:
    """The sorting, with the writer's own say on some of its notes."""
    if proposal.kind is not ProposalKind.SORTING:
        raise Invalid("Only a sorting of the inbox has destinations to change.")
    proposed = change_of(proposal, Sorting).destinations
    if not destinations.keys() <= proposed.keys():
        raise Invalid("One of those notes is not part of this sorting.")
    return Sorting(proposed | {note: project or None for note, project in destinations.items()})


def apply(db: Db, proposal: Proposal, text: str) -> None:
    if not (filed := _filed(proposal)):
        raise Invalid("Every note is left out, so there is nothing to file. Reject it instead.")
    for note_id, project_id in filed.items():
        notes.edit(db, get(db, Note, note_id), project_id=project_id)


def objection(db: Db, proposal: Proposal) -> str | None:
    """Only the notes that it would file matter."""
    filed = _filed(proposal)
    for project in (find(db, Project, one) for one in set(filed.values())):
        if project.removed:
            return f"“{project.title}” is in the trash."
    return staleness.first_change(db, proposal, filed)


def _filed(proposal: Proposal) -> dict[str, str]:
    destinations = change_of(proposal, Sorting).destinations
    return {note_id: project_id for note_id, project_id in destinations.items() if project_id}
