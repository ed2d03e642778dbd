"""What would go with a record. Nothing here writes, so the writer can be shown it first."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeAlias, cast

from sqlmodel import col, select

from app.core.errors import Conflict, NotFound
from app.core.words import ProposalKind, Role
from app.store import packing, prose, revisions, trash
from app.store.autosave import Sitting
from app.store.bible import BibleEntry, Fact
from app.store.database import Db, R
from app.store.dictations import Dictation
from app.store.erasing import links, recorded
from app.store.erasing.cited import CitedSentences
from app.store.erasing.scopes import Narrowing, narrowings
from app.store.erasing.traces import Traces
from app.store.origins import Origin
from app.store.replacing import Replacement
from app.store.tables import (
    Comment,
    Intent,
    Job,
    Note,
    Project,
    Proposal,
    Prose,
    Record,
    Revision,
    Session,
    Turn,
)
from app.store.tasks import Task

Erasable: TypeAlias = (
    Project | Note | Prose | Intent | BibleEntry | Fact | Task | Comment | Session | Dictation
)
Worded: TypeAlias = Note | Prose | Intent | Fact | Task | Comment

_WORDED: tuple[type[Worded], ...] = (Note, Prose, Intent, Fact, Task, Comment)
_ID = re.compile(r"[0-9a-f]{16,}")


@dataclass(frozen=True)
class ErasurePlan:
    subject: Erasable
    ids: set[str]
    """Of every record that goes, the subject's too."""
    traces: Traces
    still_in: list[Worded]
    """What the writer is keeping that holds the same words, now or in its history."""
    silenced: dict[str, set[int]]
    """For each recording that other notes still need, the sentences that go from it."""
    narrowings: list[Narrowing]

    @property
    def has_words(self) -> bool:
        """What was said in a recording lives on in its note or turn."""
        return not isinstance(self.subject, Dictation)

    def of(self, db: Db, table: type[R]) -> Sequence[R]:
        return links.records(db, table, self.ids)

    def losses(self, db: Db) -> Counter[str]:
        """How many of each thing go with the subject, under the writer's names for them."""
        tables: tuple[type[Record], ...] = (*_WORDED, BibleEntry, Session, Dictation, Proposal)
        going = (one for table in tables for one in self.of(db, table) if one is not self.subject)
        others = db.exec(select(Turn.text).where(~links.among(Turn.id, self.ids)))
        quoting = sum(map(self.traces.are_in, others))
        return Counter(map(_noun, going)) + Counter(turn=quoting, passage=len(self.silenced))


def erasable(db: Db, record_id: str) -> Erasable:
    """Canon has first to be put aside, so that no single act of the writer's destroys any."""
    tables: tuple[type[Erasable], ...] = (Project, *_WORDED, BibleEntry, Session, Dictation)
    found = (db.get(table, record_id) for table in tables if record_id.isascii())
    record = cast(Erasable | None, next(filter(None, found), None))
    if record is None:
        raise NotFound("There is no such thing. It may already have been deleted for good.")
    if isinstance(record, Intent) and not (record.retired or record.removed):
        raise Conflict("Only a retired intent can be deleted for good.")
    if isinstance(record, trash.Trashable) and not record.removed:
        raise Conflict("Only what is in the trash can be deleted for good.")
    return record


