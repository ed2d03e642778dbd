"""The writer's decisions: approve, reject, undo. Each runs inside the caller's one transaction."""

from collections.abc import Mapping, Sequence

from app.core import limits
from app.core.errors import Conflict, Invalid
from app.core.text import excerpt
from app.core.words import ProposalKind, ProposalState
from app.proposals import bible, conflicting_intents, dictation, sorting
from app.proposals import staleness as staleness_checks
from app.proposals.kinds import KINDS, is_worded, wording_of
from app.proposals.payloads import dumped
from app.store import intents, revisions
from app.store.database import Db, find
from app.store.tables import Project, Proposal, now


def staleness(db: Db, proposal: Proposal) -> str | None:
    """Why the proposal can no longer be approved, if it cannot."""
    project = find(db, Project, proposal.project_id) if proposal.project_id else None
    if project and project.removed:
        return f"“{project.title}” is in the trash. Restore it, or reject this."
    return KINDS[proposal.kind].objection(db, proposal)


def approve(
    db: Db,
    proposal: Proposal,
    text: str | None = None,
    *,
    retire_conflicts: bool | None = None,
    keep_both: bool = False,
    seen: str | None = None,
    destinations: Mapping[str, str | None] | None = None,
    parts: Sequence[dictation.Terms] | None = None,
    ticks: bible.Ticks | None = None,
) -> Proposal:
    """Apply the proposal, on the writer's terms. Approving it again does nothing.

    Unless told otherwise, a new outline retires the intents that it goes against, and no other
    kind does. `destinations` redirects notes of a sorting, or with None leaves them out.
    With `keep_both`, an intent is committed beside the one that it would have replaced.
    `seen` is the receipt for the conflicts that the writer was shown. Any other refuses it.
    `ticks` says which facts of a bible entry the writer was shown, and which they left out.
    """
    if destinations:
        _redirect(proposal, destinations)
    if parts:
        dictation.amend(proposal, parts)
    wording = wording_of(db, proposal) if text is None else text
    if proposal.state is ProposalState.APPROVED and text in (None, proposal.approved_text):
        return proposal
    _require_pending(proposal)
    if wording != proposal.text and not is_worded(proposal):
        raise Invalid("This proposal has no wording to edit. Approve or reject it as it stands.")
    limits.checked(wording, "The wording", limits.PROSE)
    if retire_conflicts is None:
        retire_conflicts = proposal.kind is ProposalKind.OUTLINE
    retiring = conflicting_intents.of(db, proposal) if retire_conflicts else []
    unshown = [intent.id for intent in retiring] if seen is None else []
    if reason := staleness(db, proposal) or staleness_checks.first_change(db, proposal, unshown):
        raise Conflict(reason)
    if seen is not None and (unseen := conflicting_intents.unseen(db, proposal, seen)):
        raise Conflict(
            f"Not approved yet: choose what becomes of the intent that it conflicts with, "
            f"“{excerpt(unseen[0].text)}”"
        )
    if ticks:
        bible.narrow(db, proposal, ticks)
    if keep_both and proposal.supersedes_id:
        proposal.conflicts = [*proposal.conflicts, proposal.supersedes_id]
        proposal.supersedes_id = None
    with revisions.on_behalf_of(db, proposal.id) as made:
        KINDS[proposal.kind].apply(db, proposal, wording)
        for intent in retiring:
            intents.edit(db, intent, retired=True)
    proposal.applied, proposal.approved_text = made, wording
    return _decide(proposal, ProposalState.APPROVED)


def reject(proposal: Proposal) -> Proposal:
    if proposal.state is ProposalState.REJECTED:
        return proposal
    _require_pending(proposal)
    return _decide(proposal, ProposalState.REJECTED)


def undo(db: Db, proposal: Proposal) -> Proposal:
    """Take a decision back, by new revisions. The proposal waits in the queue again."""
    if proposal.state is ProposalState.APPROVED:
        with revisions.on_behalf_of(db, proposal.id):
            KINDS[proposal.kind].undo(db, proposal)
    if proposal.approved_text == proposal.text or not is_worded(proposal):
        proposal.approved_text = None
    proposal.applied, proposal.state, proposal.decided = [], ProposalState.PENDING, None
    return proposal


def _redirect(proposal: Proposal, destinations: Mapping[str, str | None]) -> None:
    changed = sorting.redirected(proposal, destinations)
    if dumped(changed) != proposal.payload:
        _require_pending(proposal)
        proposal.payload, proposal.text = dumped(changed), changed.summary


def _require_pending(proposal: Proposal) -> None:
    if proposal.state is not ProposalState.PENDING:
        raise Conflict(f"This proposal is already {proposal.state}. Undo that first.")


def _decide(proposal: Proposal, state: ProposalState) -> Proposal:
    proposal.state, proposal.decided = state, now()
    return proposal
