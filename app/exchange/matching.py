"""Find which of an import's prose, notes and intents the project already has.

Text decides before place does, because one scene added to a file renumbers all that follow.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, TypeAlias

from sqlmodel import col, or_, select

from app.core.text import digest
from app.core.words import ProseKind
from app.exchange.blocks import KINDS, SCENE
from app.exchange.portable_project import PortableProject, PortableProse
from app.exchange.private import public
from app.exchange.respelling import Respelling, printed_title
from app.store import prose
from app.store.database import Db
from app.store.origins import Origin
from app.store.tables import Intent, Note, Prose

Record: TypeAlias = Prose | Note | Intent
Status: TypeAlias = Literal["new", "unchanged", "changed", "trashed"]

PROSE, NOTE, INTENT = "prose", "note", "intent"

_CLAUSE = re.compile(r"[^.!?,;:\n。！？，]{8,}")
_COMMONPLACE = 8
_DISTINCTIVE = 60
"""Characters. A shorter text, such as "To be written", may be the same by chance."""


@dataclass(eq=False)
class ExistingRecord:
    """A record that the project has, perhaps in the trash."""

    record: Record
    origin: Origin | None
    place: int = 0
    """Rises in reading order."""
    taken: bool = False

    @property
    def kind(self) -> str:
        return self.record.kind if isinstance(self.record, Prose) else self.record.noun

    @property
    def family(self) -> str:
        return PROSE if isinstance(self.record, Prose) else self.kind

    @property
    def title(self) -> str:
        return self.record.title if isinstance(self.record, Prose) else first_line(self.record.text)

    def came_from(self, source: str) -> bool:
        return self.origin is not None and self.origin.source == source


@dataclass(eq=False)
class IncomingRecord:
    """Something in the import, and the record that it already is, if any."""

    kind: str
    key: str
    title: str
    fields: dict[str, Any]
    """What the source says of it: always its text."""
    children: list["IncomingRecord"] = field(default_factory=list)
    depth: int = 0
    links: dict[str, str] = field(default_factory=dict)
    created: datetime | None = None
    held: ExistingRecord | None = None

    @property
    def family(self) -> str:
        """A scene that gains a child is a chapter, and still the same text."""
        return PROSE if self.kind in KINDS else self.kind

    @property
    def text(self) -> str:
        return str(self.fields["text"])

    @property
    def changes(self) -> dict[str, Any]:
        """Fields that differ from the record's, unless the writer already chose against them."""
        if self.held is None or self.held.record.removed:
            return {}
        record, origin = self.held.record, self.held.origin
        settled = (
            {}
            if origin is None
            else {name: seen for name, seen in origin.seen.items() if name not in origin.offered}
        )
        return {
            name: value
            for name, value in self.fields.items()
            if mark(value) not in (mark(getattr(record, name)), settled.get(name))
        }

    @property
    def status(self) -> Status:
        if self.held is None:
            return "new"
        if self.held.record.removed:
            return "trashed"
        return "changed" if self.changes else "unchanged"


@dataclass
class Matches:
    source: str
    roots: list[IncomingRecord]
    entries: list[IncomingRecord]
    missing: list[ExistingRecord]
    """What this source once gave and no longer has."""

    @property
    def arrivals(self) -> list[IncomingRecord]:
        return [*in_order(self.roots), *self.entries]


def mark(value: object) -> str:
    """The same for two values that no reader could tell apart."""
    return digest(str(value).replace("\r\n", "\n").strip())[:24]


def first_line(text: str) -> str:
    return text.lstrip()[:300].partition("\n")[0]


def in_order(arrivals: list[IncomingRecord]) -> Iterator[IncomingRecord]:
    for arrival in arrivals:
        yield arrival
        yield from in_order(arrival.children)


def match(db: Db, project_id: str | None, source: str, portable: PortableProject) -> Matches:
    everything = _held(db, project_id) if project_id else []
    live = [held for held in everything if not held.record.removed]
    roots = _arrivals(portable.pieces, "", 0)
    _keep_chapters_whole(roots, live)
    entries = [
        IncomingRecord(
            kind,
            entry.key,
            first_line(entry.text),
            entry.fields | {"text": entry.text},
            links=entry.links,
            created=entry.created,
        )
        for kind, some in ((NOTE, portable.notes), (INTENT, portable.intents))
        for entry in some
    ]
    arrivals = [*in_order(roots), *entries]
    respelling = Respelling(portable.as_carried) if portable.as_carried and everything else None
    if respelling:
        _respell(arrivals, everything, respelling)
    _pair_alike(arrivals, everything, lambda one: one.key, lambda held: [held.record.id])
    for matcher in (_by_text, _by_likeness, _by_children, _by_place, _by_body, _by_heading):
        if live:
            matcher(
                [one for one in arrivals if not one.held], [h for h in live if not h.taken], source
            )
    # With all of an import in the trash, the writer is starting again. With part, they cut it.
    if any(arrival.held for arrival in arrivals):
        trashed = [one for one in everything if one.record.removed and one.origin and not one.taken]
        # Never by place: what stands where a cut scene stood may be wholly new.
        for matcher in (_by_text, _by_likeness, _by_children, _by_heading):
            matcher([one for one in arrivals if not one.held], trashed, source)
    if respelling:
        _keep_spellings(arrivals, respelling)
    roots = _as_held(roots, 0)
    missing = [held for held in live if held.came_from(source) and not held.taken]
    return Matches(source, roots, entries, missing)


