"""The manuscript, and the editor."""

from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from app.core.diff import condensed, diff
from app.core.words import BookPass
from app.jobs import interrogating, passes
from app.store import (
    autosave,
    comments,
    coverage,
    findings,
    merged,
    prose,
    sessions,
    snapshots,
    sparring,
)
from app.store.autosave import Keep, Sitting
from app.store.database import Db, find, get
from app.store.outline import Outline
from app.store.tables import Project, Prose, Session
from app.web.depends import ReadOnlyDb, Write
from app.web.page import Field, Page
from app.web.pages.drift import ProseStatus
from app.web.rendering import render

router = APIRouter()

_SESSIONS_OFFERED = 12


@router.get("/projects/{id}/prose")
def manuscript(id: str, page: Page) -> Response:
    project, outline = get(page.db, Project, id), Outline.of(page.db, id)
    return page.show(
        "manuscript.html", project, outline=outline, snapshots=snapshots.of(page.db, id)
    )


@router.post("/projects/{id}/prose")
def append(id: str, page: Page, write: Write, title: Field = "", text: Field = "") -> Response:
    return page.go(f"/prose/{write(lambda db: prose.append(db, id, title, text)).id}")


@router.get("/projects/{id}/outline")
def outline_rows(id: str, db: ReadOnlyDb) -> Response:
    """Apart from the pages, which would otherwise send all of it each time that they refresh."""
    outline = Outline.of(db, get(db, Project, id).id)
    return render("parts/outline_rows.html", outline=outline, contested=autosave.contested(db))


@router.get("/prose/{id}")
def editor(id: str, page: Page) -> Response:
    """All that surrounds the text. The text is fetched once any unsent save has been delivered."""
    db, scene = page.db, find(page.db, Prose, id)
    # A tab that only refreshes itself stays where it is, since the writer may be typing in it.
    if scene.removed and "hx-request" not in page.request.headers:
        home = merged.home(db, scene)
        return page.go(f"/prose/{home.id}/history" if home.removed else f"/prose/{home.id}")
    verdict = ProseStatus.of(db, get(db, Prose, id))
    return page.show(
        "editor.html",
        find(db, Project, scene.project_id),
        scene=scene,
        verdict=verdict,
        lineage=verdict.outline.lineage(id),
        findings=findings.beside(db, verdict.outline, id),
        comments=comments.on(db, id),
        continuity=passes.latest(db, BookPass.CONTINUITY, scene.project_id, id),
        gaps=coverage.gaps(db, scene.project_id, verdict.outline.under(id)),
        rivals=[
            (offer, condensed(diff(scene.text, offer.text)))
            for offer in autosave.offers(db, id)[:1]
        ],
        drafts=sparring.with_own_words(db, scene.project_id),
    )


@router.get("/projects/{id}/beside")
def what_can_stand_beside(id: str, page: Page) -> Response:
    project = get(page.db, Project, id)
    return page.show("beside.html", project, sessions=sessions.of(page.db, id)[:_SESSIONS_OFFERED])


@router.post("/rivals/{id}/choose")
def choose(id: str, page: Page, write: Write, keep: Annotated[Keep, Form()]) -> Response:
    write(lambda db: autosave.choose(db, find(db, Sitting, id), keep))
    return page.stay()


@router.post("/prose/{id}/interrogate")
def interrogate(id: str, page: Page, write: Write, passage: Field = "") -> Response:
    def start(db: Db) -> Session:
        session = sessions.start(db, get(db, Prose, id).project_id)
        interrogating.start(db, session, passage)
        return session

    return page.go(f"/sessions/{write(start).id}")
