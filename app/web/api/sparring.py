"""Sparring drafts, while the writer works on them."""

from fastapi import APIRouter

from app.store import sparring
from app.store.database import get
from app.store.sparring import Rewrite
from app.store.tables import Project, Proposal
from app.web.api.prose import Autosave, Saved
from app.web.depends import ReadOnlyDb, Write

router = APIRouter()


@router.get("/projects/{id}/drafts")
def list_unadopted_drafts(id: str, db: ReadOnlyDb) -> list[Proposal]:
    return sparring.unadopted(db, get(db, Project, id).id)


@router.get("/drafts/{id}")
def read_rewrite(id: str, db: ReadOnlyDb) -> Rewrite:
    return sparring.rewrite_of(db, sparring.draft(db, id))


@router.put("/drafts/{id}/text")
def autosave_rewrite(id: str, body: Autosave, write: Write) -> Saved:
    rewrite = write(lambda db: sparring.save(db, sparring.draft(db, id), body.sent()))
    return Saved(revision=rewrite.revision)
