"""The story bible: its entries, their facts and their mentions."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel

from app.core.words import BibleKind
from app.jobs.propose import bible as bible_job
from app.store import bible, facts, revisions
from app.store.appearances import Appearances
from app.store.bible import BibleEntry, Fact
from app.store.citations import Fate
from app.store.database import Db, get
from app.store.facts import PlacedFact
from app.store.outline import Outline
from app.store.tables import Project
from app.web.api.jobs import JobView, view
from app.web.bodies import Few, TextBody
from app.web.depends import ReadOnlyDb, TheServices, Write

router = APIRouter()


class NewEntry(BaseModel):
    name: str
    kind: BibleKind = BibleKind.PERSON
    aliases: Few[list[str]] = []


class EntryEdit(BaseModel):
    revision: int | None = None
    name: str | None = None
    kind: BibleKind | None = None
    aliases: Few[list[str]] | None = None


class EntryMerge(BaseModel):
    into_id: str


class NewFact(TextBody):
    prose_id: str | None = None


class FactEdit(BaseModel):
    revision: int | None = None
    text: str | None = None
    ends_at_id: str | None = None
    """The first scene in which it no longer holds. With null, it holds to the end."""


class FactChange(TextBody):
    prose_id: str


class FactView(BaseModel):
    id: str
    revision: int
    text: str
    prose_id: str | None
    quote: str
    fate: Fate
    """What has become of the sentence that it cites."""
    ends_at_id: str | None


class EntryView(BaseModel):
    id: str
    revision: int
    name: str
    kind: BibleKind
    aliases: list[str]
    facts: list[FactView]


class MentionView(BaseModel):
    prose_id: str
    quote: str
    start: int


def _entry_view(entry: BibleEntry, placed: list[PlacedFact]) -> EntryView:
    own = [
        FactView(
            **one.fact.model_dump(include={"id", "revision", "text"}),
            prose_id=one.citation.scene.id if one.citation.scene else None,
            quote=one.citation.quote,
            fate=one.citation.fate,
            ends_at_id=one.ends_at.id if one.ends_at else None,
        )
        for one in placed
    ]
    return EntryView(**entry.model_dump(), facts=own)


@router.post("/projects/{id}/distill", status_code=202)
def distill_manuscript(id: str, write: Write, services: TheServices) -> JobView:
    return view(write(lambda db: bible_job.start(db, id)), services)


@router.get("/projects/{id}/bible")
def list_entries(id: str, db: ReadOnlyDb) -> list[EntryView]:
    return [_entry_view(*each) for each in facts.by_entry(db, get(db, Project, id).id)]


@router.post("/projects/{id}/bible", status_code=201)
def add_entry(id: str, body: NewEntry, write: Write) -> BibleEntry:
    return write(lambda db: bible.start(db, id, body.name, body.kind, body.aliases))


@router.get("/entries/{id}")
def read_entry(id: str, db: ReadOnlyDb) -> EntryView:
    entry = get(db, BibleEntry, id)
    return _entry_view(entry, facts.of(db, entry))


@router.patch("/entries/{id}")
def edit_entry(id: str, body: EntryEdit, write: Write) -> BibleEntry:
    changes = body.model_dump(exclude={"revision"})
    return write(lambda db: bible.edit(db, get(db, BibleEntry, id), base=body.revision, **changes))


@router.delete("/entries/{id}")
def trash_entry(id: str, write: Write) -> BibleEntry:
    return write(lambda db: bible.trash(db, get(db, BibleEntry, id)))


@router.post("/entries/{id}/merge")
def merge_entry(id: str, body: EntryMerge, write: Write) -> BibleEntry:
    return write(
        lambda db: bible.merge(db, get(db, BibleEntry, id), get(db, BibleEntry, body.into_id))
    )


@router.get("/entries/{id}/mentions")
def list_mentions(
    id: str,
    db: ReadOnlyDb,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    skip: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> list[MentionView]:
    entry = get(db, BibleEntry, id)
    every = Appearances(db, Outline.of(db, entry.project_id), entry.project_id, entry.names)
    return [
        MentionView(prose_id=one.scene.id, quote=one.sentence.text, start=one.sentence.start)
        for one in every.listed(skip, limit)
    ]


@router.post("/entries/{id}/facts", status_code=201)
def add_fact(id: str, body: NewFact, write: Write) -> Fact:
    return write(lambda db: facts.state(db, get(db, BibleEntry, id), body.text, body.prose_id))


@router.patch("/facts/{id}")
def edit_fact(id: str, body: FactEdit, write: Write) -> Fact:
    def edit(db: Db) -> Fact:
        fact = revisions.revise(db, get(db, Fact, id), base=body.revision)
        if "ends_at_id" in body.model_fields_set:
            facts.end(db, fact, body.ends_at_id)
        return fact if body.text is None else facts.reword(db, fact, body.text)

    return write(edit)


@router.post("/facts/{id}/change", status_code=201)
def change_fact(id: str, body: FactChange, write: Write) -> Fact:
    return write(lambda db: facts.change(db, get(db, Fact, id), body.prose_id, body.text))


@router.delete("/facts/{id}")
def trash_fact(id: str, write: Write) -> Fact:
    return write(lambda db: facts.trash(db, get(db, Fact, id)))
