"""Stopping a job, and trying it again."""

from fastapi import APIRouter
from fastapi.responses import Response

from app.jobs import records
from app.store.database import get
from app.store.tables import Job
from app.web.depends import Write
from app.web.page import Page

router = APIRouter()


@router.post("/jobs/{id}/cancel")
def cancel(id: str, page: Page) -> Response:
    page.services.runner.cancel(id)
    return page.stay()


@router.post("/jobs/{id}/retry")
def retry(id: str, page: Page, write: Write) -> Response:
    write(lambda db: records.retry(db, get(db, Job, id)))
    return page.stay()
