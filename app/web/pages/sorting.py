"""Asking for the inbox to be sorted."""

from fastapi import APIRouter
from fastapi.responses import Response

from app.core.words import ProposalKind, Request
from app.jobs.propose import common, sorting
from app.proposals import queue
from app.web.depends import Write
from app.web.page import Page
from app.web.request_status import outcome

router = APIRouter()


@router.get("/inbox/sort")
def show_sorting(page: Page) -> Response:
    job = common.latest(page.db, Request.SORT, sorting.INBOX)
    sortings = queue.of_kind(page.db, ProposalKind.SORTING)
    return page.show("sort.html", outcome=outcome(page.db, job, sortings))


@router.post("/inbox/sort")
def ask_for_sorting(page: Page, write: Write) -> Response:
    write(sorting.start)
    return page.go("/inbox/sort")
