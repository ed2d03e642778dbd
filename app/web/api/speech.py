"""Dictation and reading aloud."""

from contextlib import closing
from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Path, Query, Request, UploadFile
from fastapi.responses import FileResponse, Response
from pydantic import BaseModel, Field

from app.core import limits
from app.core.datetimes import Moment
from app.core.errors import NotFound
from app.exchange.naming import file_name, legible, stem
from app.jobs.scheduler import Priority
from app.jobs.services import Services
from app.speech import media, speech_service
from app.store import dictations
from app.store.database import find
from app.store.dictations import Dictation
from app.store.tables import Job, now
from app.web import deciding
from app.web.api.jobs import JobView, view
from app.web.bodies import TextBody
from app.web.depends import ReadOnlyDb, TheServices, ThrowsOnly, Write

router, _uploading = APIRouter(), APIRouter(max_body_size=limits.AUDIO_BYTES)

_CLIP_MARGIN_SECONDS = 0.15

OwnId = Annotated[str, Path(pattern="^[0-9a-f]{32}$", description="Chosen by the sender.")]


class Language(BaseModel):
    language: str | None = Field(None, pattern="^([a-z]{2,3})?$", description="Such as de.")


class _About(Language):
    project_id: str | None = Field(None, description="For its names, and for the note.")
    recorded: Moment | None = None

    def dictation(self, name: str, **more: Any) -> Dictation:
        return Dictation(
            name=legible(name)[-limits.TITLE :],
            project_id=self.project_id or None,
            chosen_language=self.language or None,
            recorded=self.recorded or now(),
            **more,
        )


class AudioUpload(_About):
    file: UploadFile


class AudioChunk(_About):
    offset: int = Field(ge=0)
    name: str = ""
    live: bool = Field(False, description="The writer is still speaking.")
    hands_free: bool = Field(False, description="It may be a spoken command.")


class Received(BaseModel):
    size: int
    text: str
    pause: float


class Finished(BaseModel):
    size: int = Field(gt=0)
    note: bool = True


class Speech(TextBody):
    voice: str | None = None
    pace: float = Field(1, ge=speech_service.SLOWEST, le=speech_service.FASTEST)


class DictationView(BaseModel):
    id: str
    name: str
    recorded: datetime
    language: str | None
    seconds: float | None
    sentences: list[dict[str, Any]]
    note_ids: list[str]


def _shown(job: Job, services: Services, is_blind: bool) -> JobView:
    return view(job, services).model_copy(update={"result": None} if is_blind else {})


async def _body(request: Request) -> bytes:
    return await request.body()


@_uploading.post("/dictations", status_code=202)
def dictate(
    upload: Annotated[AudioUpload, Form()],
    write: Write,
    services: TheServices,
    is_blind: ThrowsOnly,
) -> JobView:
    dictation = upload.dictation(upload.file.filename or "")
    return _shown(
        services.dictating.take_file(dictation, upload.file.file, write), services, is_blind
    )


router.include_router(_uploading)


@router.put("/dictations/{id}/audio")
def add_piece(
    id: OwnId,
    piece: Annotated[AudioChunk, Query()],
    body: Annotated[bytes, Depends(_body)],
    services: TheServices,
) -> Received:
    """The body is the recording's bytes from `offset` on. Sending any of them again is harmless."""
    dictation = piece.dictation(piece.name, id=id)
    size = services.dictating.take_piece(
        dictation, piece.offset, body, live=piece.live, hands_free=piece.hands_free
    )
    return Received(size=size, **vars(services.dictating.underway(id)))


@router.post("/dictations/{id}/finish", status_code=202)
def finish(id: OwnId, body: Finished, services: TheServices, is_blind: ThrowsOnly) -> JobView:
    return _shown(services.dictating.finish(id, body.size, as_note=body.note), services, is_blind)


@router.post("/dictations/{id}/again", status_code=202)
def hear_again(
    id: str, write: Write, services: TheServices, body: Language | None = None
) -> JobView:
    language = body.language if body else None
    return view(write(lambda db: deciding.hear_again(db, id, language)), services)


@router.get("/dictations/{id}")
def read_dictation(id: str, db: ReadOnlyDb) -> DictationView:
    dictation = find(db, Dictation, id)
    made = [note.id for note in dictations.notes_of(db, id) if not note.removed]
    return DictationView(**dictation.model_dump(), note_ids=made)


@router.get("/dictations/{id}/audio", response_class=Response)
def download(id: str, db: ReadOnlyDb, services: TheServices) -> Response:
    """Exactly the bytes that were sent, whether or not they could be transcribed."""
    dictation = find(db, Dictation, id)
    if not services.dictating.recordings.size(id):
        raise NotFound("This dictation's audio is not in the data folder.")
    path = services.dictating.recordings.path(id)
    suffix, media_type = media.kind_of(path)
    name = file_name(stem(dictation.name) or f"Dictation {dictation.recorded.astimezone():%F %H%M}")
    return FileResponse(path, media_type=media_type, filename=name + suffix)


@router.get("/dictations/{id}/sentences/{number}", response_class=Response)
def hear_sentence(id: str, number: int, db: ReadOnlyDb, services: TheServices) -> Response:
    """Counting from 0."""
    said = find(db, Dictation, id).said
    if not 0 <= number < len(said):
        raise NotFound("This dictation has no such sentence.")
    start, end = said[number].start - _CLIP_MARGIN_SECONDS, said[number].end + _CLIP_MARGIN_SECONDS
    sound = services.speech_service.clip(services.dictating.recordings.path(id), max(start, 0), end)
    return Response(sound, media_type="audio/wav")


@router.post("/speech", response_class=Response)
def speak(body: Speech, services: TheServices) -> Response:
    with closing(services.scheduler.claim(Priority.NOW)):
        sound = services.speech_service.say(body.text, body.voice, body.pace)
    return Response(sound, media_type="audio/wav")


@router.post("/speech/script")
def divide(body: TextBody) -> list[str]:
    """A long text without its markup, in pieces to ask for one at a time."""
    from app.speech.script import script  # Its parser would slow every start.

    return script(limits.checked(body.text, "A text to read aloud", limits.PROSE))


@router.get("/speech/voices")
def list_voices(services: TheServices) -> list[dict[str, str]]:
    return [
        {"id": name, "title": title} for name, title in services.speech_service.speakers().items()
    ]
