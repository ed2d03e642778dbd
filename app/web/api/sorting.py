"""Asking for the inbox to be sorted."""

from fastapi import APIRouter

from app.jobs.propose import sorting
from app.web.api.jobs import JobView, view
from app.web.depends import TheServices, Write

router = APIRouter()


@router.post("/inbox/sort", status_code=202)
def sort_inbox(write: Write, services: TheServices) -> JobView:
    return view(write(sorting.start), services)
