"""Deleting for good, after being shown what goes."""

from fastapi import APIRouter
from fastapi.responses import Response

from app.store import erasing
from app.web.page import Page

router = APIRouter()


@router.get("/trash/{id}/delete")
def confirm(id: str, page: Page) -> Response:
    plan = erasing.plan(page.db, erasing.erasable(page.db, id))
    return page.show("erase.html", plan=plan, losses=plan.losses(page.db))


@router.post("/trash/{id}/delete")
def delete(id: str, page: Page) -> Response:
    page.db.close()  # An open reading would keep the old pages in SQLite's log.
    page.services.eraser.erase(id)
    return page.go("/trash?deleted=true")
