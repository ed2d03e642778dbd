"""The writer's work on a sparring draft. None of it is canon until the draft is approved."""

from sqlmodel import Field, col, select

from app.core import limits
from app.core.diff import diff
from app.core.errors import Invalid
from app.core.text import count_words
from app.core.words import ProposalKind, ProposalState
from app.store import prose
from app.store.autosave import Save
from app.store.database import Db, add, find
from app.store.tables import Proposal, Record

_CUT = "Cut from your rewrite."
_LEAST_WORDS_CUT = 3


class Rewrite(Record, table=True):
    """A draft as the writer has reworked it. It has the draft's id."""

    noun = "rewrite"

    revision: int = 0
    sitting: str = ""
    sequence: int = 0
    text: str


class Remark(Record, table=True):
    noun = "remark"

    proposal_id: str = Field(foreign_key="proposal.id", index=True)
    quote: str
    text: str


def draft(db: Db, proposal_id: str) -> Proposal:
    proposal = find(db, Proposal, proposal_id)
    if proposal.kind is not ProposalKind.SPARRING:
        raise Invalid("That proposal is not a sparring draft.")
    return proposal


def unadopted(db: Db, project_id: str) -> list[Proposal]:
    """The drafts whose words are still the model's, discarded ones too. Newest first."""
    query = select(Proposal).where(
        Proposal.project_id == project_id,
        Proposal.kind == ProposalKind.SPARRING,
        Proposal.state != ProposalState.APPROVED,
    )
    return list(db.exec(query.order_by(col(Proposal.created).desc())))


def made_by(db: Db, job_id: str) -> Proposal | None:
    query = select(Proposal).where(
        Proposal.job_id == job_id, Proposal.kind == ProposalKind.SPARRING
    )
    return db.exec(query).first()


def rewrite_of(db: Db, proposal: Proposal) -> Rewrite:
    return db.get(Rewrite, proposal.id) or Rewrite(id=proposal.id, text=proposal.wording)


def with_own_words(db: Db, project_id: str) -> list[Proposal]:
    """The drafts that wait, or hold the writer's words that the book lacks. Newest first."""
    query = (
        select(Proposal, Rewrite.text)
        .outerjoin(Rewrite, col(Rewrite.id) == Proposal.id)
        .where(Proposal.project_id == project_id, Proposal.kind == ProposalKind.SPARRING)
    )
    remarked = set(db.exec(select(Remark.proposal_id)))
    return [
        one
        for one, rewrite in db.exec(query.order_by(col(Proposal.created).desc()))
        if one.state is ProposalState.PENDING
        or one.id in remarked
        or rewrite not in (None, one.wording if one.state is ProposalState.APPROVED else one.text)
    ]


def save(db: Db, proposal: Proposal, sent: Save) -> Rewrite:
    """The later of two tabs wins. What it replaces, or the writer cuts, is kept as a remark."""
    rewrite = rewrite_of(db, proposal)
    is_own, text = sent.sitting == rewrite.sitting, prose.checked(sent.text)
    if is_own and sent.sequence <= rewrite.sequence:
        return rewrite
    if is_own or sent.revision == rewrite.revision:
        _keep_cuts(db, proposal, rewrite.text, text)
    elif rewrite.text.strip() and rewrite.text != text:
        add(db, Remark(proposal_id=proposal.id, quote=rewrite.text, text="From another tab."))
    rewrite.sitting, rewrite.text, rewrite.sequence = sent.sitting, text, sent.sequence
    rewrite.revision += 1
    return add(db, rewrite)


def reword(db: Db, proposal: Proposal, text: str) -> None:
    """Make the rewrite what the writer approved, wherever they typed that."""
    rewrite = rewrite_of(db, proposal)
    if text != rewrite.text:
        save(db, proposal, Save("", rewrite.sequence + 1, rewrite.revision, text))


def _keep_cuts(db: Db, proposal: Proposal, before: str, after: str) -> None:
    for cut in (text.strip() for change, text in diff(before, after) if change == "removed"):
        if count_words(cut) >= _LEAST_WORDS_CUT and cut not in proposal.text:
            add(db, Remark(proposal_id=proposal.id, quote=cut, text=_CUT))


def remark(db: Db, proposal: Proposal, quote: str, text: str) -> Remark:
    quote = limits.checked(quote, "A quotation", limits.NOTE, may_be_empty=True)
    text = limits.checked(text, "A remark", limits.NOTE)
    return add(db, Remark(proposal_id=proposal.id, quote=quote, text=text))


def remarks(db: Db, proposal: Proposal) -> list[Remark]:
    query = select(Remark).where(Remark.proposal_id == proposal.id)
    return list(db.exec(query.order_by(col(Remark.created))))
