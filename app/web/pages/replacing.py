"""Find and replace in a whole manuscript."""

from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from app.store import occurrences, replacing
from app.store.database import get
from app.store.occurrences import SoughtText
from app.store.replacing import Replacement
from app.store.tables import Project
from app.web.depends import Write
from app.web.page import Field, Page
from app.web.paging import Paging, Skip

router = APIRouter()

_AT_ONCE = 100
_UNDOABLE = 5


@router.get("/projects/{id}/find")
def find(
    id: str,
    page: Page,
    find: str = "",
    replace: str = "",
    whole_words: bool = False,
    match_case: bool = False,
    preview: bool = False,
    skip: Skip = 0,
) -> Response:
    project, sought = get(page.db, Project, id), SoughtText(find, whole_words, match_case)
    found = occurrences.find(page.db, id, sought) if find else []
    paging = Paging(sum(len(one.spans) for one in found), _AT_ONCE, skip)
    places = ((one, number) for one in found for number in range(len(one.spans)))
    shown = islice(places, paging.skip, paging.stop)
    return page.show(
        "find.html",
        project,
        sought=sought,
        replacement=replacing.checked(replace),
        is_preview=preview or bool(replace),
        scenes=len(found),
        places=[(one, one.occurrence(number)) for one, number in shown],
        paging=paging,
        made=replacing.latest(page.db, id, _UNDOABLE),
    )


@router.post("/projects/{id}/replace")
def replace(
    id: str,
    page: Page,
    write: Write,
    count: Annotated[int, Form()],
    find: Field = "",
    replace: Field = "",
    whole_words: Annotated[bool, Form()] = False,
    match_case: Annotated[bool, Form()] = False,
) -> Response:
    sought = SoughtText(find, whole_words, match_case)
    write(lambda db: replacing.replace(db, id, sought, replace, count))
    return page.go(f"/projects/{id}/find")


@router.post("/replacements/{id}/undo")
def undo(id: str, page: Page, write: Write) -> Response:
    write(lambda db: replacing.undo(db, get(db, Replacement, id)))
    return page.stay()
