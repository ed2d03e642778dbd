"""Bringing files in, with a preview first, and taking the work away."""

from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from app.core.watch import Watch
from app.core.words import ProseKind
from app.exchange import differences, limits
from app.exchange.blocks import ends_a_sentence
from app.exchange.choices import UNMENDED, Keep, KeepAll, Mending, ReadAs
from app.exchange.report import MOSTLY_EMPTY, ImportReport, PreviewParagraph, paragraphs
from app.jobs import importing, records
from app.store.database import Db, get
from app.store.origins import Origin
from app.store.outline import Outline
from app.store.tables import Job, Project
from app.web.api.exchange import Sent, uploading_router
from app.web.depends import Write
from app.web.page import Page

router, _uploading = APIRouter(), uploading_router()

_DIFFERENCES_AT_ONCE = 10
_PARAGRAPHS_AT_ONCE = 20_000
_CHAPTERS = (ProseKind.PART, ProseKind.CHAPTER)


@_uploading.post("/import")
def upload_as_project(page: Page, sent: Sent) -> Response:
    return page.go(f"/imports/{sent.start(None).id}")


@_uploading.post("/projects/{id}/import")
def upload_into(id: str, page: Page, sent: Sent) -> Response:
    return page.go(f"/imports/{sent.start(id).id}")


def _chooser(page: Page, project: Project | None) -> Response:
    return page.show(
        "import.html",
        project,
        limits=limits,
        latest=records.latest(page.db, importing.KIND, project.id if project else None),
        waiting=len(differences.waiting(page.db, project.id)) if project else 0,
    )


@router.get("/import")
def choose_for_a_new_project(page: Page) -> Response:
    return _chooser(page, None)


@router.get("/projects/{id}/import")
def choose(id: str, page: Page) -> Response:
    return _chooser(page, get(page.db, Project, id))


@router.get("/imports/{id}")
def follow(id: str, page: Page) -> Response:
    job = importing.named(page.db, id)
    report = ImportReport.model_validate(job.result) if job.result else None
    project_id = report.project_id if report else job.project_id
    project = get(page.db, Project, project_id) if project_id else None
    return page.show("imported.html", project, job=job, report=report, mostly_empty=MOSTLY_EMPTY)


@router.post("/imports/{id}")
def go_on(
    id: str,
    page: Page,
    write: Write,
    read_as: Annotated[ReadAs, Form()],
    preview: Annotated[bool, Form()] = False,
) -> Response:
    """Import what was previewed, or preview it another way."""

    def again(db: Db) -> Job:
        job = importing.named(db, id)
        upload = importing.upload_of(job)
        # Read another way, it has other paragraphs.
        mending = importing.mending_of(job) if read_as == job.request["read_as"] else UNMENDED
        return importing.start(
            db, job.project_id, upload, preview=preview, read_as=read_as, mending=mending
        )

    return page.go(f"/imports/{write(again).id}")


@router.get("/imports/{id}/split")
def offer_mending(id: str, page: Page) -> Response:
    job = importing.named(page.db, id)
    files = paragraphs(importing.portable_of(job, page.services.uploads, Watch()))
    mending = importing.mending_of(job)
    found = [one.place for some in files.values() for one in some if one.starts in _CHAPTERS]
    starts = {*found, *mending.mark} - set(mending.unmark)
    is_long = sum(map(len, files.values())) > _PARAGRAPHS_AT_ONCE
    return page.show(
        "split.html",
        get(page.db, Project, job.project_id) if job.project_id else None,
        job=job,
        files={name: _by_chapter(some, starts, is_long=is_long) for name, some in files.items()},
        found=set(found),
        starts=starts,
        is_long=is_long,
    )


def _by_chapter(
    some: list[PreviewParagraph], starts: set[str], *, is_long: bool
) -> list[list[PreviewParagraph]]:
    chapters: list[list[PreviewParagraph]] = []
    for one in some:
        if one.place in starts or not chapters:
            chapters.append([one])
        elif one.starts or not (is_long and ends_a_sentence(one.opening)):
            chapters[-1].append(one)
    return chapters


@_uploading.post("/imports/{id}/split")
def mend(
    id: str,
    page: Page,
    write: Write,
    start: Annotated[list[str] | None, Form()] = None,
    found: Annotated[list[str] | None, Form()] = None,
    order: Annotated[list[str] | None, Form()] = None,
) -> Response:
    """`start` is what the writer ticked, and `found` what mentat would have."""
    ticked, guessed = set(start or ()), set(found or ())
    mending = Mending(sorted(ticked - guessed), sorted(guessed - ticked), order or ())

    def again(db: Db) -> Job:
        job = importing.named(db, id)
        upload, read_as = importing.upload_of(job), job.request["read_as"]
        return importing.start(
            db, job.project_id, upload, preview=True, read_as=read_as, mending=mending
        )

    return page.go(f"/imports/{write(again).id}")


router.include_router(_uploading)


@router.get("/projects/{id}/differences")
def compare(id: str, page: Page) -> Response:
    waiting = differences.waiting(page.db, id)
    shown = [differences.describe(page.db, origin) for origin in waiting[:_DIFFERENCES_AT_ONCE]]
    project = get(page.db, Project, id)
    state = differences.state_of(page.db, waiting)
    return page.show("differences.html", project, shown=shown, waiting=len(waiting), state=state)


@router.post("/projects/{id}/differences")
def settle_all(
    id: str,
    page: Page,
    write: Write,
    keep: Annotated[KeepAll, Form()],
    state: Annotated[str, Form()],
) -> Response:
    write(lambda db: differences.settle_all(db, get(db, Project, id), keep, state))
    return page.stay()


@router.post("/differences/{id}")
def settle(
    id: str,
    page: Page,
    write: Write,
    keep: Annotated[Keep, Form()],
    revision: Annotated[int, Form()],
) -> Response:
    write(lambda db: differences.settle(db, get(db, Origin, id), keep, revision))
    return page.stay()


@router.get("/projects/{id}/export")
def offer_exports(id: str, page: Page) -> Response:
    project = get(page.db, Project, id)
    written = [node for node in Outline.of(page.db, id) if node.own_words]
    words = sum(node.own_words for node in written if not node.left_out)
    return page.show(
        "export.html", project, words=words, left_out=sum(node.left_out for node in written)
    )
