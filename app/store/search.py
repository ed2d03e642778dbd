"""Full-text search. The index finds the records, and `locating` the sentence in each."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from typing import TypeAlias, cast

import sqlalchemy as sa

from app.core import locating
from app.core.folding import is_unspaced
from app.core.locating import Match
from app.core.text import excerpt
from app.store.database import Db
from app.store.index import TABLES, Searched, text_of

_COMPARED = 30
"""So many records are read, to be ordered by their best sentences. The index orders the rest."""
_SHOWN_WHOLE = 300
_LONGEST_UNSPACED_WORD = 3
_Row: TypeAlias = sa.Row[str, str, str | None, str | None, str]


@dataclass(frozen=True)
class SearchHit:
    id: str
    """What it opens: the record, a turn's session or a fact's entry."""
    kind: str
    project_id: str | None
    project: str | None
    record: Searched
    words: Sequence[str]
    """Those that were sought."""
    near: bool = False
    """It lacks some of them."""

    @property
    def title(self) -> str:
        return getattr(self.record, "title", "")

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.runs) or self.title

    @cached_property
    def match(self) -> Match | None:
        return locating.best(text_of(self.record), self.words)

    @cached_property
    def strongest(self) -> Match | None:
        """In the title or in the text."""
        both = filter(None, (locating.best(self.title, self.words), self.match))
        return max(both, key=lambda match: match.score, default=None)

    @property
    def score(self) -> int:
        return self.strongest.score if self.strongest else 0

    @cached_property
    def runs(self) -> list[tuple[str, bool]]:
        """The best sentence, or all of a short text, in pieces, each with whether it matched."""
        text = text_of(self.record)
        if self.match is None:
            return [(excerpt(text, _SHOWN_WHOLE), False)] if text.strip() else []
        sentence, places = self.match.sentence()
        start, end = (0, len(text)) if len(text) <= _SHOWN_WHOLE else (sentence.start, sentence.end)
        inside = (
            edge for place in sorted(set(places)) if start <= place[0] < end for edge in place
        )
        pieces = (text[one:other] for one, other in pairwise([start, *inside, end]))
        return [(piece, number % 2 == 1) for number, piece in enumerate(pieces) if piece]


def find(
    db: Db,
    query: str,
    *,
    project_id: str | None = None,
    kinds: Iterable[str] = TABLES,
    most: int = 30,
    skip: int = 0,
    near: bool = True,
) -> list[SearchHit]:
    """What holds the words of the query, best first. A query all in quotes is one phrase.

    With `near`, a text that lacks a word comes in if its sentence is better than any other's.
    """
    words, kinds, end = locating.sought(query), list(kinds), skip + most
    is_quoted = re.fullmatch(r'["“][^"“”]+["”]', query.strip())

    def ranked(match: str, most: int) -> list[_Row]:
        return _ranked(db, match, project_id, kinds, most) if words else []

    def hits(rows: Iterable[_Row], *, near: bool = False) -> list[SearchHit]:
        return [
            SearchHit(
                target,
                kind,
                home,
                project,
                cast(Searched, db.get_one(TABLES[kind], record)),
                words,
                near,
            )
            for target, kind, home, project, record in rows
        ]

    in_order = ranked(_phrase(words, may_go_on=not is_quoted), end)
    if is_quoted or len(words) < 2:
        return hits(in_order[skip:])
    whole = ranked(" ".join(_terms(words)), max(end, _COMPARED))
    if in_order:
        return hits([*in_order, *_without(whole, in_order)][skip:end])
    first = hits(whole[:_COMPARED])
    if near:
        some = " OR ".join([*_pieces(words), *map(_phrase, _pairs(words))])
        others = hits(_without(ranked(some, _COMPARED), whole[:_COMPARED]), near=True)
        to_beat = max((hit.score for hit in first), default=0)
        first += [hit for hit in others if hit.score > to_beat and _is_near(hit)]
    first.sort(key=lambda hit: -hit.score)
    rest = [row for row in whole[_COMPARED:] if all(row[0] != hit.id for hit in first)]
    return [*first[skip:end], *hits(rest[max(skip - len(first), 0) : max(end - len(first), 0)])]


def notes_with_any(db: Db, project_id: str, words: Iterable[str], most: int) -> list[str]:
    """The ids of the notes and intents that share the most telling of these words, best first."""
    match = " OR ".join(_pieces(locating.sought(" ".join(words))))
    return [row[0] for row in _ranked(db, match, project_id, ["note", "intent"], most)]


def prose_with(db: Db, project_id: str, sentence: str) -> list[str]:
    """The ids of the prose that has these words in this order."""
    query = """SELECT record_id FROM search CROSS JOIN indexed ON indexed.row = search.rowid
               WHERE search MATCH ? AND kind = 'prose' AND project_id = ?"""
    phrase = _phrase(locating.sought(sentence))
    return list(db.connection().exec_driver_sql(query, (phrase, project_id)).scalars())


def _is_near(hit: SearchHit) -> bool:
    """One word in four may be wrong, but what is left must be more than "the"."""
    wanted, has = set(hit.words), hit.strongest.words if hit.strongest else set()
    is_enough = 3 * sum(map(len, has)) > sum(map(len, wanted))
    return is_enough and len(wanted - has) <= max(len(wanted) // 4, 1)


def _phrase(words: Sequence[str], *, may_go_on: bool = False) -> str:
    """Quoted, so that nothing the writer types is ever query syntax."""
    goes_on = may_go_on and bool(words) and locating.is_prefix(words[-1])
    return f'"{" ".join(words)}"' + "*" * goes_on


def _grouped(words: Sequence[str]) -> list[Sequence[str]]:
    """Each word by itself, and unspaced characters in their runs."""
    groups: list[Sequence[str]] = []
    for are_unspaced, run in groupby(words, key=is_unspaced):
        together = tuple(run)
        groups += [together] if are_unspaced else [(word,) for word in together]
    return groups


def _terms(words: Sequence[str]) -> list[str]:
    return [_phrase(group, may_go_on=True) for group in dict.fromkeys(_grouped(words))]


def _pieces(words: Sequence[str]) -> list[str]:
    """As `_terms`, but a long unspaced run is several words, and is taken two at a time."""
    pieces = (
        piece
        for group in _grouped(words)
        for piece in (pairwise(group) if len(group) > _LONGEST_UNSPACED_WORD else [group])
    )
    return [_phrase(piece, may_go_on=True) for piece in dict.fromkeys(pieces)]


def _pairs(words: Sequence[str]) -> set[tuple[str, str]]:
    return {pair for pair in pairwise(words) if not all(map(is_unspaced, pair))}


def _without(rows: Sequence[_Row], others: Sequence[_Row]) -> list[_Row]:
    taken = {row[0] for row in others}
    return [row for row in rows if row[0] not in taken]


def _ranked(db: Db, match: str, project_id: str | None, kinds: list[str], most: int) -> list[_Row]:
    """A session is one row, for its best turn, and so is an entry with its facts."""
    query = sa.text(
        """WITH found AS MATERIALIZED (
            SELECT indexed.*, project.title,
            bm25(search, 8.0, 1.0) * (CASE indexed.kind WHEN 'session' THEN 0.5 ELSE 1 END) AS place
            FROM search JOIN indexed ON indexed.row = search.rowid
            LEFT JOIN project ON project.id = indexed.project_id
            LEFT JOIN bibleentry ON bibleentry.id = indexed.target_id
            LEFT JOIN comment ON comment.id = indexed.target_id
            LEFT JOIN prose AS commented ON commented.id = comment.prose_id
            WHERE search MATCH :match AND project.removed IS NOT 1 AND bibleentry.removed IS NOT 1
            AND commented.removed IS NOT 1 AND indexed.kind IN :kinds
            AND (:project_id IS NULL OR indexed.project_id = :project_id))
        SELECT target_id, kind, project_id, title, record_id
        FROM (SELECT *, min(place) AS best FROM found GROUP BY target_id)
        ORDER BY best, row LIMIT :most"""
    ).bindparams(sa.bindparam("kinds", expanding=True))
    values = {"match": match, "project_id": project_id, "kinds": kinds, "most": most}
    return list(db.connection().execute(query, values)) if match else []
