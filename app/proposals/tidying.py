"""Filing a note, sorting the inbox and merging duplicates."""

from collections.abc import Mapping

from app.core.errors import Invalid
from app.core.words import NoteState, ProposalKind
from app.moves.changes import NoteMerge, Sorting
from app.proposals import staleness
from app.proposals.payloads import change_of
from app.store import notes, revisions
from app.store.database import Db, find, get
from app.store.tables import Note, Project, Proposal

_FURTHEST_FIRST = (NoteState.HARDENED, NoteState.HARDENING, NoteState.NOT_YET, NoteState.RAW)


def file_note(db: Db, proposal: Proposal, text: str) -> None:
    notes.edit(db, get(db, Note, proposal.note_id or ""), project_id=proposal.project_id)


def merge(db: Db, proposal: Proposal, text: str) -> None:
    """The others go to the trash whole, so even an edited wording loses nothing for good."""
    kept, *others = group = [get(db, Note, one) for one in change_of(proposal, NoteMerge).note_ids]
    state = min((note.state for note in group), key=_FURTHEST_FIRST.index)
    notes.edit(db, kept, text=text, state=state, pinned=any(note.pinned for note in group))
    for note in others:
        revisions.revise(db, note, removed=True)


def redirected(proposal: Proposal, destinations: Mapping[str, str | None]) -> Sorting:
    """The sorting, with the writer's own say on some of its notes."""
    if proposal.kind is not ProposalKind.SORTING:
        raise Invalid("Only a sorting of the inbox has destinations to change.")
    proposed = change_of(proposal, Sorting).destinations
    if not destinations.keys() <= proposed.keys():
        raise Invalid("One of those notes is not part of this sorting.")
    return Sorting(proposed | {note: project or None for note, project in destinations.items()})


def sort(db: Db, proposal: Proposal, text: str) -> None:
    if not (filed := _filed(proposal)):
        raise Invalid("Every note is left out, so there is nothing to file. Reject it instead.")
    for note_id, project_id in filed.items():
        notes.edit(db, get(db, Note, note_id), project_id=project_id)


def sorting_objection(db: Db, proposal: Proposal) -> str | None:
    """Only the notes that it would file matter."""
    filed = _filed(proposal)
    for project in (find(db, Project, one) for one in set(filed.values())):
        if project.removed:
            return f"“{project.title}” is in the trash."
    return staleness.first_change(db, proposal, filed)


def _filed(proposal: Proposal) -> dict[str, str]:
    destinations = change_of(proposal, Sorting).destinations
    return {note_id: project_id for note_id, project_id in destinations.items() if project_id}
