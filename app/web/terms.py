"""What a project's pages call the pieces of its manuscript."""

import sqlalchemy as sa
from sqlmodel import col, select

from app.core.words import ProposalKind, ProposalState, ProseKind
from app.store.database import Db
from app.store.tables import Project, Proposal, Prose

_SECTION = "section"
"""The word, and the tag with which the writer asks for it."""


def terms(db: Db, project: Project | None) -> dict[str, str]:
    """The word for each kind of prose. An essay or a plan has sections where a story has scenes.

    A project has no type. It is an essay if some of its prose has the tag, or if it began as an
    outline from notes and has no chapters or parts.
    """
    words = {kind.value: kind.value for kind in ProseKind}
    if project is None:
        return words
    outlines = select(Proposal.id).where(
        Proposal.project_id == project.id,
        Proposal.kind == ProposalKind.SECTIONS,
        Proposal.state == ProposalState.APPROVED,
        col(Proposal.note_id).is_(None),
    )
    own = select(Prose.id).where(Prose.project_id == project.id, ~col(Prose.removed))
    tagged = own.where(sa.cast(Prose.tags, sa.Text).contains(f'"{_SECTION}"'))
    holders = own.where(Prose.kind != ProseKind.SCENE)
    asked = select(tagged.exists(), outlines.exists(), holders.exists())
    is_tagged, is_from_notes, has_holders = db.exec(asked).one()
    if is_tagged or (is_from_notes and not has_holders):
        words[ProseKind.SCENE] = _SECTION
    if is_tagged and has_holders:  # An import makes a chapter of each heading.
        words[ProseKind.CHAPTER] = _SECTION
    return words
