"""The passes over a manuscript, and what they have found."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel

from app.core.words import BookPass
from app.jobs import passes
from app.store import findings
from app.store.database import Db, get
from app.store.outline import Outline
from app.store.tables import Finding, Intent, Project, Proposal, Prose
from app.web.api.jobs import JobView, view
from app.web.depends import ReadOnlyDb, TheServices, Write

router = APIRouter()


class FindingEdit(BaseModel):
    settled: bool
    """Deliberate, or ticked off."""


def _listed(
    db: Db, project_id: str, kind: BookPass, subject_id: str | None = None
) -> list[dict[str, Any]]:
    found = findings.of(db, Outline.of(db, project_id), project_id, kind, subject_id)
    return [findings.described(one) for one in found]


@router.post("/projects/{id}/continuity", status_code=202)
def check_continuity(id: str, write: Write, services: TheServices) -> JobView:
    return view(write(lambda db: passes.start_continuity(db, get(db, Project, id))), services)


@router.get("/projects/{id}/continuity")
def list_continuity(id: str, db: ReadOnlyDb) -> list[dict[str, Any]]:
    return _listed(db, get(db, Project, id).id, BookPass.CONTINUITY)


@router.post("/prose/{id}/continuity", status_code=202)
def check_continuity_of_prose(id: str, write: Write, services: TheServices) -> JobView:
    return view(write(lambda db: passes.start_continuity(db, get(db, Prose, id))), services)


@router.get("/prose/{id}/continuity")
def list_continuity_of_prose(id: str, db: ReadOnlyDb) -> list[dict[str, Any]]:
    return _listed(db, get(db, Prose, id).project_id, BookPass.CONTINUITY, id)


@router.post("/intents/{id}/consequences", status_code=202)
def find_consequences_of_intent(id: str, write: Write, services: TheServices) -> JobView:
    return view(write(lambda db: passes.start_consequences(db, get(db, Intent, id))), services)


@router.get("/intents/{id}/consequences")
def list_consequences_of_intent(id: str, db: ReadOnlyDb) -> list[dict[str, Any]]:
    return _listed(db, get(db, Intent, id).project_id, BookPass.CONSEQUENCES, id)


@router.post("/proposals/{id}/consequences", status_code=202)
def find_consequences_of_proposal(id: str, write: Write, services: TheServices) -> JobView:
    return view(write(lambda db: passes.start_consequences(db, get(db, Proposal, id))), services)


@router.get("/proposals/{id}/consequences")
def list_consequences_of_proposal(id: str, db: ReadOnlyDb) -> list[dict[str, Any]]:
    return _listed(db, passes.project_of(db, get(db, Proposal, id)).id, BookPass.CONSEQUENCES, id)


@router.post("/projects/{id}/interrogate", status_code=202)
def interrogate_argument(id: str, write: Write, services: TheServices) -> JobView:
    return view(write(lambda db: passes.start_argument(db, get(db, Project, id))), services)


@router.get("/projects/{id}/argument")
def list_argument(id: str, db: ReadOnlyDb) -> list[dict[str, Any]]:
    return _listed(db, get(db, Project, id).id, BookPass.ARGUMENT)


@router.patch("/findings/{id}")
def settle_finding(id: str, body: FindingEdit, write: Write) -> dict[str, Any]:
    settled = write(lambda db: get(db, Finding, id).sqlmodel_update(body))
    return findings.described(settled)
