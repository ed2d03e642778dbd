"""The revisions of a piece of prose that are worth listing, out of thousands of autosaves."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa
from sqlmodel import col

from app.core.text import count_words
from app.store import merged, packing, prose, revisions
from app.store.database import Db, get
from app.store.tables import Prose, Revision

_SPELL_SECONDS = 10 * 60
_LEAST_WORDS_LOST = 3


@dataclass(frozen=True)
class Version:
    number: int
    created: datetime
    words: int
    lost: str
    """What the next revision cut or rewrote, if that was more than a slip."""


def listed(db: Db, prose_id: str, newest: int) -> Iterator[Version]:
    """Backwards from a revision: the last of each ten minutes, and the last before each cut."""
    words = revisions.numbered(db, prose_id, newest).state["words"]
    query = (
        sa.select(col(Revision.number), col(Revision.created), col(Revision.state))
        .where(col(Revision.record_id) == prose_id, col(Revision.number) <= newest)
        .order_by(col(Revision.number).desc())
    )
    later_spell = None
    for number, created, state in db.connection().execute(query):
        words, lost = state.get("words", words), packing.lost(state)
        spell = created.timestamp() // _SPELL_SECONDS
        cut = lost if lost and count_words(lost) >= _LEAST_WORDS_LOST else ""
        if cut or lost is None or spell != later_spell:
            yield Version(number, created, words, cut)
        later_spell = spell


def restore(db: Db, scene: Prose, number: int) -> Prose:
    """Bring back an earlier text, as a new revision."""
    text = revisions.numbered(db, scene.id, number).state["text"]
    return prose.edit(db, brought_back(db, scene), text=text)


def brought_back(db: Db, scene: Prose) -> Prose:
    """Prose that was merged away returns to its place. Other prose must be out of the trash."""
    return prose.restore(db, scene) if merged.of(db, scene) else get(db, Prose, scene.id)
