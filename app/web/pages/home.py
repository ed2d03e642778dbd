"""The first page: the box, the projects, what is to do, and the inbox."""

from fastapi import APIRouter
from fastapi.responses import Response

from app import sample
from app.store import notes, projects, tasks
from app.web.depends import Write
from app.web.page import Field, Page
from app.web.pages import dictations, models
from app.web.pages.notes import AT_ONCE, filing
from app.web.paging import Skip

router = APIRouter()

_TASKS_SHOWN = 3


@router.get("/")
def home(page: Page, skip: Skip = 0) -> Response:
    inbox = notes.latest(page.db, None, AT_ONCE + 1, skip=skip)
    return page.show(
        "home.html",
        projects=projects.every(page.db),
        lately=projects.latest_first(page.db),
        tasks=tasks.listed(page.db, None, _TASKS_SHOWN),
        inbox=inbox[:AT_ONCE],
        older=skip + AT_ONCE if inbox[AT_ONCE:] else None,
        filing=filing(page),
        unheard=dictations.unheard(page.db),
        model_list=None if page.services.settings.now.model else models.model_list(page),
    )


@router.post("/throw")
def throw(page: Page, write: Write, text: Field = "", project_id: Field = "") -> Response:
    write(lambda db: notes.throw(db, text, project_id or None))
    return page.stay()


@router.post("/sample")
def load_sample(page: Page, write: Write) -> Response:
    return page.go(f"/projects/{write(sample.load).id}")
