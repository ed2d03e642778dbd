"""Prose that a merge, or the undoing of a split, emptied and removed: where its words now are."""

from contextlib import closing
from dataclasses import dataclass

from sqlmodel import col, func, select

from app.store import prose, revisions
from app.store.database import Db, find
from app.store.tables import Prose, Revision

_SAMPLE = 60
"""So many characters are enough to find a paragraph again."""


@dataclass(frozen=True)
class Merged:
    prose: Prose
    last: Revision
    """The revision that was emptied."""
    into: Prose | None
    """What holds its words, which may be in the trash. None if nothing does."""


def of(db: Db, record: Prose) -> Merged | None:
    """None unless a proposal emptied and removed it."""
    if not record.removed or record.words:
        return None
    removal = db.get_one(Revision, prose.removed_at(db, record))
    if removal.proposal_id is None:
        return None
    own = select(func.max(Revision.number)).where(
        Revision.record_id == record.id,
        Revision.number < removal.number,
        col(Revision.state)["words"].as_integer() > 0,
    )
    last = revisions.numbered(db, record.id, db.exec(own).one() or removal.number)
    return Merged(record, last, _holder(db, record, removal, last.state["text"]))


def every(db: Db, project_id: str | None = None) -> list[Merged]:
    query = select(Prose).where(col(Prose.removed), Prose.words == 0)
    if project_id:
        query = query.where(Prose.project_id == project_id)
    found = (of(db, one) for one in db.exec(query.order_by(col(Prose.created))).all())
    return list(filter(None, found))


def into(db: Db, holder: Prose) -> list[Merged]:
    return [one for one in every(db, holder.project_id) if one.into is holder]


def home(db: Db, record: Prose) -> Prose:
    """The prose that holds its words: itself, unless it was merged away."""
    merged = of(db, record)
    return merged.into if merged and merged.into else record


def _holder(db: Db, record: Prose, removal: Revision, text: str) -> Prose | None:
    """What took its words, unless they have since moved on, as by a split."""
    if not (sample := max(map(str.strip, text.splitlines()), key=len, default="")[:_SAMPLE]):
        return None
    taker = _taker(db, removal, sample)
    if taker and sample in taker.text:
        return taker
    holding = select(Prose).where(
        Prose.project_id == record.project_id,
        ~col(Prose.removed),
        func.instr(Prose.text, sample) > 0,
    )
    return db.exec(holding.limit(1)).first() or (taker and home(db, taker))


def _taker(db: Db, removal: Revision, sample: str) -> Prose | None:
    """One transaction gave the words to other prose, and then removed this."""
    earlier = select(Revision).where(Revision.clock < removal.clock)
    newest_first = earlier.order_by(col(Revision.clock).desc()).execution_options(yield_per=16)
    with closing(db.exec(newest_first)) as found:
        for revision in found:
            if revision.proposal_id != removal.proposal_id:
                break
            is_other = revision.table == removal.table and revision.record_id != removal.record_id
            if is_other and sample in revision.state["text"]:
                taker = find(db, Prose, revision.record_id)
                if not taker.removed or prose.removed_at(db, taker) > removal.clock:
                    return taker
    return None
