"""Full-text search over everything, kept up to date in the transaction of each change."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.orm.attributes import get_history
from sqlmodel import Field, SQLModel

from app.core.text import UNSPACED
from app.store.tables import Canon, Intent, Note, Project, Prose, Session, Turn

# FTS5 finds words by their separators, so scripts that have none are given an invisible one.
_GAP = "\u2063"
_UNSPACED = re.compile(f"[{UNSPACED}]")
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f\u0900-\u0e7f])*")
_MOST_WORDS = 64
_SHORTEST_PREFIX = 3
_AROUND = 90


class Indexed(SQLModel, table=True):
    """What each row of the FTS5 table `search` stands for."""

    # Some versions of FTS5 lose count of a row number that is used twice in one transaction.
    __table_args__ = ({"sqlite_autoincrement": True},)

    row: int = Field(default=None, primary_key=True)
    record_id: str = Field(unique=True)
    kind: str
    target_id: str
    """What a hit opens: the record itself, or a turn's session."""
    project_id: str | None


@dataclass(frozen=True)
class Hit:
    id: str
    kind: str
    project_id: str | None
    project: str | None
    title: str
    runs: list[tuple[str, bool]]
    """The text around the first match, in pieces, each with whether it matched."""

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.runs) or self.title


@sa.event.listens_for(sa.orm.Session, "after_flush")
def _keep_up(db: sa.orm.Session, _: object) -> None:
    for record in (*db.new, *db.dirty):
        if isinstance(record, Project | Note | Intent | Prose | Turn):
            _index(db.connection(), record)
        elif isinstance(record, Session) and get_history(record, "project_id").deleted:
            db.connection().exec_driver_sql(
                "UPDATE indexed SET project_id = ? WHERE target_id = ?",
                (record.project_id, record.id),
            )


def _index(sql: sa.Connection, record: Project | Note | Intent | Prose | Turn) -> None:
    gone = sql.exec_driver_sql(
        "DELETE FROM indexed WHERE record_id = ? RETURNING row", (record.id,)
    )
    for (row,) in gone.all():
        sql.exec_driver_sql("DELETE FROM search WHERE rowid = ?", (row,))
    if isinstance(record, Canon) and record.removed:
        return
    if isinstance(record, Turn):
        owner = sql.exec_driver_sql(
            "SELECT project_id FROM session WHERE id = ?", (record.session_id,)
        )
        place = (Session.noun, record.session_id, owner.scalar())
    else:
        place = (
            record.noun,
            record.id,
            record.id if isinstance(record, Project) else record.project_id,
        )
    added = sql.exec_driver_sql(
        "INSERT INTO indexed (record_id, kind, target_id, project_id) VALUES (?, ?, ?, ?)",
        (record.id, *place),
    )
    title, text = (_spaced(getattr(record, field, "")) for field in ("title", "text"))
    sql.exec_driver_sql(
        "INSERT INTO search (rowid, title, text) VALUES (?, ?, ?)", (added.lastrowid, title, text)
    )


def compact(db: sa.orm.Session) -> None:
    """Drop the text of records that are gone, and the words that FTS5 only marks as deleted."""
    sql = db.connection()
    sql.exec_driver_sql("DELETE FROM search WHERE rowid NOT IN (SELECT row FROM indexed)")
    sql.exec_driver_sql("INSERT INTO search (search) VALUES ('rebuild')")


def _spaced(text: str) -> str:
    return text if text.isascii() else _UNSPACED.sub(rf"{_GAP}\g<0>{_GAP}", text)


def _terms(words: Iterable[str]) -> list[str]:
    """Quoted, so that nothing the writer types is ever query syntax."""
    return [
        f'"{_spaced(word)}"' + "*" * (len(word) >= _SHORTEST_PREFIX)
        for word in _WORD.findall(" ".join(words))[:_MOST_WORDS]
    ]


def _ranked(
    db: sa.orm.Session, match: str, project_id: str | None, kinds: Iterable[str], most: int
) -> list[sa.Row[int, str, str, str | None, str | None]]:
    query = sa.text(
        """SELECT indexed.row, indexed.target_id, indexed.kind, indexed.project_id, project.title
        FROM search JOIN indexed ON indexed.row = search.rowid
        LEFT JOIN project ON project.id = indexed.project_id
        WHERE search MATCH :match AND project.removed IS NOT 1 AND indexed.kind IN :kinds
        AND (:project_id IS NULL OR indexed.project_id = :project_id)
        ORDER BY bm25(search, 8.0, 1.0) * (CASE indexed.kind WHEN 'session' THEN 0.5 ELSE 1 END)
        LIMIT :most"""
    ).bindparams(sa.bindparam("kinds", expanding=True))
    values = {"match": match, "project_id": project_id, "kinds": list(kinds), "most": most}
    return list(db.connection().execute(query, values)) if match else []


def find(
    db: sa.orm.Session,
    query: str,
    *,
    project_id: str | None = None,
    kinds: Iterable[str] = ("project", "note", "intent", "prose", "session"),
    most: int = 30,
) -> list[Hit]:
    """What holds every word of the query, best first. A query all in quotes is one phrase."""
    is_phrase = re.fullmatch(r'["“][^"“”]+["”]', query.strip())
    terms = _terms([query])
    match = " + ".join(term.rstrip("*") for term in terms) if is_phrase else " ".join(terms)
    rows = _ranked(db, match, project_id, kinds, most)
    if not rows:
        return []
    marked = db.connection().exec_driver_sql(
        "SELECT rowid, title, highlight(search, 1, ?, ?) FROM search WHERE search MATCH ? "
        f"AND +rowid IN ({', '.join('?' * len(rows))})",
        (_OPEN, _CLOSE, match, *(row[0] for row in rows)),
    )
    texts = {row: (title.replace(_GAP, ""), _runs(text)) for row, title, text in marked}
    hits: dict[str, Hit] = {}
    for row, target_id, kind, owner_id, owner in rows:
        hits.setdefault(target_id, Hit(target_id, kind, owner_id, owner, *texts[row]))
    return list(hits.values())


def notes_with_any(
    db: sa.orm.Session, project_id: str, words: Iterable[str], most: int
) -> list[str]:
    """The ids of the notes and intents that share the most telling of these words, best first."""
    match = " OR ".join(_terms(words))
    return [row[1] for row in _ranked(db, match, project_id, ("note", "intent"), most)]


def _runs(marked: str) -> list[tuple[str, bool]]:
    first = max(marked.find(_OPEN), 0)
    start = marked.rfind(" ", 0, max(first - _AROUND, 0)) + 1 or max(first - 2 * _AROUND, 0)
    end = marked.find(" ", first + 2 * _AROUND, first + 3 * _AROUND)
    end = first + 3 * _AROUND if end < 0 else end
    shown = "…" * (start > 0) + marked[start:end].replace(_GAP, "") + "…" * (end < len(marked))
    pieces = re.split(f"[{_OPEN}{_CLOSE}]", shown)
    return [(piece, number % 2 == 1) for number, piece in enumerate(pieces) if piece]
