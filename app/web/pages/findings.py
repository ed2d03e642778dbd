"""The lists that the passes over a manuscript make: continuity, consequences and the argument."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from app.core.words import BookPass
from app.jobs import passes, records
from app.store import coverage, findings
from app.store.database import Db, get
from app.store.outline import Outline
from app.store.tables import Finding, Intent, Project, Proposal, Prose
from app.web.depends import Write
from app.web.page import Page
from app.web.paging import Paging, Skip

router = APIRouter()

_AT_ONCE = 50


@dataclass(frozen=True)
class FindingList:
    outline: Outline
    items: Sequence[Finding]
    """One page of them, with what is settled last."""
    paging: Paging
    open: int


def _list(
    db: Db, project: Project, kind: BookPass, skip: int, subject_id: str | None = None
) -> FindingList:
    outline = Outline.of(db, project.id)
    found = findings.of(db, outline, project.id, kind, subject_id)
    paging = Paging(len(found), _AT_ONCE, skip)
    shown = paging.of(sorted(found, key=lambda one: one.settled))
    return FindingList(outline, shown, paging, sum(not one.settled for one in found))


@router.get("/projects/{id}/continuity")
def continuity(id: str, page: Page, skip: Skip = 0) -> Response:
    db, project = page.db, get(page.db, Project, id)
    found = _list(db, project, BookPass.CONTINUITY, skip)
    whole = passes.latest(db, BookPass.CONTINUITY, id)
    return page.show(
        "continuity.html",
        project,
        found=found,
        job=whole if whole and whole.live else records.latest(db, BookPass.CONTINUITY, id),
        gaps=coverage.gaps(db, id, found.outline.nodes),
        is_current=passes.is_current(db, whole),
    )


@router.post("/projects/{id}/continuity")
def check_continuity(id: str, page: Page, write: Write) -> Response:
    write(lambda db: passes.start_continuity(db, get(db, Project, id)))
    return page.go(f"/projects/{id}/continuity")


@router.post("/prose/{id}/continuity")
def check_continuity_of_prose(id: str, page: Page, write: Write) -> Response:
    job = write(lambda db: passes.start_continuity(db, get(db, Prose, id)))
    if len(Outline.of(page.db, job.project_id or "").under(id)) > 1:
        return page.go(f"/projects/{job.project_id}/continuity")
    return page.stay()


@router.get("/projects/{id}/argument")
def argument(id: str, page: Page, skip: Skip = 0) -> Response:
    project, job = get(page.db, Project, id), passes.latest(page.db, BookPass.ARGUMENT, id)
    found = _list(page.db, project, BookPass.ARGUMENT, skip)
    return page.show(
        "argument.html", project, found=found, job=job, is_current=passes.is_current(page.db, job)
    )


@router.post("/projects/{id}/argument")
def interrogate_argument(id: str, page: Page, write: Write) -> Response:
    write(lambda db: passes.start_argument(db, get(db, Project, id)))
    return page.go(f"/projects/{id}/argument")


@router.get("/projects/{id}/consequences")
def changes(id: str, page: Page) -> Response:
    project = get(page.db, Project, id)
    return page.show("consequence_lists.html", project, changes=passes.changes(page.db, id))


def _consequences(page: Page, subject: Intent | Proposal, skip: int) -> Response:
    project = passes.project_of(page.db, subject)
    job = passes.latest_consequences(page.db, subject)
    return page.show(
        "consequences.html",
        project,
        subject=subject,
        found=_list(page.db, project, BookPass.CONSEQUENCES, skip, subject.id),
        job=job,
        is_current=passes.is_current(page.db, job),
        is_reworded=job and job.request.get("wording") != passes.wording(subject),
    )


@router.get("/intents/{id}/consequences")
def consequences_of_intent(id: str, page: Page, skip: Skip = 0) -> Response:
    return _consequences(page, get(page.db, Intent, id), skip)


@router.post("/intents/{id}/consequences")
def find_consequences_of_intent(id: str, page: Page, write: Write) -> Response:
    write(lambda db: passes.start_consequences(db, get(db, Intent, id)))
    return page.go(f"/intents/{id}/consequences")


@router.get("/proposals/{id}/consequences")
def consequences_of_proposal(id: str, page: Page, skip: Skip = 0) -> Response:
    return _consequences(page, get(page.db, Proposal, id), skip)


@router.post("/proposals/{id}/consequences")
def find_consequences_of_proposal(id: str, page: Page, write: Write) -> Response:
    write(lambda db: passes.start_consequences(db, get(db, Proposal, id)))
    return page.go(f"/proposals/{id}/consequences")


@router.post("/findings/{id}/settle")
def settle(id: str, page: Page, write: Write, settled: Annotated[bool, Form()]) -> Response:
    write(lambda db: get(db, Finding, id).sqlmodel_update({"settled": settled}))
    return page.stay()
