"""Reviewing proposals."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel

from app.core import limits
from app.core.words import ProposalState
from app.proposals import dictation, queue, review
from app.proposals.bible import Ticks, mark
from app.proposals.kinds import wording_of
from app.store.database import Db, get
from app.store.tables import Project, Proposal
from app.web import deciding
from app.web.bodies import Few
from app.web.depends import ReadOnlyDb, TheServices, Write

router = APIRouter()


class Approval(BaseModel):
    text: str | None = None
    retire_conflicts: bool | None = None
    keep_both: bool = False
    """For an intent that would replace another: leave that one in force."""
    destinations: Few[dict[str, str | None]] = {}
    """For a sorting: another project for a note, or null to leave it in the inbox."""
    parts: Few[list[dictation.Terms]] | None = None
    """For a dictation: the title and project of each part."""
    shown: Few[list[str]] | None = None
    """For a bible entry: approve only these aliases and facts. Any others go on waiting."""
    left_out: Few[list[str]] = []
    """For a bible entry: the aliases and facts to turn down."""

    def terms(self) -> dict[str, Any]:
        terms = {name: value for name, value in self if name not in ("shown", "left_out")}
        if self.shown is not None or self.left_out:
            shown = None if self.shown is None else _marks(self.shown)
            terms["ticks"] = Ticks(shown, _marks(self.left_out))
        return terms


def _marks(wordings: list[str]) -> set[str]:
    return {mark(limits.checked(one, "An alias or a fact", limits.INTENT)) for one in wordings}


def _shown(db: Db, proposal: Proposal) -> Proposal:
    """While it waits, its `text` is what approving it would apply."""
    if proposal.state is not ProposalState.PENDING:
        return proposal
    return Proposal.model_validate(proposal.model_dump() | {"text": wording_of(db, proposal)})


@router.get("/projects/{id}/proposals")
def list_pending(id: str, db: ReadOnlyDb) -> list[Proposal]:
    return [_shown(db, one) for one in queue.pending(db, get(db, Project, id).id)]


@router.get("/proposals")
def list_all_pending(db: ReadOnlyDb) -> list[Proposal]:
    """Those of every project, and those about the inbox."""
    return [_shown(db, one) for one in queue.pending(db)]


@router.get("/proposals/{id}")
def read_proposal(id: str, db: ReadOnlyDb) -> Proposal:
    return _shown(db, get(db, Proposal, id))


@router.post("/proposals/{id}/approve")
def approve(id: str, write: Write, services: TheServices, body: Approval | None = None) -> Proposal:
    return deciding.approve(services, write, id, **(body or Approval()).terms())


@router.post("/proposals/{id}/renew")
def renew(id: str, write: Write, services: TheServices) -> Proposal:
    return write(lambda db: _shown(db, deciding.renew(db, services, id)))


@router.post("/proposals/{id}/reject")
def reject(id: str, write: Write) -> Proposal:
    return write(lambda db: review.reject(get(db, Proposal, id)))


@router.post("/proposals/{id}/undo")
def undo(id: str, write: Write) -> Proposal:
    return write(lambda db: _shown(db, review.undo(db, get(db, Proposal, id))))
