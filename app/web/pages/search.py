"""Search, as a page and as the command palette's results; and the list that `@` opens."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import Response

from app.store import mentions, notes, search
from app.store.database import get
from app.store.tables import Project
from app.web.depends import ReadOnlyDb
from app.web.page import Page
from app.web.rendering import render

router = APIRouter()

_PLACES = {
    "Throw an idea": "/",
    "Review proposals": "/review",
    "All tasks": "/tasks",
    "Settings": "/settings",
    "Import a project": "/import",
    "Voice cards": "/voice",
    "Tools": "/tools",
    "Models": "/models",
    "Backups": "/backups",
    "Trash": "/trash",
}
_IN_A_PROJECT = {
    "Question an idea": "",
    "Notes": "/notes",
    "Intents": "/intents",
    "Manuscript": "/prose",
    "Story bible": "/bible",
    "Tasks": "/tasks",
    "Check against intents": "/drift",
    "Check continuity": "/continuity",
    "Consequences of a change": "/consequences",
    "Question the argument": "/argument",
    "Read the manuscript": "/read",
    "Find and replace": "/find",
    "Comments": "/comments",
    "Restructure": "/restructure",
    "Import into this project": "/import",
    "Export": "/export",
}
_OFFERED_UNASKED = 6
_AT_ONCE = 30


@router.get("/search")
def find(
    page: Page, q: str = "", within: str = "", skip: Annotated[int, Query(ge=0, le=10**6)] = 0
) -> Response:
    project = page.db.get(Project, within) if within else None
    places = {name: f"/projects/{within}{path}" for name, path in _IN_A_PROJECT.items() if project}
    wanted = q.strip().casefold()
    hits = search.find(page.db, q, most=_AT_ONCE + 1, skip=skip)
    return page.show(
        "search.html",
        project,
        query=q,
        places={name: url for name, url in (places | _PLACES).items() if wanted in name.casefold()},
        hits=hits[:_AT_ONCE],
        more=skip + _AT_ONCE if hits[_AT_ONCE:] else None,
    )


@router.get("/projects/{id}/mentions")
def offer_mentions(id: str, db: ReadOnlyDb, q: str = "") -> Response:
    get(db, Project, id)
    found = mentions.candidates(db, id, q) if q.strip() else notes.latest(db, id, _OFFERED_UNASKED)
    return render("parts/mentions.html", found=[(one.noun, mentions.label(one)) for one in found])
