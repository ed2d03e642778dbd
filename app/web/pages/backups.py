"""Where the data is, its backups, and going back to one."""

from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import Response
from starlette.background import BackgroundTask

from app.core.errors import Invalid, NotFound
from app.core.paths import command_for, expanded
from app.jobs.services import Services
from app.store import inventory
from app.web.page import Field, Page

router = APIRouter()


def _listed(services: Services) -> list[inventory.Group]:
    other = services.settings.now.backup_folder
    # Opening a file that another program has put there could mix it with mentat's own log.
    database = None if services.store.is_replaced else services.store.path
    return inventory.grouped(database, [services.backups.folder, *filter(None, [other])])


@router.get("/backups")
def show_backups(page: Page) -> Response:
    services = page.services
    other = services.settings.now.backup_folder
    return page.show(
        "backups.html",
        services=services,
        other=other,
        is_same_disk=other
        and other.is_dir()
        and other.stat().st_dev == services.data.stat().st_dev,
        groups=_listed(services),
        command=command_for("backup", services.data).strip("`"),
    )


@router.post("/backups")
def back_up(page: Page) -> Response:
    page.services.backups.make()
    return page.stay()


@router.post("/backups/folder")
def choose_folder(page: Page, folder: Field = "") -> Response:
    chosen = expanded(folder.strip()) if folder.strip() else None
    if chosen and not chosen.is_absolute():
        raise Invalid("Give the folder's whole path, which starts with / or ~.")
    page.services.backups.also_to(chosen)
    return back_up(page)


@router.post("/backups/restore")
def restore(page: Page, path: Field) -> Response:
    listed = (backup.path for group in _listed(page.services) for backup in group.backups)
    if (backup := next((one for one in listed if str(one) == path), None)) is None:
        raise NotFound("That backup is no longer there.")
    page.services.backups.spared = backup
    return _reopen(page, backup)


@router.post("/backups/decline")
def decline(page: Page) -> Response:
    """Go on with the database that is in the data folder."""
    page.services.backups.decline()
    return _reopen(page, None) if page.services.store.is_replaced else page.stay()


def _reopen(page: Page, backup: Path | None) -> Response:
    response = page.show("reopening.html")
    response.headers["Refresh"] = "3; url=/backups"  # For a form that was sent before htmx loaded.
    response.background = BackgroundTask(page.services.reopening.ask, backup)
    return response
