"""What the writer has lately made of mentat's words, for a voice card to learn from."""

from sqlalchemy.orm import aliased
from sqlmodel import col, select

from app.core.words import CONCLUSIONS, ProposalKind, ProposalState, Role
from app.moves.changes import Amendment
from app.moves.propose.amendment import DecidedConclusion, Feedback, Lesson, MarkedReply, lessons
from app.proposals import queue
from app.proposals.payloads import change_of
from app.store import cards
from app.store.database import Db
from app.store.tables import Proposal, Session, Turn, VoiceCard

_LATELY = 200


def gathered(db: Db, card: VoiceCard) -> Feedback:
    users = cards.users(db, card)
    decided = (one for one in amendments(db, card) if one.state is not ProposalState.PENDING)
    return Feedback(_replies(db, users), _conclusions(db, users), tuple(map(_lesson, decided)))


def amendments(db: Db, card: VoiceCard) -> list[Proposal]:
    every = queue.of_kind(db, ProposalKind.AMENDMENT)
    return [one for one in every if change_of(one, Amendment).card_id == card.id]


def has_something_to_learn(db: Db, card: VoiceCard) -> bool:
    """Whether asking would bring an amendment that is not already waiting. Needs no model."""
    proposed = {one.text for one in amendments(db, card)}
    return any(lesson.line not in proposed for lesson in lessons(card.text, gathered(db, card)))


def _replies(db: Db, project_ids: list[str]) -> tuple[MarkedReply, ...]:
    asked = aliased(Turn)
    query = (
        select(Turn.text, asked.text, Turn.unhelpful)
        .select_from(Turn)
        .join(Session)
        .join(
            asked,
            (col(asked.session_id) == Turn.session_id) & (col(asked.position) == Turn.position - 1),
        )
        .where(col(Session.project_id).in_(project_ids), Turn.role == Role.READER)
    )
    rows = db.exec(query.order_by(col(Turn.created).desc()).limit(_LATELY))
    return tuple(MarkedReply(*row) for row in rows)


def _conclusions(db: Db, project_ids: list[str]) -> tuple[DecidedConclusion, ...]:
    query = select(Proposal).where(
        col(Proposal.project_id).in_(project_ids),
        col(Proposal.kind).in_(CONCLUSIONS),
        col(Proposal.decided).is_not(None),
    )
    return tuple(
        DecidedConclusion(
            one.kind, one.text, one.approved_text if one.state is ProposalState.APPROVED else None
        )
        for one in db.exec(query.order_by(col(Proposal.decided).desc()).limit(_LATELY))
    )


def _lesson(proposal: Proposal) -> Lesson:
    change = change_of(proposal, Amendment)
    return Lesson(
        change.section, proposal.text, change.reason, tuple(proposal.evidence), change.removes
    )
