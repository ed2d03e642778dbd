"""What a search found: cited to the model as the web's words, or kept as a note that says so."""

from collections.abc import Sequence
from typing import TypeGuard

from sqlmodel import col, select

from app.core.errors import NotFound
from app.core.text import excerpt
from app.core.words import EntryKind, JobState, Role
from app.proposals import tool
from app.store import mentions, notes
from app.store.database import Db
from app.store.tables import Job, Note, Proposal, Turn
from app.tools.outcome import Outcome

_MOST_CITED = 4
_MOST_CHARACTERS = 1600
"""The writer waits while a model reads these."""


def keep(db: Db, proposal: Proposal, number: int) -> Note:
    """Results are numbered from 1. Keeping one twice makes one note."""
    view = tool.view(db, proposal)
    if not view.outcome or not 1 <= number <= len(view.outcome.results):
        raise NotFound("There is no such result.")
    text = view.outcome.results[number - 1].cited
    return view.kept.get(number) or notes.throw(
        db, text, proposal.project_id, kind=EntryKind.CLIPPING, proposal_id=proposal.id
    )


def is_clipping(record: object) -> TypeGuard[Note]:
    return isinstance(record, Note) and record.kind is EntryKind.CLIPPING


def cited(db: Db, turns: Sequence[Turn], window: int) -> dict[str, tuple[str, ...]]:
    """For each turn of the writer's, the clippings that it pulls in and the search just before."""
    found = _found_in(db, turns[0].session_id) if turns else []
    by_turn = {}
    for turn in (turn for turn in turns if turn.role is Role.WRITER):
        since = [outcome for outcome in found if outcome.ended <= turn.created]
        found = found[len(since) :]
        pulled = (mentions.recall(db, record_id) for record_id in turn.pulled.values())
        texts = [record.text for record in pulled if is_clipping(record)]
        texts += [one.cited for outcome in since[-1:] for one in outcome.results[:_MOST_CITED]]
        # Half a character for each token of the window is about an eighth of it.
        most = min(window // 2, _MOST_CHARACTERS) // max(len(texts), 1)
        by_turn[turn.id] = tuple(excerpt(text, most) for text in dict.fromkeys(texts))
    return by_turn


def _found_in(db: Db, session_id: str) -> list[Outcome]:
    """Oldest first."""
    own = select(Proposal.id).where(Proposal.session_id == session_id)
    query = select(Job.result).where(
        Job.kind == tool.JOB, col(Job.subject_id).in_(own), Job.state == JobState.DONE
    )
    outcomes = map(Outcome.model_validate, db.exec(query.order_by(col(Job.created))))
    return [outcome for outcome in outcomes if outcome.results]