def _held(db: Db, project_id: str) -> list[ExistingRecord]:
    """With the notes that were imported here, wherever they have been moved."""
    imported = select(Origin.record_id).where(Origin.project_id == project_id)
    notes = select(Note).where(or_(Note.project_id == project_id, col(Note.id).in_(imported)))
    moved_here = col(Origin.record_id).in_(select(Note.id).where(Note.project_id == project_id))
    origins = db.exec(select(Origin).where(or_(Origin.project_id == project_id, moved_here)))
    known = {origin.record_id: origin for origin in origins}
    records: list[Record] = [
        *prose.of(db, project_id),
        *db.exec(select(Prose).where(Prose.project_id == project_id, Prose.removed)),
        *db.exec(notes),
        *db.exec(select(Intent).where(Intent.project_id == project_id)),
    ]
    return [
        ExistingRecord(record, known.get(record.id), place) for place, record in enumerate(records)
    ]


def _arrivals(pieces: list[PortableProse], above: str, depth: int) -> list[IncomingRecord]:
    arrivals, namesakes = [], Counter[str]()
    for piece in pieces:
        namesakes[piece.title] += 1
        key = piece.key or f"{above}/{piece.title}#{namesakes[piece.title]}"
        fields: dict[str, Any] = {"text": piece.text} | piece.details
        if not piece.titled_here:
            fields["title"] = piece.title.strip() or "Untitled"
        if piece.tags is not None:
            fields["tags"] = prose.clean_tags(piece.tags)
        children = _arrivals(piece.children, key, depth + 1)
        arrivals.append(IncomingRecord(piece.kind, key, piece.title, fields, children, depth))
    return arrivals


def _keep_chapters_whole(roots: list[IncomingRecord], live: list[ExistingRecord]) -> None:
    """A chapter that has gained its first scene break is a changed chapter, not new scenes."""
    whole = {held.title: held.record.text for held in live if held.kind == "chapter"}
    for chapter in list(in_order(roots)):
        scenes, before = chapter.children, whole.get(chapter.title)
        is_only_divided = scenes and not (
            chapter.text or any("title" in one.fields for one in scenes)
        )
        if before and is_only_divided:
            text = "\n\n* * *\n\n".join(scene.text for scene in scenes)
            if len(_clauses(before) & _clauses(text)) * 2 > len(_clauses(before)):
                chapter.fields["text"], chapter.children = text, []


def _respell(
    arrivals: list[IncomingRecord], pool: list[ExistingRecord], respelling: Respelling
) -> None:
    """A text that differs from the project's only by what the format cannot carry is that text."""
    pieces = [one for one in arrivals if one.family == PROSE]
    held = [one.record.text for one in pool if one.family == PROSE]
    for one, text in zip(pieces, respelling.among([one.text for one in pieces], held), strict=True):
        one.fields["text"] = text


def _keep_spellings(arrivals: list[IncomingRecord], respelling: Respelling) -> None:
    for one in arrivals:
        if one.held and isinstance(record := one.held.record, Prose):
            one.fields["text"] = respelling.by_paragraph(one.text, record.text)
            if "title" in one.fields and printed_title(one.title) == printed_title(record.title):
                one.fields["title"] = record.title


def _as_held(arrivals: list[IncomingRecord], largest: int, depth: int = 0) -> list[IncomingRecord]:
    """The project's pieces keep their kinds, and what one cannot hold follows it instead."""
    fitted = []
    for one in arrivals:
        one.kind = (
            one.held.kind if one.held else KINDS[max(KINDS.index(ProseKind(one.kind)), largest)]
        )
        one.depth, inside = depth, KINDS.index(ProseKind(one.kind)) + 1
        if one.kind == SCENE:
            children, one.children = one.children, []
            fitted += [one, *_as_held(children, largest, depth)]
        else:
            one.children = _as_held(one.children, inside, depth + 1)
            fitted.append(one)
    return fitted


def _pair(arrival: IncomingRecord, held: ExistingRecord) -> None:
    if arrival.held is None and not held.taken:
        arrival.held, held.taken = held, True


def _pair_alike(
    arrivals: Iterable[IncomingRecord],
    pool: Iterable[ExistingRecord],
    sign: Callable[[IncomingRecord], Hashable],
    signs: Callable[[ExistingRecord], Iterable[Hashable]],
) -> None:
    index: dict[Hashable, list[ExistingRecord]] = defaultdict(list)
    for held in reversed(list(pool)):
        for one in signs(held):
            index[one].append(held)
    for arrival in arrivals:
        candidates = index.get(sign(arrival), []) if arrival.held is None else []
        while candidates and arrival.held is None:
            _pair(arrival, candidates.pop())


