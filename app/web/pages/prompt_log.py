"""The page that shows the prompts behind one reply."""

from fastapi import APIRouter
from fastapi.responses import Response

from app.core.errors import NotFound
from app.store import mentions, prompt_log
from app.store.database import find, get
from app.store.prompt_log import PromptLog
from app.store.tables import Job, Project
from app.web.page import Page

router = APIRouter()

_LEFT_OUT_LISTED = 200


@router.get("/jobs/{id}/sight")
def show_prompt_log(id: str, page: Page) -> Response:
    db, job = page.db, get(page.db, Job, id)
    if not (job.result and (log := db.get(PromptLog, id))):
        raise NotFound("There is no record of what the model saw for this.")
    left_out = (mentions.recall(db, one) for one in job.result["left_out"][-_LEFT_OUT_LISTED:])
    return page.show(
        "prompt_log.html",
        find(db, Project, job.project_id or ""),
        job=job,
        log=log,
        calls=list(prompt_log.calls(db, log)),
        left_out=list(filter(None, left_out)),
    )
