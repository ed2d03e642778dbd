"""Distill, as a job."""

from itertools import pairwise
from typing import Any

from app.core.words import CONCLUSIONS, Move, ProposalState, Stance
from app.engine.abilities import Models
from app.jobs import project_states, proposing, records
from app.jobs.propose import conclusion
from app.jobs.run import Finish, Run
from app.moves.distill import distill
from app.moves.propose.amendment import filter_by_card
from app.proposals import queue
from app.store import sessions
from app.store.database import Db, find
from app.store.tables import Job, Proposal, Session


def start(db: Db, session: Session) -> Job:
    return records.enqueue(db, Move.DISTILL, session.project_id, session.id)


def task(run: Run, models: Models) -> Finish:
    """What the writer has decided on, or asked for by itself, is not proposed a second time."""
    session_id = run.job.subject_id or ""
    with run.store.read() as db:
        taken = project_states.take(db, run.job.project_id or "")
        turns = project_states.turns(sessions.turns(db, session_id))
        decided = [one for one in _conclusions(db, session_id) if one.decided]
        cited = [quote for one in (*decided, *_asked_for(db, session_id)) for quote in one.evidence]
    # A turn that was mistaken for a request has since been sent again, as an idea.
    taken_as = {turn.text: reply.stance for turn, reply in pairwise(turns)}
    cited += [text for text, stance in taken_as.items() if stance is Stance.PROPOSED]
    talk = [turn for turn in turns if turn.stance is not Stance.PROPOSED]
    project_state = taken.project_state
    found = filter_by_card(distill(project_state, talk, models, run, cited=cited), project_state)
    submit = proposing.submit(
        found, taken.seen, run, conclusion.conflicts_of_each(found, project_state, run, models)
    )

    def finish(db: Db) -> dict[str, Any]:
        waiting = queue.as_result(_asked_for(db, session_id))["proposals"]
        return {"proposals": [*waiting, *submit(db)["proposals"]]}

    return finish


def _conclusions(db: Db, session_id: str) -> list[Proposal]:
    return [one for one in queue.of_session(db, session_id) if one.kind in CONCLUSIONS]


def _asked_for(db: Db, session_id: str) -> list[Proposal]:
    """Those that a request made, and that still wait."""
    return [
        one
        for one in _conclusions(db, session_id)
        if one.state is ProposalState.PENDING
        and find(db, Job, one.job_id or "").kind != Move.DISTILL
    ]
