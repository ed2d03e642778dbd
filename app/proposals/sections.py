"""Approving an outline made from notes: one empty scene for each of its sections."""

from dataclasses import dataclass

from app.core.words import ProposalKind, ProposalState
from app.moves.changes import NewSection, NewSections
from app.proposals import queue, reverting, staleness
from app.proposals.payloads import change_of
from app.store import merged, prose
from app.store.database import Db, find
from app.store.outline import Outline
from app.store.tables import Intent, Note, Proposal, Prose


@dataclass(frozen=True)
class SectionsView:
    sections: list[tuple[NewSection, list[Note | Intent]]]
    left_over: list[Note | Intent]
    after: Prose | None
    follows_prose: bool
    """The manuscript is not empty."""


def view(db: Db, proposal: Proposal) -> SectionsView:
    def records(ids: tuple[str, ...]) -> list[Note | Intent]:
        return list(filter(None, (db.get(Note, one) or db.get(Intent, one) for one in ids)))

    change = change_of(proposal, NewSections)
    return SectionsView(
        [(section, records(section.note_ids)) for section in change.sections],
        records(change.left_over),
        _after(db, change),
        follows_prose=bool(Outline.of(db, proposal.home)),
    )


def apply(db: Db, proposal: Proposal, text: str) -> None:
    change, parent_id, before_id = change_of(proposal, NewSections), None, None
    if after := _after(db, change):
        outline, parent_id = Outline.of(db, proposal.home), after.parent_id
        later = outline.nodes[outline[after.id].last_index + 1 :]
        before_id = next((node.id for node in later if node.parent_id == parent_id), None)
    for section in change.sections:
        prose.append(
            db,
            proposal.home,
            section.title,
            synopsis=section.synopsis,
            parent_id=parent_id,
            before_id=before_id,
        )


def objection(db: Db, proposal: Proposal) -> str | None:
    after = _after(db, change_of(proposal, NewSections))
    if after and after.removed:
        return f"“{after.title}”, which this was to follow, is no longer in the manuscript."
    return staleness.first_change(db, proposal)


def scene_of(db: Db, note: Note) -> Prose | None:
    """The latest scene that was made for a note and is still in the manuscript."""
    for proposal in reversed(queue.of_kind(db, ProposalKind.SECTIONS, note.project_id)):
        change = change_of(proposal, NewSections)
        if proposal.state is ProposalState.APPROVED and note.id in change.touched:
            made = [one for one in reverting.made_by(db, proposal, Prose) if one.number == 1]
            for section, born in zip(change.sections, reversed(made), strict=True):
                scene = merged.home(db, find(db, Prose, born.record_id))
                if note.id in section.note_ids and not scene.removed:
                    return scene
    return None


def _after(db: Db, change: NewSections) -> Prose | None:
    return merged.home(db, find(db, Prose, change.after_id)) if change.after_id else None
