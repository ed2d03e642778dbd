"""Where the data is, its backups, and going back to one."""

from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import Response
from starlette.background import BackgroundTask

from app.core.errors import Invalid, NotFound
from app.core.paths import command_for, expanded
from app.jobs.desk import Desk
from app.store import inventory
from app.web.page import Field, Page

router = APIRouter()


def _listed(desk: Desk) -> list[inventory.Group]:
    other = desk.settings.now.backup_folder
    # Opening a file that another program has put there could mix it with mentat's own log.
    database = None if desk.store.is_replaced else desk.store.path
    return inventory.grouped(database, [desk.backups.folder, *filter(None, [other])])


@router.get("/backups")
def show_backups(page: Page) -> Response:
    desk = page.desk
    other = desk.settings.now.backup_folder
    return page.show(
        "backups.html",
        desk=desk,
        other=other,
        is_same_disk=other and other.is_dir() and other.stat().st_dev == desk.data.stat().st_dev,
        groups=_listed(desk),
        command=command_for("backup", desk.data).strip("`"),
    )


@router.post("/backups")
def back_up(page: Page) -> Response:
    page.desk.backups.make()
    return page.stay()


@router.post("/backups/folder")
def choose_folder(page: Page, folder: Field = "") -> Response:
    chosen = expanded(folder.strip()) if folder.strip() else None
    if chosen and not chosen.is_absolute():
        raise Invalid("Give the folder's whole path, which starts with / or ~.")
    page.desk.backups.also_to(chosen)
    return back_up(page)


@router.post("/backups/restore")
def restore(page: Page, path: Field) -> Response:
    listed = (backup.path for group in _listed(page.desk) for backup in group.backups)
    if (backup := next((one for one in listed if str(one) == path), None)) is None:
        raise NotFound("That backup is no longer there.")
    page.desk.backups.spared = backup
    return _reopen(page, backup)


@router.post("/backups/decline")
def decline(page: Page) -> Response:
    """Go on with the database that is in the data folder."""
    page.desk.backups.decline()
    return _reopen(page, None) if page.desk.store.is_replaced else page.stay()


def _reopen(page: Page, backup: Path | None) -> Response:
    response = page.show("reopening.html")
    response.headers["Refresh"] = "3; url=/backups"  # For a form that was sent before htmx loaded.
    response.background = BackgroundTask(page.desk.reopening.ask, backup)
    return response
