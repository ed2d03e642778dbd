"""Going back: a scene's revisions, snapshots and the trash."""

from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Form, Query
from fastapi.responses import Response

from app.core.diff import condensed, diff
from app.store import autosave, merged, prose, revisions, snapshots, trash, versions
from app.store.database import find, get
from app.store.snapshots import Snapshot
from app.store.tables import Project, Prose
from app.web.depends import Write
from app.web.page import Field, Page

router = APIRouter()

Number = Annotated[int | None, Query(ge=1, le=10**9)]
_AT_ONCE = 40


@router.get("/prose/{id}/history")
def history(
    id: str, page: Page, number: Number = None, newest: Number = None, snapshot: str | None = None
) -> Response:
    db, scene = page.db, find(page.db, Prose, id)
    named = find(db, Snapshot, snapshot) if snapshot else None
    shown = revisions.at(db, id, named.clock) if named else None
    gone = merged.of(db, scene)
    latest = gone.last.number if gone else scene.revision
    shown = shown or revisions.numbered(db, id, number or latest)
    listed = list(islice(versions.listed(db, id, newest or scene.revision), _AT_ONCE + 1))
    return page.show(
        "history.html",
        find(db, Project, scene.project_id),
        scene=scene,
        gone=gone,
        absorbed=merged.into(db, scene),
        held=prose.trashed_with(db, scene) if scene.removed else [],
        offers=autosave.offers(db, id),
        shown=shown,
        named=named,
        pieces=condensed(diff(shown.state["text"], scene.text)),
        versions=listed[:_AT_ONCE],
        newest=newest,
        older=listed[-1].number if len(listed) > _AT_ONCE else None,
        snapshots=snapshots.of(db, scene.project_id, scene),
    )


@router.post("/prose/{id}/restore")
def restore_revision(
    id: str, page: Page, write: Write, number: Annotated[int, Form(ge=1, le=10**9)]
) -> Response:
    write(lambda db: versions.restore(db, find(db, Prose, id), number))
    return page.go(f"/prose/{id}")


@router.post("/prose/{id}/snapshots")
def snapshot_scene(id: str, page: Page, write: Write, name: Field = "") -> Response:
    write(lambda db: snapshots.take(db, get(db, Prose, id), name))
    return page.stay()


@router.post("/projects/{id}/snapshots")
def snapshot_manuscript(id: str, page: Page, write: Write, name: Field = "") -> Response:
    write(lambda db: snapshots.take(db, get(db, Project, id), name))
    return page.stay()


@router.get("/snapshots/{id}")
def show_snapshot(id: str, page: Page) -> Response:
    snapshot = find(page.db, Snapshot, id)
    return page.show(
        "snapshot.html",
        get(page.db, Project, snapshot.project_id),
        snapshot=snapshot,
        changes=snapshots.changes(page.db, snapshot),
    )


@router.post("/snapshots/{id}/restore")
def restore_snapshot(id: str, page: Page, write: Write) -> Response:
    before = write(lambda db: snapshots.restore(db, find(db, Snapshot, id)))
    return page.go(f"/projects/{before.project_id}/prose")


@router.get("/trash")
def show_trash(
    page: Page, skip: Annotated[int, Query(ge=0, le=10**9)] = 0, deleted: bool = False
) -> Response:
    found = trash.contents(page.db, _AT_ONCE + 1, skip)
    older = skip + _AT_ONCE if len(found) > _AT_ONCE else None
    return page.show(
        "trash.html",
        discards=found[:_AT_ONCE],
        typed=trash.typed_into(page.db),
        older=older,
        deleted=deleted,
        aftermath=page.services.eraser.aftermath(page.db),
    )


@router.post("/trash/{id}/restore")
def restore_from_trash(id: str, page: Page, write: Write) -> Response:
    write(lambda db: trash.restore(db, id))
    return page.stay()