def _by_text(arrivals: list[IncomingRecord], pool: list[ExistingRecord], source: str) -> None:
    """The record's present text, or the one that it was imported with."""
    given = {one: mark(one.text) for one in arrivals if one.text.strip()}
    texts = {
        held: {mark(held.record.text), held.origin.seen["text"] if held.origin else ""}
        for held in pool
    }
    _pair_alike(
        given,
        pool,
        lambda one: (one.family, printed_title(one.title), given[one]),
        lambda held: [(held.family, printed_title(held.title), text) for text in texts[held]],
    )
    for candidates, offered in (
        ([held for held in pool if held.came_from(source)], list(given)),
        (pool, [one for one in given if len(one.text) > _DISTINCTIVE or "title" not in one.fields]),
    ):
        _pair_alike(
            offered,
            candidates,
            lambda one: (one.family, given[one]),
            lambda held: [(held.family, text) for text in texts[held]],
        )


def _clauses(text: str) -> set[str]:
    return {clause.strip() for clause in _CLAUSE.findall(text)}


def _by_likeness(arrivals: list[IncomingRecord], pool: list[ExistingRecord], source: str) -> None:
    """Mostly the same clauses: the file may have been renamed, or the chapter renumbered."""

    def is_related(arrival: IncomingRecord, held: ExistingRecord, shared: int) -> bool:
        # Notes made from one template are alike, so a note needs its title too.
        return held.title == arrival.title or (
            held.family == PROSE and (held.came_from(source) or shared > _COMMONPLACE)
        )

    _pair_similar(arrivals, pool, is_related, 0.4)


def _pair_similar(
    arrivals: list[IncomingRecord],
    pool: list[ExistingRecord],
    is_related: Callable[[IncomingRecord, ExistingRecord, int], bool],
    least: float,
) -> None:
    written = [arrival for arrival in arrivals if arrival.text]
    sizes, holders = {}, defaultdict(list)
    for held in pool if written else []:
        sizes[held] = len(clauses := _clauses(held.record.text))
        for clause in clauses:
            holders[clause].append(held)
    pairs = []
    for arrival in written if holders else []:
        clauses = _clauses(arrival.text)
        found = (holders.get(clause, []) for clause in clauses)
        shared = Counter(held for some in found if len(some) <= _COMMONPLACE for held in some)
        for held, count in shared.items():
            likeness = 2 * count / (len(clauses) + sizes[held])
            if held.kind == arrival.kind and likeness >= least and is_related(arrival, held, count):
                pairs.append((likeness, arrival, held))
    for _, arrival, held in sorted(pairs, key=lambda pair: -pair[0]):
        _pair(arrival, held)


def _by_children(arrivals: list[IncomingRecord], pool: list[ExistingRecord], source: str) -> None:
    """A chapter is the one that holds most of its scenes."""
    by_id = {held.record.id: held for held in pool}
    for arrival in reversed(arrivals):
        records = (child.held.record for child in arrival.children if child.held)
        parents = Counter(one.parent_id for one in records if isinstance(one, Prose))
        for parent_id, _ in parents.most_common():
            if (held := by_id.get(parent_id or "")) and held.kind == arrival.kind:
                _pair(arrival, held)


def _by_place(arrivals: list[IncomingRecord], pool: list[ExistingRecord], source: str) -> None:
    """The same place in the same source, however much was rewritten."""
    _pair_alike(
        arrivals,
        pool,
        lambda one: (one.family, source, one.key),
        lambda held: [(held.family, held.origin.source, held.origin.key)] if held.origin else [],
    )


def _by_body(arrivals: list[IncomingRecord], pool: list[ExistingRecord], source: str) -> None:
    """A note's first line is its file's name, so a renamed one differs there."""

    def body(text: str) -> str:
        return text.partition("\n")[2].strip()

    notes = [one for one in arrivals if one.kind == NOTE and body(one.text)]
    gone = [held for held in pool if held.kind == NOTE and held.came_from(source)]
    _pair_alike(notes, gone, lambda one: body(one.text), lambda held: [body(held.record.text)])
    unpaired = [held for held in gone if not held.taken]
    _pair_similar([one for one in notes if not one.held], unpaired, lambda *_: True, 0.6)


def _by_heading(arrivals: list[IncomingRecord], pool: list[ExistingRecord], source: str) -> None:
    """What has no text yet, by its title."""
    _pair_alike(
        [one for one in arrivals if not any(part.text.strip() for part in in_order([one]))],
        [held for held in pool if not public(held.record.text).strip()],
        lambda one: (one.kind, printed_title(one.title)),
        lambda held: [(held.kind, printed_title(held.title))],
    )
