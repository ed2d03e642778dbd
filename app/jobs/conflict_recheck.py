"""The job that checks a proposal against intents added or changed since it was made."""

import time
from typing import Any

from sqlmodel import col, select

from app.core.watch import Silent
from app.core.words import ProposalKind, ProposalState
from app.engine.abilities import Models
from app.jobs import project_states, records
from app.jobs.model_manager import ModelManager
from app.jobs.run import Finish, Run
from app.moves.conflict import conflicts
from app.proposals import conflicting_intents, queue
from app.store.database import Db, Store, get
from app.store.tables import Intent, Job, Proposal, Revision, Session

_WEIGHED = (ProposalKind.INTENT, ProposalKind.DECISION)
_LONGEST_WAIT_SECONDS = 20
_TICK_SECONDS = 0.02


def before_approval(
    store: Store, model_manager: ModelManager, proposal_id: str, text: str | None = None
) -> None:
    """Bring its conflicts up to date, for the wording that is about to be approved.

    A slow or absent model never bars an approval. The job then ends afterwards, and the approved
    proposal shows what it found.
    """
    with store.write() as db:
        proposal = get(db, Proposal, proposal_id)
        wording = proposal.wording if text is None else text
        waits = proposal.state is ProposalState.PENDING
        if not (waits and model_manager.decided and _unweighed(db, proposal, wording)):
            return
        job = records.enqueue(
            db, conflicting_intents.JOB, proposal.project_id, proposal.id, text=wording
        )
    deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
    while model_manager.ready and time.monotonic() < deadline:
        with store.read() as db:
            if not ((now := db.get(Job, job.id)) and now.live):
                return
        time.sleep(_TICK_SECONDS)


def after_change(db: Db, model_manager: ModelManager, project_id: str | None) -> None:
    """Start on the project's other proposals, so that their cards are right when next read."""
    waiting = queue.pending(db, project_id, _WEIGHED) if project_id and model_manager.ready else []
    if records.has_spare_room(db) and any(_unweighed(db, one, one.wording) for one in waiting):
        records.enqueue(db, conflicting_intents.JOB, project_id, None)


def task(run: Run, models: Models) -> Finish:
    with run.store.read() as db:
        if run.job.subject_id:
            asked = [(get(db, Proposal, run.job.subject_id), run.job.request["text"])]
        else:
            asked = [(one, one.wording) for one in queue.pending(db, run.job.project_id, _WEIGHED)]
        due = [(one, wording, _unweighed(db, one, wording)) for one, wording in asked]
    found = []
    for proposal, wording, intents in due:
        entries = [project_states.entry(intent) for intent in intents]
        clashing = {entry.id for entry in conflicts(wording, entries, models, Silent(run))}
        found.append((proposal, [intent for intent in intents if intent.id in clashing]))

    def finish(db: Db) -> dict[str, Any]:
        for before, intents in found:
            if (now := db.get(Proposal, before.id)) and now.project_id == before.project_id:
                conflicting_intents.add(db, now, intents)
        return {}

    return finish


def _unweighed(db: Db, proposal: Proposal, wording: str) -> list[Intent]:
    """The intents in force that its job did not see beside this wording."""
    if proposal.kind not in _WEIGHED:
        return []
    query = select(Intent).where(
        Intent.project_id == proposal.project_id, ~col(Intent.retired), ~col(Intent.removed)
    )
    job = db.get(Job, proposal.job_id) if proposal.job_id else None
    # If its session's note has changed, it may have moved here from another project.
    if job and wording == proposal.text and not _note_has_changed(db, job):
        changed = select(Revision.clock).where(Revision.created > job.created)
        query = query.where(changed.where(Revision.clock == Intent.clock).exists())
    known = {*proposal.conflicts, proposal.supersedes_id}
    return [one for one in db.exec(query) if one.id not in known and one.proposal_id != proposal.id]


def _note_has_changed(db: Db, job: Job) -> bool:
    own = select(Revision.clock).join(Session, col(Session.note_id) == Revision.record_id)
    since = own.where(Session.id == job.subject_id, Revision.created > job.created)
    return db.exec(since).first() is not None
