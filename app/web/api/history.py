"""Revisions, snapshots and the trash."""

from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Path, Query
from pydantic import BaseModel

from app.jobs.erasing import Aftermath
from app.store import revisions, snapshots, trash, versions
from app.store.database import find, get
from app.store.snapshots import Snapshot
from app.store.tables import Project, Prose, Revision
from app.store.trash import Discard
from app.store.versions import Version
from app.web.depends import ReadOnlyDb, TheServices, Write

router = APIRouter()

Number = Annotated[int, Path(ge=1, le=10**9)]
_AT_ONCE = 100


class SnapshotName(BaseModel):
    name: str


@router.get("/prose/{id}/revisions")
def list_revisions(
    id: str, db: ReadOnlyDb, newest: Annotated[int | None, Query(ge=1, le=10**9)] = None
) -> list[Version]:
    return list(islice(versions.listed(db, id, newest or find(db, Prose, id).revision), _AT_ONCE))


@router.get("/prose/{id}/revisions/{number}")
def read_revision(id: str, number: Number, db: ReadOnlyDb) -> Revision:
    return revisions.numbered(db, find(db, Prose, id).id, number)


@router.post("/prose/{id}/revisions/{number}/restore")
def restore_revision(id: str, number: Number, write: Write) -> Prose:
    return write(lambda db: versions.restore(db, find(db, Prose, id), number))


@router.get("/projects/{id}/snapshots")
def list_manuscript_snapshots(id: str, db: ReadOnlyDb) -> list[Snapshot]:
    return snapshots.of(db, get(db, Project, id).id)


@router.post("/projects/{id}/snapshots", status_code=201)
def snapshot_manuscript(id: str, body: SnapshotName, write: Write) -> Snapshot:
    return write(lambda db: snapshots.take(db, get(db, Project, id), body.name))


@router.get("/prose/{id}/snapshots")
def list_scene_snapshots(id: str, db: ReadOnlyDb) -> list[Snapshot]:
    scene = find(db, Prose, id)
    return snapshots.of(db, scene.project_id, scene)


@router.post("/prose/{id}/snapshots", status_code=201)
def snapshot_scene(id: str, body: SnapshotName, write: Write) -> Snapshot:
    return write(lambda db: snapshots.take(db, get(db, Prose, id), body.name))


@router.post("/snapshots/{id}/restore")
def restore_snapshot(id: str, write: Write) -> Snapshot:
    return write(lambda db: snapshots.restore(db, find(db, Snapshot, id)))


@router.get("/trash")
def list_trash(db: ReadOnlyDb) -> list[Discard]:
    return trash.contents(db)


@router.post("/trash/{id}/restore")
def restore_from_trash(id: str, write: Write) -> trash.Trashable:
    return write(lambda db: trash.restore(db, id))


@router.delete("/trash/{id}")
def delete_for_good(id: str, services: TheServices) -> Aftermath:
    """Takes what is in the trash, a retired intent, a session or a dictation."""
    return services.eraser.erase(id)
