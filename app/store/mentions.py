"""`@[label]` in a turn pulls a note, an intent, a scene or a bible entry into it."""

import re

from app.core.text import excerpt
from app.store import bible, search
from app.store.bible import BibleEntry
from app.store.database import Db, find
from app.store.tables import Intent, Note, Prose

Mentionable = Note | Intent | Prose | BibleEntry

MENTION = re.compile(r"@\[([^\[\]\n]{1,400})\]")
_TABLES: dict[str, type[Mentionable]] = {
    table.noun: table for table in (Note, Intent, Prose, BibleEntry)
}
_MOST_IN_A_TURN = 20


def label(record: Mentionable) -> str:
    words = record.title if isinstance(record, Prose | BibleEntry) else excerpt(record.text, 48)
    return " ".join(words.replace("[", "(").replace("]", ")").split())


def candidates(db: Db, project_id: str, typed: str, most: int = 8) -> list[Mentionable]:
    hits = search.find(db, typed, project_id=project_id, kinds=_TABLES, most=most, near=False)
    return [find(db, _TABLES[hit.kind], hit.id) for hit in hits]


def resolve(db: Db, project_id: str, text: str) -> dict[str, str]:
    """The id for each label in `text` that names something. Any other is left as plain words."""
    found = {}
    for wanted in list(dict.fromkeys(MENTION.findall(text)))[:_MOST_IN_A_TURN]:
        for record in candidates(db, project_id, wanted, most=50):
            if label(record).casefold() == wanted.casefold():
                found[wanted] = record.id
                break
    return found


def recall(db: Db, record_id: str) -> Mentionable | None:
    """What was pulled in, as it is today, unless it has gone to the trash."""
    record = db.get(Note, record_id) or db.get(Intent, record_id) or db.get(Prose, record_id)
    if record is None and (entry := db.get(BibleEntry, record_id)):
        return None if (home := bible.home(db, entry)).removed else home
    return record if record and not record.removed else None
