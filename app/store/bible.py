"""The story bible's entries: the people, places and things of a project."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile

from sqlalchemy.orm import aliased
from sqlmodel import Field, col, func, select
from sqlmodel.sql.expression import SelectOfScalar

from app.core import limits
from app.core.errors import Conflict, Invalid, Remedy, TooMuch
from app.core.words import BibleKind
from app.store import revisions
from app.store.database import Db, find, get
from app.store.tables import Canon, Project, Revision, json_field, word_field

MOST_ALIASES = 100


class BibleEntry(Canon, table=True):
    noun = "entry"

    project_id: str = Field(foreign_key="project.id", index=True)
    name: str
    kind: BibleKind = word_field(BibleKind, BibleKind.PERSON)
    aliases: list[str] = json_field(list)
    merged_into_id: str | None = Field(default=None, foreign_key="bibleentry.id")

    @property
    def names(self) -> list[str]:
        return [self.name, *self.aliases]

    @property
    def title(self) -> str:
        return self.name

    @property
    def text(self) -> str:
        return ", ".join(self.names)


class Fact(Canon, table=True):
    noun = "fact"

    entry_id: str = Field(foreign_key="bibleentry.id", index=True)
    text: str
    prose_id: str | None = Field(default=None, foreign_key="prose.id")
    """It holds from here on. With None, it holds from the start."""
    quote: str = ""
    """The sentence that it cites, as that read at the time. One typed by hand cites none."""
    ends_at_id: str | None = Field(default=None, foreign_key="prose.id")
    """The first scene in which it no longer holds."""


def key(wording: str) -> str:
    """The same for two names or facts that differ only in their capitals and spacing."""
    return " ".join(wording.replace("’", "'").casefold().split())


def start(
    db: Db,
    project_id: str,
    name: str,
    kind: BibleKind = BibleKind.PERSON,
    aliases: Iterable[str] = (),
) -> BibleEntry:
    get(db, Project, project_id)
    name = _free_name(db, project_id, name)
    entry = BibleEntry(project_id=project_id, name=name, kind=kind, aliases=_aliases(name, aliases))
    return revisions.create(db, entry)


def edit(
    db: Db,
    entry: BibleEntry,
    *,
    base: int | None = None,
    name: str | None = None,
    kind: BibleKind | None = None,
    aliases: Iterable[str] | None = None,
) -> BibleEntry:
    if name is None or name == entry.name:
        name = entry.name
    else:
        name = _free_name(db, entry.project_id, name, but=entry.id)
    others = _aliases(name, entry.aliases if aliases is None else aliases)
    return revisions.revise(
        db, entry, base=base, name=name, kind=kind or entry.kind, aliases=others
    )


def merge(db: Db, entry: BibleEntry, into: BibleEntry) -> BibleEntry:
    """`into` takes its names and facts. It goes to the trash, and restoring it takes them back."""
    if entry.id == into.id or entry.project_id != into.project_id:
        raise Invalid("An entry can be merged only into another entry of the same project.")
    for fact in db.exec(select(Fact).where(Fact.entry_id == entry.id)).all():
        revisions.revise(db, fact, entry_id=into.id)
    revisions.revise(db, entry, removed=True, merged_into_id=into.id)
    return edit(db, into, aliases=[*into.aliases, *entry.names])


def trash(db: Db, entry: BibleEntry) -> BibleEntry:
    """Its facts stay with it."""
    return revisions.revise(db, entry, removed=True)


def restore(db: Db, entry: BibleEntry) -> BibleEntry:
    if entry.removed:
        _free_name(db, entry.project_id, entry.name)
    if entry.merged_into_id:
        _take_back(db, entry)
    return revisions.revise(db, entry, removed=False, merged_into_id=None)


def home(db: Db, entry: BibleEntry) -> BibleEntry:
    """The entry that holds its facts: itself, unless it was merged away."""
    while entry.merged_into_id:
        entry = find(db, BibleEntry, entry.merged_into_id)
    return entry


def of(db: Db, project_id: str) -> list[BibleEntry]:
    """By name."""
    query = select(BibleEntry).where(BibleEntry.project_id == project_id, ~col(BibleEntry.removed))
    return sorted(db.exec(query), key=lambda entry: key(entry.name))


def names(db: Db, project_id: str | None) -> list[str]:
    """Every name and alias, in one project or in all."""
    query = select(BibleEntry).join(Project).where(~col(BibleEntry.removed), ~col(Project.removed))
    if project_id:
        query = query.where(Project.id == project_id)
    return [name for entry in db.exec(query) for name in entry.names]


class Register:
    """Finds the entry that a name stands for, through renames and merges, and in the trash."""

    def __init__(self, db: Db, project_id: str) -> None:
        self._db = db
        own = BibleEntry.project_id == project_id
        rows = select(BibleEntry, revisions.was_undone(BibleEntry)).where(own)
        every = {entry.id: entry for entry, is_undone in db.exec(rows) if not is_undone}
        self._by_name: defaultdict[str, list[BibleEntry]] = defaultdict(list)
        self._by_alias: defaultdict[str, list[BibleEntry]] = defaultdict(list)
        past = select(Revision.record_id, col(Revision.state)["name"].as_string())
        past = past.join(BibleEntry, col(BibleEntry.id) == Revision.record_id).where(own)
        for entry_id, name in db.exec(past.distinct()):
            if entry_id in every:
                self._by_name[key(name)].append(every[entry_id])
        for entry in every.values():
            for alias in entry.aliases:
                self._by_alias[key(alias)].append(entry)

    def entry_named(self, name: str) -> BibleEntry | None:
        """The one that has or once had this as its own name."""
        return self._best(self._by_name[key(name)], name)

    def entry_for(self, name: str, aliases: Iterable[str] = ()) -> BibleEntry | None:
        """An alias in common is not enough: two people can share a surname."""
        found = [*self._by_name[key(name)], *self._by_alias[key(name)]]
        found = found or [one for alias in aliases for one in self._by_name[key(alias)]]
        return self._best(found, name)

    def _best(self, found: list[BibleEntry], name: str) -> BibleEntry | None:
        homes = (home(self._db, one) for one in found)
        return min(homes, key=lambda one: (one.removed, key(one.name) != key(name)), default=None)


def _name(name: str) -> str:
    return " ".join(limits.checked(name, "A name", limits.TITLE).split())


def _free_name(db: Db, project_id: str, name: str, but: str | None = None) -> str:
    name = _name(name)
    others = select(BibleEntry.id, BibleEntry.name).where(
        BibleEntry.project_id == project_id, BibleEntry.id != but, ~col(BibleEntry.removed)
    )
    for entry_id, taken in db.exec(others).all():
        if key(taken) == key(name):
            raise Conflict(
                f"The story bible already has an entry named “{taken}”.",
                Remedy("open", BibleEntry.noun, entry_id),
            )
    return name


def _aliases(name: str, aliases: Iterable[str]) -> list[str]:
    given = dict.fromkeys(_name(alias) for alias in aliases if alias.strip())
    given.pop(name, None)
    if len(given) > MOST_ALIASES:
        raise TooMuch(f"An entry has at most {MOST_ALIASES} other names.")
    return list(given)


def _take_back(db: Db, entry: BibleEntry) -> None:
    """Only what its last merge handed over, from each entry that has held it since."""
    merged, names = _merged_at(db, entry), entry.names
    held = Fact.entry_id == home(db, entry).id
    for fact in db.exec(select(Fact).where(held, col(Fact.id).in_(_moved(entry, merged)))).all():
        revisions.revise(db, fact, entry_id=entry.id)
    holder = entry
    while holder.merged_into_id:
        holder = find(db, BibleEntry, holder.merged_into_id)
        earlier = revisions.as_of(db, holder, merged)
        own = earlier.aliases if earlier else []
        edit(db, holder, aliases=[one for one in holder.aliases if one in own or one not in names])


def _merged_at(db: Db, entry: BibleEntry) -> int:
    history = revisions.history(db, entry.id)
    return min(one.clock for one in takewhile(lambda one: one.state["merged_into_id"], history))


def _moved(entry: BibleEntry, merged: int) -> SelectOfScalar[str]:
    """A merge revises the facts and then the entry, with no other entry's revision between."""
    earlier, was = aliased(Revision), aliased(Revision)
    since = select(func.max(earlier.clock)).where(
        earlier.table == BibleEntry.__name__, earlier.clock < merged
    )
    return select(Revision.record_id).where(
        col(Revision.clock).between(since.scalar_subquery(), merged),
        was.record_id == Revision.record_id,
        was.number == Revision.number - 1,
        col(was.state)["entry_id"].as_string() == entry.id,
    )
