"""A project's story bible and tasks, on their way out and back in.

An import adds what the project lacks, and changes nothing that it has.
"""

from collections.abc import Iterator, Mapping
from datetime import date

from sqlmodel import select

from app.core.words import BibleKind
from app.exchange.matching import Record
from app.exchange.naming import blaming
from app.exchange.portable_project import PortableBibleEntry, PortableEntry, PortableProject
from app.store import bible, facts, tasks
from app.store.bible import BibleEntry, Fact, Register, key
from app.store.citations import standing_in_for, starting_in
from app.store.database import Db
from app.store.outline import Node, Outline
from app.store.revisions import C
from app.store.tables import Prose
from app.store.tasks import Task


def pack(db: Db, project_id: str, portable: PortableProject) -> None:
    outline = Outline.of(db, project_id)

    def links(**scenes: Node | None) -> dict[str, str]:
        return {column: node.id for column, node in scenes.items() if node}

    for entry, placed in facts.by_entry(db, project_id):
        fields = {"kind": entry.kind.value, "aliases": entry.aliases}
        packed = PortableBibleEntry(entry.id, entry.name, fields, created=entry.created)
        for one in placed:
            fact, first = one.fact, starting_in(outline, one.citation.scene)
            scenes = links(from_id=first, ends_at_id=standing_in_for(outline, one.ends_at))
            quote = {"quote": fact.quote or None}
            packed.facts.append(PortableEntry(fact.id, fact.text, quote, scenes, fact.created))
        portable.bible.append(packed)
    for task in tasks.of(db, project_id):
        scene = links(prose_id=outline.get(task.prose_id))
        terms = {"due": task.due, "done": task.done}
        portable.tasks.append(PortableEntry(task.id, task.text, terms, scene, task.created))


def compared(
    db: Db, project_id: str | None, portable: PortableProject
) -> Iterator[tuple[str, PortableEntry, bool]]:
    """Each entry, fact and task, with its noun and whether the project lacks it."""
    register, known = Register(db, project_id or ""), _task_wordings(db, project_id or "")
    for packed in portable.bible:
        entry = register.entry_named(packed.text)
        yield BibleEntry.noun, packed, entry is None
        new = {fact.key for fact in _new_facts(db, entry, packed)}
        yield from ((Fact.noun, fact, fact.key in new) for fact in packed.facts)
    yield from ((Task.noun, task, key(task.text) not in known) for task in portable.tasks)


def save(db: Db, project_id: str, portable: PortableProject, by_key: Mapping[str, Record]) -> None:
    """`by_key` holds the prose that the same import brought or matched."""

    def scene(packed: PortableEntry, column: str) -> str | None:
        record = by_key.get(packed.links.get(column, ""))
        return record.id if isinstance(record, Prose) else None

    register, known = Register(db, project_id), _task_wordings(db, project_id)
    started: dict[str, BibleEntry] = {}
    for packed in portable.bible:
        with blaming(packed.key):
            kind, aliases = BibleKind(packed.fields["kind"]), packed.fields["aliases"]
            entry = register.entry_named(packed.text) or started.get(key(packed.text))
            if entry is None:
                entry = _dated(bible.start(db, project_id, packed.text, kind, aliases), packed)
                started[key(packed.text)] = entry
        for fact in _new_facts(db, entry, packed):
            with blaming(fact.key):
                first, last = scene(fact, "from_id"), scene(fact, "ends_at_id")
                quote = fact.fields["quote"]
                _dated(facts.state(db, entry, fact.text, first, quote, ends_at_id=last), fact)
    for task in (one for one in portable.tasks if key(one.text) not in known):
        with blaming(task.key):
            due = task.fields["due"] and date.fromisoformat(task.fields["due"])
            done, prose_id = task.fields["done"], scene(task, "prose_id")
            made = tasks.start(db, project_id, task.text, due=due, done=done, prose_id=prose_id)
            _dated(made, task)


def held_facts(db: Db, project_id: str, portable: PortableProject) -> dict[str, Fact]:
    """Once it is saved, the project's own for each of its facts, by key."""
    register, held = Register(db, project_id), dict[str, Fact]()
    for packed in portable.bible:
        entry = register.entry_named(packed.text)
        known = {key(fact.text): fact for fact in facts.known(db, entry)} if entry else {}
        held |= {one.key: known[key(one.text)] for one in packed.facts if key(one.text) in known}
    return held


def _new_facts(db: Db, entry: BibleEntry | None, packed: PortableBibleEntry) -> list[PortableEntry]:
    if entry and entry.removed:
        return []
    known = {key(fact.text) for fact in facts.known(db, entry)} if entry else set()
    return [fact for fact in packed.facts if key(fact.text) not in known]


def _task_wordings(db: Db, project_id: str) -> set[str]:
    return set(map(key, db.exec(select(Task.text).where(Task.project_id == project_id))))


def _dated(record: C, packed: PortableEntry) -> C:
    record.created = packed.created or record.created
    return record
