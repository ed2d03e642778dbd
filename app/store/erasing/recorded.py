"""Which recordings go with some deleted words, and which only lose sentences."""

from collections.abc import Collection, Iterator, Sequence

from sqlmodel import select
from sqlmodel.sql.expression import SelectOfScalar

from app.core.spoken import written
from app.store import dictations
from app.store.database import Db
from app.store.dictations import Dictation, Spoken
from app.store.erasing import links
from app.store.erasing.traces import Traces


def siblings(dictation_ids: Collection[str]) -> SelectOfScalar[str]:
    """The notes made of these dictations."""
    return select(Spoken.note_id).where(links.among(Spoken.dictation_id, dictation_ids))


def shared(db: Db, ids: set[str]) -> Sequence[Dictation]:
    """Those of which some notes go and others stay."""
    goes = links.among(Spoken.note_id, ids)
    losing, keeping = (
        set(db.exec(select(Spoken.dictation_id).where(is_))) for is_ in (goes, ~goes)
    )
    return links.records(db, Dictation, losing & keeping)


def silenced(db: Db, dictation: Dictation, ids: set[str], traces: Traces) -> set[int]:
    """A sentence belongs to the notes that start last before it, and stays if any note has it."""
    starts = db.exec(select(Spoken).where(Spoken.dictation_id == dictation.id)).all()
    kept = [note.text for note in dictations.notes_of(db, dictation.id) if note.id not in ids]
    found = set()
    for at, sentence in enumerate(dictation.said):
        first = max((one.first for one in starts if one.first <= at), default=None)
        goes = [one.note_id in ids for one in starts if one.first == first]
        is_theirs = all(goes) or (any(goes) and traces.are_in(sentence.text))
        if is_theirs and not any(sentence.text in text for text in kept):
            found.add(at)
    return found


def going(db: Db, ids: set[str], *traces: Traces) -> Iterator[str]:
    """One that made notes goes with the last of them. Any other goes with its words."""
    with_notes = set(db.exec(select(Spoken.dictation_id)))
    needed = set(db.exec(select(Spoken.dictation_id).where(~links.among(Spoken.note_id, ids))))
    yield from with_notes - needed
    for one in db.exec(select(Dictation).where(~links.among(Dictation.id, with_notes))).all():
        if one.project_id in ids or any(each.are_in(written(one.said)) for each in traces):
            yield one.id
