"""Import and export."""

from dataclasses import dataclass
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, File, Form, UploadFile
from fastapi.responses import Response
from pydantic import BaseModel

from app.core.watch import Watch
from app.core.words import ExportFormat
from app.exchange import differences, limits, load_export
from app.exchange.choices import Keep, KeepAll, Mending, ReadAs
from app.exchange.differences import Difference
from app.exchange.report import PreviewParagraph, paragraphs
from app.jobs import importing
from app.store.database import get
from app.store.origins import Origin
from app.store.tables import Job, Project
from app.web.api.jobs import JobView, view
from app.web.depends import ReadOnlyDb, TheServices, Write


def uploading_router() -> APIRouter:
    """For routes that take more than the site's limit on a request."""
    return APIRouter(
        max_body_size=limits.UPLOAD_BYTES,
        form_limits={"max_files": limits.ENTRIES, "max_fields": limits.ENTRIES + limits.PIECES},
    )


router, _uploading = APIRouter(), uploading_router()


@dataclass
class _Sent:
    services: TheServices
    write: Write
    file: Annotated[list[UploadFile], File(description="One file, or each file of a folder.")]
    preview: Annotated[bool, Form(description="Report the split, and store nothing.")] = False
    read_as: Annotated[ReadAs, Form()] = "auto"
    mark: Annotated[list[str] | None, Form(description="Places that start a chapter.")] = None
    unmark: Annotated[list[str] | None, Form(description="Places that are only text.")] = None
    order: Annotated[list[str] | None, Form(description="A folder's files, in order.")] = None

    def start(self, project_id: str | None) -> Job:
        upload = self.services.uploads.keep([(one.filename or "", one.file) for one in self.file])
        mending = Mending(self.mark or (), self.unmark or (), self.order or ())
        return self.write(
            lambda db: importing.start(
                db, project_id, upload, preview=self.preview, read_as=self.read_as, mending=mending
            )
        )


Sent = Annotated[_Sent, Depends()]


class DifferenceChoice(BaseModel):
    keep: Keep
    revision: int
    """The record's, as the difference gave it."""


class ChoiceForAll(BaseModel):
    keep: KeepAll


@_uploading.post("/projects/{id}/imports", status_code=202)
def import_into(id: str, sent: Sent) -> JobView:
    return view(sent.start(id), sent.services)


@_uploading.post("/imports", status_code=202)
def import_as_project(sent: Sent) -> JobView:
    return view(sent.start(None), sent.services)


router.include_router(_uploading)


@router.get("/imports/{id}/paragraphs")
def list_paragraphs(
    id: str, db: ReadOnlyDb, services: TheServices
) -> dict[str, list[PreviewParagraph]]:
    """For each file of an import's job, the places that a chapter can start at."""
    return paragraphs(importing.portable_of(importing.named(db, id), services.uploads, Watch()))


@router.get("/projects/{id}/differences")
def list_differences(id: str, db: ReadOnlyDb) -> list[Difference]:
    waiting = differences.waiting(db, get(db, Project, id).id)
    return [differences.describe(db, origin) for origin in waiting]


@router.post("/projects/{id}/differences")
def settle_differences(id: str, body: ChoiceForAll, write: Write) -> dict[str, str]:
    project = write(lambda db: differences.settle_all(db, get(db, Project, id), body.keep))
    return {"project_id": project.id}


@router.post("/differences/{id}")
def settle_difference(id: str, body: DifferenceChoice, write: Write) -> dict[str, str]:
    origin = write(lambda db: differences.settle(db, get(db, Origin, id), body.keep, body.revision))
    return {"id": origin.id, "record_id": origin.record_id}


@router.get("/projects/{id}/export", response_class=Response)
def export(
    id: str,
    db: ReadOnlyDb,
    format: ExportFormat = "md",
    author: str = "",
    language: str = "en",
    scene_titles: bool = True,
    comments: bool = False,
) -> Response:
    from app.exchange import writing  # The formats' libraries would slow every start.

    portable = load_export.pack(
        db, get(db, Project, id), author, language, scene_titles=scene_titles
    )
    written = writing.write(portable, format, comments=comments)
    plain = written.name if written.name.isascii() else f"export.{written.name.rpartition('.')[2]}"
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(written.name)}"
    return Response(written.data, 200, {"Content-Disposition": disposition}, written.media_type)
