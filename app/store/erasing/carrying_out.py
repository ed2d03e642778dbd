"""The part of deleting for good that is one transaction."""

from datetime import datetime
from typing import Any

import sqlalchemy as sa
from sqlmodel import SQLModel, col, select

from app.core.text import excerpt
from app.core.words import Role
from app.store import index, prompt_log, revisions, sessions
from app.store.database import Db, add
from app.store.dictations import Dictation
from app.store.erasing import links
from app.store.erasing.cited import CitedSentences
from app.store.erasing.planning import ErasurePlan
from app.store.erasing.recorded import siblings
from app.store.erasing.traces import DELETED
from app.store.origins import Origin
from app.store.replacing import Replacement
from app.store.sparring import Remark
from app.store.tables import (
    CheckReport,
    Comment,
    Finding,
    IntentReport,
    Job,
    Proposal,
    Record,
    Revision,
    Session,
    Turn,
    json_field,
)

_SCRATCH: dict[type[SQLModel], tuple[str, ...]] = {
    Session: ("title",),
    Turn: ("text",),
    Job: ("request", "said", "result", "error"),
    Proposal: ("evidence",),
    Finding: ("quote", "against_quote", "question"),
    IntentReport: ("quote",),
    Comment: ("quote",),
    Replacement: ("find", "replace", "scenes"),
    Remark: ("quote",),
}
"""Where words are quoted. What canon itself says is not here: that is the writer's to change."""


class Erasure(Record, table=True):
    """That something was deleted, and nothing of what it said."""

    noun = "deletion"

    since: datetime
    """Backups older than this never held it."""
    recordings: list[str] = json_field(list)
    """Those that went, and those that stay without some of their sentences."""
    had_words: bool
    """False for a recording alone, which no model that keeps a cache has read."""
    swept: datetime | None = None
    """When its traces had left the disk too. Until then, each start takes that up again."""


def erase(db: Db, plan: ErasurePlan) -> Erasure:
    recordings = [*(one.id for one in plan.of(db, Dictation)), *plan.silenced]
    erasure = Erasure(since=_earliest(db, plan), recordings=recordings, had_words=plan.has_words)
    _narrow_scopes(db, plan)
    CitedSentences(db, plan.ids, plan.traces).strike()
    _strike_from_dictations(db, plan)
    _strike_replies(db, plan)
    _strike_from_scratch(db, plan)
    db.flush()
    links.delete(db, plan.ids)
    db.expunge_all()
    if erasure.had_words:
        prompt_log.forget(db)
        index.compact(db)
    return add(db, erasure)


def _earliest(db: Db, plan: ErasurePlan) -> datetime:
    """A session or a recording can be older than the note that came of it.

    Canon goes by its revisions, since a dictated note is dated when it was spoken.
    """
    sources = (*plan.of(db, Session), *plan.of(db, Dictation))
    first = select(sa.func.min(Revision.created)).where(links.among(Revision.record_id, plan.ids))
    return min(filter(None, (db.exec(first).one(), *(one.created for one in sources))))


def _narrow_scopes(db: Db, plan: ErasurePlan) -> None:
    for one in plan.narrowings:
        from_id, until_id = (end and end.id for end in (one.first, one.last))
        retired = one.intent.retired or one.is_empty
        revisions.revise(db, one.intent, from_id=from_id, until_id=until_id, retired=retired)


def _strike_from_dictations(db: Db, plan: ErasurePlan) -> None:
    """The first note of a dictation that was split once held all of it."""
    for dictation_id, numbers in plan.silenced.items():
        dictation = db.get_one(Dictation, dictation_id)
        dictation.sentences = [
            one | {"text": DELETED} if at in numbers else one
            for at, one in enumerate(dictation.sentences)
        ]
    of_siblings = col(Revision.record_id).in_(siblings(plan.silenced))
    for revision in db.exec(select(Revision).where(of_siblings)):
        revision.state = plan.traces.struck_from(revision.state)


def _strike_replies(db: Db, plan: ErasurePlan) -> None:
    """What mentat said about the words gives them away, even where it does not quote them.

    That is its reply to a turn that held them, or all of its part in a session opened on them.
    """
    for session in db.exec(select(Session).where(~links.among(Session.id, plan.ids))).all():
        is_opened_on_them = holds_them = False
        for number, turn in enumerate(sessions.turns(db, session.id)):
            if turn.role is Role.WRITER:
                left = plan.traces.struck_from(turn.text)
                holds_them = left != turn.text or not plan.ids.isdisjoint(turn.pulled.values())
                if holds_them and number == 0:
                    is_opened_on_them = not any(map(str.isalnum, left.replace(DELETED, "")))
                    session.title = DELETED if turn.pulled else excerpt(left)
            elif holds_them or is_opened_on_them:
                _strike_reply(db, turn)


def _strike_reply(db: Db, turn: Turn) -> None:
    for job in db.exec(select(Job).where(Job.subject_id == turn.session_id)).all():
        if job.said and turn.text.strip() == job.said.strip():
            job.said, job.result = DELETED, job.result and job.result | {"text": DELETED}
    turn.text = DELETED


def _strike_from_scratch(db: Db, plan: ErasurePlan) -> None:
    for turn in db.exec(select(Turn).where(sa.cast(Turn.pulled, sa.String) != "{}")):
        for label in [label for label, named in turn.pulled.items() if named in plan.ids]:
            turn.text = turn.text.replace(f"@[{label}]", DELETED)
            turn.pulled = {key: named for key, named in turn.pulled.items() if key != label}
    for report in db.exec(select(CheckReport)):
        report.intents = {key: text for key, text in report.intents.items() if key not in plan.ids}
    # A file's text may yet be taken into the manuscript, so it is left with no mark.
    for origin in db.exec(select(Origin).where(sa.cast(Origin.offered, sa.String) != "{}")):
        origin.offered = plan.traces.struck_from(origin.offered, mark="")
    for table, fields in _SCRATCH.items():
        for row in db.exec(select(table)).all():
            for field in fields if getattr(row, "id", None) not in plan.ids else ():
                value = plan.traces.struck_from(_without(getattr(row, field), plan.ids))
                if value != getattr(row, field):
                    setattr(row, field, value)


def _without(value: Any, ids: set[str]) -> Any:
    """JSON, less each listed item that names one of these records, as a finding does its scene."""
    if isinstance(value, dict):
        return {key: _without(item, ids) for key, item in value.items()}
    if isinstance(value, list):
        return [_without(item, ids) for item in value if not _names(item, ids)]
    return value


def _names(item: Any, ids: set[str]) -> bool:
    if isinstance(item, dict):
        return any(_names(field, ids) for field in item.values())
    return isinstance(item, str) and item in ids
