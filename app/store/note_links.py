"""How the notes of one project, or of the inbox, hang together: by tags and by links.

Both are read from the notes' own text, so an edit, a merge or an import needs no bookkeeping.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from sqlmodel import col, func, or_, select

from app.core import limits, note_syntax
from app.core.note_syntax import Link, title_key
from app.store import bible
from app.store.bible import BibleEntry
from app.store.database import Db
from app.store.outline import Outline
from app.store.tables import Note, Prose


def by_tag(db: Db, project_id: str | None) -> dict[str, list[str]]:
    """The ids of the notes that have each tag, the most used first."""
    found = defaultdict(list)
    for note_id, text in _holding(db, project_id, "#", "tags:"):
        for tag in note_syntax.tags(text):
            found[tag].append(note_id)
    return dict(sorted(found.items(), key=lambda pair: (-len(pair[1]), pair[0])))


def targets(db: Db, note: Note) -> dict[str, tuple[str, str]]:
    """The noun and the id of what each of its links names: a note, or else an entry or a scene."""
    if not (links := note_syntax.links(note.text)):
        return {}
    titled = _titled(db, note.project_id)
    return {key: titled[key] for link in links if (key := link.key_among(titled))}


def backlinks(db: Db, note: Note) -> list[tuple[str, str]]:
    """The id and the text of each other note that links to it, oldest first."""
    key, titled = title_key(note.text), cache(lambda: {key, *_titled(db, note.project_id)})

    def leads_here(link: Link) -> bool:
        return key in link.keys and (key == link.keys[0] or key == link.key_among(titled()))

    others = (one for one in _holding(db, note.project_id, "[[") if one[0] != note.id)
    return [(id, text) for id, text in others if any(map(leads_here, note_syntax.links(text)))]


def _titled(db: Db, project_id: str | None) -> dict[str, tuple[str, str]]:
    """The noun and the id of all that a link can name, by the key of its title."""
    named: list[tuple[str, str, str]] = []
    if project_id:
        named += [(node.title, Prose.noun, node.id) for node in Outline.of(db, project_id)]
        entries = bible.of(db, project_id)
        named += [(name, BibleEntry.noun, one.id) for one in entries for name in one.names]
    openings = select(func.substr(Note.text, 1, 2 * limits.TITLE), Note.id)
    own = openings.where(Note.project_id == project_id, ~col(Note.removed))
    named += [(text, Note.noun, note_id) for text, note_id in db.exec(own)]
    return {title_key(title): (noun, record_id) for title, noun, record_id in named}


def _holding(db: Db, project_id: str | None, *marks: str) -> Sequence[tuple[str, str]]:
    query = select(Note.id, Note.text).where(Note.project_id == project_id, ~col(Note.removed))
    has_one = or_(*(func.instr(Note.text, mark) > 0 for mark in marks))
    return db.exec(query.where(has_one).order_by(col(Note.created))).all()
