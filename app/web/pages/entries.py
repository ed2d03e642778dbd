"""One entry of the story bible, and one of its facts."""

from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from app.core.words import BibleKind
from app.store import bible, facts, revisions
from app.store.appearances import Appearances
from app.store.bible import BibleEntry, Fact
from app.store.database import Db, find, get
from app.store.outline import Outline
from app.store.tables import Project
from app.web.depends import Write
from app.web.page import Field, Page
from app.web.paging import Paging, Skip

router = APIRouter()

_FACTS_AT_ONCE = 50
_MENTIONS_AT_ONCE = 20
Base = Annotated[int | None, Form()]


@router.get("/entries/{id}")
def show_entry(
    id: str, page: Page, chapter: str = "", skip: Skip = 0, skip_facts: Skip = 0
) -> Response:
    db = page.db
    entry = get(db, BibleEntry, bible.home(db, find(db, BibleEntry, id)).id)
    outline = Outline.of(db, entry.project_id)
    placed, chosen = facts.of(db, entry, outline), outline.get(chapter)
    appearances = Appearances(db, outline, entry.project_id, entry.names)
    paging = Paging(appearances.count(chosen), _MENTIONS_AT_ONCE, skip)
    return page.show(
        "entry.html",
        get(db, Project, entry.project_id),
        entry=entry,
        outline=outline,
        facts=placed,
        fact_paging=Paging(len(placed), _FACTS_AT_ONCE, skip_facts),
        strip=appearances.by_chapter(),
        chapter=chosen,
        mentions=appearances.listed(paging.skip, paging.size, chosen),
        paging=paging,
        others=[one for one in bible.of(db, entry.project_id) if one is not entry],
    )


@router.post("/entries/{id}")
def edit_entry(
    id: str,
    page: Page,
    write: Write,
    revision: Base = None,
    name: Field = "",
    kind: Annotated[BibleKind | None, Form()] = None,
    aliases: Field = "",
) -> Response:
    others = aliases.split("\n")
    write(
        lambda db: bible.edit(
            db, get(db, BibleEntry, id), base=revision, name=name, kind=kind, aliases=others
        )
    )
    return page.stay()


@router.post("/entries/{id}/merge")
def merge_entry(id: str, page: Page, write: Write, into_id: Field = "") -> Response:
    kept = write(lambda db: bible.merge(db, get(db, BibleEntry, id), get(db, BibleEntry, into_id)))
    return page.go(f"/entries/{kept.id}")


@router.post("/entries/{id}/trash")
def trash_entry(id: str, page: Page, write: Write) -> Response:
    entry = write(lambda db: bible.trash(db, get(db, BibleEntry, id)))
    return page.go(f"/projects/{entry.project_id}/bible")


@router.post("/entries/{id}/facts")
def add_fact(id: str, page: Page, write: Write, text: Field = "", prose_id: Field = "") -> Response:
    write(lambda db: facts.state(db, get(db, BibleEntry, id), text, prose_id))
    return page.stay()


@router.get("/facts/{id}")
def show_fact(id: str, page: Page) -> Response:
    db, fact = page.db, get(page.db, Fact, id)
    entry = get(db, BibleEntry, fact.entry_id)
    return page.show(
        "fact.html",
        get(db, Project, entry.project_id),
        entry=entry,
        placed=facts.placed(db, entry.project_id, [fact])[0],
        outline=Outline.of(db, entry.project_id),
        history=revisions.wordings(db, id),
    )


@router.post("/facts/{id}")
def reword_fact(
    id: str, page: Page, write: Write, revision: Base = None, text: Field = ""
) -> Response:
    write(lambda db: facts.reword(db, get(db, Fact, id), text, base=revision))
    return page.stay()


@router.post("/facts/{id}/end")
def end_fact(id: str, page: Page, write: Write, prose_id: Field = "", text: Field = "") -> Response:
    def end(db: Db) -> Fact:
        fact = get(db, Fact, id)
        return facts.change(db, fact, prose_id, text) if text else facts.end(db, fact, prose_id)

    return page.go(f"/entries/{write(end).entry_id}")


@router.post("/facts/{id}/trash")
def trash_fact(id: str, page: Page, write: Write) -> Response:
    return page.go(f"/entries/{write(lambda db: facts.trash(db, get(db, Fact, id))).entry_id}")
