"""What a project's pages call the pieces of its manuscript."""

from sqlmodel import col, select

from app.core.words import ProposalKind, ProposalState, ProseKind
from app.store.database import Db
from app.store.tables import Project, Proposal, Prose


def terms(db: Db, project: Project | None) -> dict[str, str]:
    """The word for each kind of prose. An essay or a plan has sections where a story has scenes."""
    words = {kind.value: kind.value for kind in ProseKind}
    if project and _has_sections(db, project.id):
        words[ProseKind.SCENE] = "section"
    return words


def _has_sections(db: Db, project_id: str) -> bool:
    """A project has no type, so this goes by shape: an outline from notes, and no chapters."""
    outlines = select(Proposal.id).where(
        Proposal.project_id == project_id,
        Proposal.kind == ProposalKind.SECTIONS,
        Proposal.state == ProposalState.APPROVED,
        col(Proposal.note_id).is_(None),
    )
    holders = select(Prose.id).where(
        Prose.project_id == project_id, Prose.kind != ProseKind.SCENE, ~col(Prose.removed)
    )
    return db.exec(select(outlines.exists() & ~holders.exists())).one()
