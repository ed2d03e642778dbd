"""Bringing a stale proposal up to date. It keeps its card, and goes on waiting for the writer."""

from collections.abc import Callable
from functools import partial

from sqlmodel import col, select

from app.core.errors import Invalid, MentatError
from app.core.words import CONCLUSIONS, Move, ProposalKind
from app.moves.changes import NoteMerge, ToolCall
from app.proposals import dictation, staleness
from app.proposals import tool as tool_proposal
from app.proposals.payloads import change_of, dumped
from app.store import revisions
from app.store.database import Db, find
from app.store.tables import Intent, Job, Note, Project, Proposal
from app.tools import tool_registry

Way = Job | Callable[[], None]
"""The job to ask again, or what renews it at once."""


def way(db: Db, proposal: Proposal) -> Way | None:
    """None where there is nothing left to propose."""
    if proposal.project_id and find(db, Project, proposal.project_id).removed:
        return None
    job = db.get(Job, proposal.job_id) if proposal.job_id else None
    again = job if job and "want" in job.request else None
    note = find(db, Note, proposal.note_id) if proposal.note_id else None
    if note and note.removed:
        note = None
    if proposal.kind in CONCLUSIONS:
        is_reworded = note and note.text != staleness.text_of(db, proposal, note.id)
        return again if again and is_reworded else partial(_rebase, db, proposal)
    match proposal.kind:
        case ProposalKind.DICTATION:
            return partial(dictation.recut, db, proposal, note) if note else None
        case ProposalKind.FILING:
            return again if note and note.project_id is None else None
        case ProposalKind.MERGE:
            group = (find(db, Note, one) for one in change_of(proposal, NoteMerge).note_ids)
            left = [one for one in group if one.project_id == proposal.home and not one.removed]
            return again if len(left) > 1 else None
        case ProposalKind.OUTLINE | ProposalKind.SORTING | ProposalKind.SECTIONS:
            return again
        case ProposalKind.TOOL:
            return _replanning(db, proposal, again)
    return None


def attempt(db: Db, proposal: Proposal) -> Job | None:
    """The latest job that was asked to renew it, unless that job did."""
    query = select(Job).where(
        Job.kind == Move.PROPOSE, col(Job.request)["renews"].as_string() == proposal.id
    )
    job = db.exec(query.order_by(col(Job.created).desc())).first()
    return job if job and job.id != proposal.job_id else None


def _rebase(db: Db, proposal: Proposal) -> None:
    """The same wording, against things as they now are. What has gone is no longer named."""
    if proposal.note_id:
        note = find(db, Note, proposal.note_id)
        if note.removed or note.project_id not in (None, proposal.project_id):
            proposal.note_id = None
    if proposal.supersedes_id:
        old = find(db, Intent, proposal.supersedes_id)
        if old.retired or old.removed:
            proposal.supersedes_id = None
    named = filter(None, (proposal.note_id, proposal.supersedes_id, *proposal.conflicts))
    proposal.bases = {one: next(revisions.newest_first(db, one)).number for one in named}


def _replanning(db: Db, proposal: Proposal, again: Job | None) -> Way | None:
    """The same fields, if the tool still takes them."""
    old = tool_proposal.call_of(proposal)
    try:
        tool = tool_registry.usable(db, old.tool)
    except MentatError:
        return None
    try:
        return partial(
            _replace_call, proposal, tool_proposal.planned(tool, old.values, old.project)
        )
    except Invalid:
        return again


def _replace_call(proposal: Proposal, call: ToolCall) -> None:
    proposal.payload, proposal.text = dumped(call), call.summary
