"""Autosave. A save may arrive late, twice, out of order or from a second tab, and loses nothing.

A sitting is one editor tab's run of saves to one text.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, TypeAlias

from rapidfuzz.distance import Postfix, Prefix
from sqlmodel import Field, col, select

from app.core.errors import Conflict
from app.core.text import paragraphs
from app.store import merged, prose, revisions
from app.store.database import Db, add, find
from app.store.tables import Prose, Record, now

Keep: TypeAlias = Literal["saved", "rival", "both"]


@dataclass(frozen=True)
class Save:
    sitting: str
    """Made up by the tab when it opens a text."""
    sequence: int
    """Goes up with each of that tab's edits."""
    revision: int
    """The last that the tab knew of."""
    text: str


class Sitting(Record, table=True):
    """One tab's spell of writing in one piece of prose."""

    noun = "version"

    prose_id: str = Field(foreign_key="prose.id", index=True)
    sequence: int = 0
    revision: int = 0
    """The last that it made, which the tab does not know of if the reply was lost."""
    updated: datetime = Field(default_factory=now)
    rival: str | None = None
    """Its text, if saving that would have overwritten another's. The writer chooses."""


def save(db: Db, scene: Prose, sent: Save) -> Sitting:
    key = f"{scene.id}-{sent.sitting}"
    sitting = db.get(Sitting, key) or add(db, Sitting(id=key, prose_id=scene.id))
    text = prose.checked(sent.text)
    if sent.sequence <= sitting.sequence:
        if sent.sequence < sitting.sequence:
            _remember_if_cut(db, scene, text, sitting.rival or scene.text)
        return sitting
    base = max(sent.revision, sitting.revision)
    if text == scene.text or _follows(db, scene, base, text):
        _remember_if_cut(db, scene, sitting.rival or "", text)
        sitting.revision, sitting.rival = prose.edit(db, scene, text=text).revision, None
    elif text.strip():
        _remember_if_cut(db, scene, sitting.rival or "", text)
        sitting.rival = text
    else:
        raise Conflict("An empty text from an older page was refused. Nothing was overwritten.")
    sitting.sequence, sitting.updated = sent.sequence, now()
    return sitting


def _remember_if_cut(db: Db, scene: Prose, earlier: str, later: str) -> None:
    """A text that never was the scene's joins its history, unless its tab only added to it."""
    head = Prefix.similarity(earlier, later)
    if head + Postfix.similarity(earlier[head:], later[head:]) < len(earlier):
        prose.remember(db, scene, earlier)


def _follows(db: Db, scene: Prose, base: int, text: str) -> bool:
    """Whether a text was written over today's. A rename or a move since then is no obstacle."""
    if scene.removed or base > scene.revision:
        return False
    if base == scene.revision:
        return True
    return bool(base and text.strip()) and (
        revisions.numbered(db, scene.id, base).state["text"] == scene.text
    )


@dataclass(frozen=True)
class KeptAside:
    """A text that was kept aside, and the prose beside which the writer finds it."""

    sitting: Sitting
    typed_in: Prose
    home: Prose
    """`typed_in`, unless that was merged away."""
    text: str
    """What `home` would say if it were chosen."""


_WAITING = select(Sitting).where(col(Sitting.rival).is_not(None)).order_by(col(Sitting.created))


def offers(db: Db, prose_id: str | None = None) -> list[KeptAside]:
    """All that wait, or those that were typed in some prose or are offered beside it."""
    found = (_offer(db, sitting) for sitting in db.exec(_WAITING).all())
    return [one for one in found if prose_id in (None, one.typed_in.id, one.home.id)]


def contested(db: Db) -> set[str]:
    """The ids of all prose that waits for a choice."""
    return {offer.home.id for offer in offers(db)}


def _offer(db: Db, sitting: Sitting) -> KeptAside:
    scene, text = find(db, Prose, sitting.prose_id), sitting.rival or ""
    if (gone := merged.of(db, scene)) and gone.into:
        return KeptAside(
            sitting, scene, gone.into, _worked_in(gone.into.text, gone.last.state["text"], text)
        )
    return KeptAside(sitting, scene, scene, text)


def _worked_in(whole: str, was: str, typed: str) -> str:
    """`whole` with `typed` in place of its part that `was`, or else with what is new in it."""
    if whole.count(was := was.strip()) == 1:
        return whole.replace(was, typed.strip())
    known = {one.text.strip() for text in (whole, was) for one in paragraphs(text)}
    new = (one.text for one in paragraphs(typed) if one.text.strip() not in known)
    return "\n\n".join(filter(None, (whole.rstrip(), *new)))


def choose(db: Db, sitting: Sitting, keep: Keep) -> Prose:
    """Keep one text or both. The one that is not kept stays in the history."""
    if sitting.rival is None:
        raise Conflict("That choice has already been made.")
    offer = _offer(db, sitting)
    saved, both = offer.home.text, f"{offer.home.text}\n\n* * *\n\n{sitting.rival}"
    if offer.home is offer.typed_in:
        sitting.revision = prose.edit(db, offer.home, text=sitting.rival).revision
    else:
        prose.remember(db, offer.typed_in, sitting.rival)
    sitting.rival = None
    return prose.edit(
        db, offer.home, text={"saved": saved, "rival": offer.text, "both": both}[keep]
    )
