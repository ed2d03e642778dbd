"""Whether what a proposal was made against still stands."""

from collections.abc import Iterable

from app.core.text import excerpt
from app.core.words import CONCLUSIONS
from app.store import revisions
from app.store.database import Db
from app.store.tables import Canon, Proposal, Prose

_SUBSTANCE = ("text", "project_id", "removed", "retired")
"""A proposal goes stale when one of these changes under it. Pinning a note is no such change."""


def changed(db: Db, proposal: Proposal, record_id: str) -> Canon | None:
    """The record, if it is not what it was. One that was changed and changed back still is."""
    base = revisions.numbered(db, record_id, proposal.bases[record_id])
    record = revisions.record_of(db, base)
    current, was = revisions.state_of(record), base.state
    if proposal.kind in CONCLUSIONS:  # It moves with its note.
        was = was | {"project_id": proposal.project_id}
    return record if any(current.get(f) != was.get(f) for f in _SUBSTANCE) else None


def text_of(db: Db, proposal: Proposal, record_id: str) -> str:
    """As it was when the proposal was made."""
    return str(revisions.numbered(db, record_id, proposal.bases[record_id]).state["text"])


def first_change(db: Db, proposal: Proposal, among: Iterable[str] | None = None) -> str | None:
    """Names the first base that has changed. Intents in conflict are only shown, unless listed."""
    if among is None:
        among = (one for one in proposal.bases if one not in proposal.conflicts)
    for record in filter(None, (changed(db, proposal, one) for one in among)):
        wording = excerpt(revisions.state_of(record)["text"], 40)
        name = (
            f"“{record.title}”" if isinstance(record, Prose) else f"The {record.noun} “{wording}”"
        )
        return f"{name} has changed since this was proposed."
    return None
