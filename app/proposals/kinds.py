"""How each kind of proposal is applied, undone and found stale."""

from collections.abc import Callable
from dataclasses import dataclass

from app.core.words import ProposalKind, ProposalState
from app.proposals import (
    amendment,
    bible,
    conclusion,
    dictation,
    filing,
    merge,
    reverting,
    scope,
    sections,
    sorting,
    sparring,
    staleness,
    task,
    tool,
)
from app.proposals.outline import applying, undoing
from app.store.database import Db
from app.store.tables import Proposal


@dataclass(frozen=True)
class Kind:
    apply: Callable[[Db, Proposal, str], None]
    undo: Callable[[Db, Proposal], None] = reverting.revert_all
    objection: Callable[[Db, Proposal], str | None] = staleness.first_change
    """Why it can no longer be approved, if it cannot."""
    worded: bool = True
    """False if its text only describes the change, so that there is no wording to edit."""


KINDS = {
    ProposalKind.INTENT: Kind(conclusion.commit_intent, conclusion.withdraw_intent),
    ProposalKind.DECISION: Kind(conclusion.keep_as_note),
    ProposalKind.QUESTION: Kind(conclusion.keep_as_note),
    ProposalKind.FILING: Kind(filing.apply, worded=False),
    ProposalKind.SPARRING: Kind(sparring.adopt, sparring.disown),
    ProposalKind.OUTLINE: Kind(applying.apply, undoing.undo, applying.objection, worded=False),
    ProposalKind.MERGE: Kind(merge.apply),
    ProposalKind.SORTING: Kind(sorting.apply, objection=sorting.objection, worded=False),
    ProposalKind.AMENDMENT: Kind(amendment.apply, amendment.undo, amendment.objection),
    ProposalKind.TOOL: Kind(tool.apply, tool.undo, tool.objection, worded=False),
    ProposalKind.DICTATION: Kind(dictation.apply, worded=False),
    ProposalKind.BIBLE: Kind(bible.apply, bible.undo, bible.objection),
    ProposalKind.SCOPE: Kind(scope.apply, objection=scope.objection, worded=False),
    ProposalKind.TASK: Kind(task.apply),
    ProposalKind.SECTIONS: Kind(sections.apply, objection=sections.objection, worded=False),
}


def is_worded(proposal: Proposal) -> bool:
    """A line that is to be removed has no other wording either."""
    return KINDS[proposal.kind].worded and not proposal.payload.get("removes")


def wording_of(db: Db, proposal: Proposal) -> str:
    """What the writer is shown, and what approving it as it stands applies."""
    if proposal.kind is ProposalKind.SPARRING and proposal.state is not ProposalState.APPROVED:
        return sparring.wording(db, proposal)
    return proposal.wording if is_worded(proposal) else proposal.text