def plan(db: Db, subject: Erasable) -> ErasurePlan:
    pieces = prose.trashed_with(db, subject) if isinstance(subject, Prose) else []
    ids = _with_dependents(db, {subject.id, *(piece.id for piece in pieces)})
    turns = [turn.text for turn in links.records(db, Turn, ids) if turn.role is Role.WRITER]
    # A session that only goes with its note takes its recordings, and strikes nothing elsewhere.
    struck, only_heard = (turns, []) if isinstance(subject, Project | Session) else ([], turns)
    traces, said = Traces(chain(_wordings(db, ids), struck)), Traces(only_heard)
    unlisted = trash.unlisted(db)
    every = [cast(Worded, one) for table in _WORDED for one in db.exec(select(table))]
    kept = [one for one in every if one.id not in ids]
    holders = _holders(db, traces, ids)
    listed = [one for one in kept if one.id not in unlisted]
    titled = (*db.exec(select(Project)), *(one for one in listed if isinstance(one, Prose)))
    spared = [*(one.title for one in titled if one.id not in ids), *(one.text for one in listed)]
    for each in (traces, said):
        each.spare(spared)
    shared = recorded.shared(db, ids)
    silenced = {one.id: recorded.silenced(db, one, ids, traces) for one in shared}
    # The first note of a split once held what is now the others' to keep.
    for one in shared:
        traces.spare(s.text for at, s in enumerate(one.said) if at not in silenced[one.id])
    # What was merged into the subject is in no list, so the writer could never delete it.
    ids |= {one for one in unlisted if traces.make_up(_last_words(db, one))}
    ids |= {one.id for one in kept if one.id in unlisted and _only_describes(db, one, traces)}
    ids |= {*recorded.going(db, ids, traces, said), *_proposals(db, ids, traces)}
    ids |= {*_imports(db, ids, traces), *_replacements(db, ids)}
    holders -= {*ids, *db.exec(recorded.siblings(silenced))}
    citing = {one.id for one in CitedSentences(db, ids, traces).losing_their_quote()}
    ids |= citing & unlisted
    holders |= citing - unlisted
    still_in = [one for one in kept if one.id in holders]
    ids = _with_dependents(db, ids)
    return ErasurePlan(subject, ids, traces, still_in, silenced, list(narrowings(db, ids)))


def _noun(record: Record) -> str:
    if isinstance(record, Proposal) and record.kind is ProposalKind.SPARRING:
        return "sparring draft"
    return record.kind if isinstance(record, Prose) else record.noun


def _with_dependents(db: Db, ids: set[str]) -> set[str]:
    while more := links.dependents(db, ids) - ids:
        ids = ids | more
    return ids


def _wordings(db: Db, ids: set[str]) -> Iterator[str]:
    """All that the canon among these ever said."""
    for table in _WORDED:
        for record_id in db.exec(select(table.id).where(links.among(table.id, ids))).all():
            for revision in revisions.newest_first(db, record_id):
                yield revision.state["text"]
                yield revision.state.get("title", "")
                yield revision.state.get("synopsis", "")
    yield from filter(None, db.exec(select(Sitting.rival).where(links.among(Sitting.id, ids))))


def _last_words(db: Db, record_id: str) -> str:
    texts = (revision.state["text"] for revision in revisions.newest_first(db, record_id))
    return next(filter(None, texts), "")


def _only_describes(db: Db, record: Worded, traces: Traces) -> bool:
    """Whether it is a section that was never written in, with these words in its synopsis."""
    is_described = isinstance(record, Prose) and traces.are_in(record.synopsis)
    return is_described and not _last_words(db, record.id)


def _holders(db: Db, traces: Traces, ids: set[str]) -> set[str]:
    """The other records of which some revision has the same words."""
    others = select(Revision.record_id, Revision.state).where(~links.among(Revision.record_id, ids))
    return {
        record_id
        for record_id, state in db.exec(others)
        if traces.are_copied_in(packing.lost(dict(state)) or state.get("text", ""))
        or traces.are_copied_in(state.get("synopsis", ""))
    }


def _proposals(db: Db, ids: set[str], traces: Traces) -> Iterator[str]:
    """Those that could no longer be approved or undone as they stand."""
    made = set(db.exec(select(Revision.proposal_id).where(links.among(Revision.record_id, ids))))
    entries = {(one.project_id, one.name) for one in links.records(db, BibleEntry, ids)}
    for one in db.exec(select(Proposal)).all():
        if one.kind is ProposalKind.BIBLE:  # It outlives a scene, less the facts that cite that.
            is_about = (one.project_id, one.text) in entries
        else:
            named = _ID.findall(json.dumps([one.bases, one.conflicts, one.payload]))
            texts = [one.text, one.approved_text, one.payload]
            is_about = not ids.isdisjoint(named) or traces.are_in(texts)
        if is_about or one.id in made:
            yield one.id


def _replacements(db: Db, ids: set[str]) -> Iterator[str]:
    """What was replaced in these scenes alone is words of theirs, however few."""
    for one in db.exec(select(Replacement)):
        if one.scenes and all(scene["prose_id"] in ids for scene in one.scenes):
            yield one.id


def _imports(db: Db, ids: set[str], traces: Traces) -> Sequence[str]:
    """An import's report names what it brought, and quotes what it left out."""
    origins = db.exec(select(Origin))
    sources = {one.source for one in origins if one.record_id in ids or traces.are_in(one.offered)}
    reported = col(Job.result)["source"].as_string()
    return db.exec(select(Job.id).where(reported.in_(sources))).all()
