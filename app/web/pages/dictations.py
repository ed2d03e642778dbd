"""Dictations: the list, one of them, and the way to the capture page."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Form, Query
from fastapi.responses import RedirectResponse, Response

from app.core import limits
from app.core.errors import NotFound
from app.core.spoken import written
from app.core.text import digest
from app.jobs import records, transcribing
from app.proposals import dictation as dictation_proposal
from app.proposals import queue, review
from app.proposals.preview import Preview, preview
from app.store import dictations
from app.store.database import Db, find, get
from app.store.dictations import Dictation
from app.store.tables import Job, Note, Proposal
from app.web import deciding
from app.web.depends import Write
from app.web.page import Page

router = APIRouter()

_AT_ONCE = 50


@dataclass(frozen=True)
class DictationRow:
    dictation: Dictation
    job: Job | None
    text: str
    notes: list[Note]


@dataclass(frozen=True)
class DictationSource:
    """What a note's page shows of the dictation behind it."""

    dictation: Dictation
    sentences: range
    previews: list[Preview]


def source_of(db: Db, note_id: str) -> DictationSource | None:
    if (found := dictations.behind(db, note_id)) is None:
        return None
    waiting = (
        one for one in queue.pending(db) if one.note_id == note_id and one.kind == "dictation"
    )
    return DictationSource(*found, [preview(db, one) for one in waiting])


def unheard(db: Db) -> int:
    return sum(job.kind in (transcribing.LIVE, transcribing.FILE) for job in records.live(db))


def _row(db: Db, dictation: Dictation) -> DictationRow:
    made = [note for note in dictations.notes_of(db, dictation.id) if not note.removed]
    job = next(reversed(records.about(db, dictation.id)), None)
    return DictationRow(dictation, job, written(dictation.said[:8]), made)


@router.get("/throw")
def capture() -> Response:
    return RedirectResponse("/static/capture/throw.html", 303)


@router.get("/dictations")
def list_dictations(
    page: Page, skip: Annotated[int, Query(ge=0, le=10**9)] = 0, every: bool = False
) -> Response:
    found = dictations.latest(page.db, _AT_ONCE + 1, skip, every=every)
    return page.show(
        "dictations.html",
        rows=[_row(page.db, one) for one in found[:_AT_ONCE]],
        older=skip + _AT_ONCE if found[_AT_ONCE:] else None,
        unheard=unheard(page.db),
        step=page.services.speech_service.step,
        every=every,
        most_bytes=limits.AUDIO_BYTES,
    )


@router.get("/dictations/{id}")
def show_dictation(id: str, page: Page) -> Response:
    row = _row(page.db, find(page.db, Dictation, id))
    return page.show("dictation.html", row=row, step=page.services.speech_service.step)


@router.post("/dictations/{id}/keep")
def keep_as_note(id: str, page: Page, write: Write) -> Response:
    write(lambda db: transcribing.keep_as_note(db, find(db, Dictation, id)))
    return page.stay()


@router.post("/dictations/{id}/again")
def hear_again(
    id: str,
    page: Page,
    write: Write,
    language: Annotated[str, Form(pattern="^([a-z]{2,3})?$")] = "",
) -> Response:
    write(lambda db: deciding.hear_again(db, id, language))
    return page.stay()


@router.post("/dictations/{id}/salvage")
def salvage(id: str, page: Page, write: Write) -> Response:
    """Works on a copy, so that the rest can still arrive. The same audio is copied once."""
    cut_off, recordings = find(page.db, Dictation, id), page.services.dictating.recordings
    copy = Dictation(
        id=digest(id, str(recordings.size(id)))[:32],
        **cut_off.model_dump(include={"project_id", "recorded", "chosen_language"}),
    )
    if not recordings.size(id):
        raise NotFound("This dictation's audio is not in the data folder.")
    if not page.db.get(Dictation, copy.id):
        with recordings.path(id).open("rb") as audio:
            page.services.dictating.take_file(copy, audio, write)
    return page.go("/dictations")


@router.post("/proposals/{id}/parts")
def approve_parts(
    id: str,
    page: Page,
    write: Write,
    title: Annotated[list[str], Form()],
    project_id: Annotated[list[str], Form()],
    joins: Annotated[list[int] | None, Form()] = None,
) -> Response:
    terms = [
        dictation_proposal.Terms(*given, joins=at in (joins or ()))
        for at, given in enumerate(zip(title, project_id, strict=False))
    ]
    write(lambda db: review.approve(db, get(db, Proposal, id), parts=terms))
    return page.stay()
