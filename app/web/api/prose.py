"""The manuscript."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from app.core.words import ProseKind
from app.store import autosave as autosave_store
from app.store import prose
from app.store.autosave import Keep, Save, Sitting
from app.store.database import find, get
from app.store.tables import Project, Prose
from app.web.bodies import EditBody, Few
from app.web.depends import ReadOnlyDb, Write

router = APIRouter()


class NewProse(BaseModel):
    title: str = ""
    text: str = ""
    kind: ProseKind = ProseKind.SCENE
    parent_id: str | None = None
    before_id: str | None = None
    tags: Few[list[str]] = []
    synopsis: str = ""
    status: str = ""
    left_out: bool = False


class ProseEdit(EditBody):
    title: str | None = None
    tags: Few[list[str]] | None = None
    synopsis: str | None = None
    status: str | None = None
    left_out: bool | None = None


class ProseMove(BaseModel):
    parent_id: str | None = None
    before_id: str | None = None


class Autosave(BaseModel):
    sitting: str = Field(pattern=r"^[\w-]{1,64}$")
    sequence: int = Field(ge=1, lt=2**53)
    revision: int = Field(ge=0, lt=2**53)
    text: str

    def sent(self) -> Save:
        return Save(**self.model_dump())


class Saved(BaseModel):
    revision: int
    aside: bool = False
    """The text is kept, but as a rival to the saved one, until the writer chooses."""
    removed: bool = False
    """The prose was merged away or put in the trash meanwhile."""


class RivalChoice(BaseModel):
    keep: Keep


@router.get("/projects/{id}/prose")
def list_prose(id: str, db: ReadOnlyDb) -> list[Prose]:
    return prose.of(db, get(db, Project, id).id)


@router.post("/projects/{id}/prose", status_code=201)
def append_prose(id: str, body: NewProse, write: Write) -> Prose:
    return write(lambda db: prose.append(db, id, **body.model_dump()))


@router.get("/prose/{id}")
def read_prose(id: str, db: ReadOnlyDb) -> Prose:
    return get(db, Prose, id)


@router.patch("/prose/{id}")
def edit_prose(id: str, body: ProseEdit, write: Write) -> Prose:
    return write(lambda db: prose.edit(db, get(db, Prose, id), **body.arguments()))


@router.post("/prose/{id}/move")
def move_prose(id: str, body: ProseMove, write: Write) -> Prose:
    return write(lambda db: prose.move(db, get(db, Prose, id), **body.model_dump()))


@router.delete("/prose/{id}")
def trash_prose(id: str, write: Write) -> Prose:
    return write(lambda db: prose.trash(db, get(db, Prose, id)))


@router.put("/prose/{id}/text")
def autosave(id: str, body: Autosave, write: Write, db: ReadOnlyDb) -> Saved:
    sitting = write(lambda db: autosave_store.save(db, find(db, Prose, id), body.sent()))
    aside = sitting.rival is not None
    return Saved(
        revision=sitting.revision, aside=aside, removed=aside and find(db, Prose, id).removed
    )


@router.get("/prose/{id}/rivals")
def list_rivals(id: str, db: ReadOnlyDb) -> list[Sitting]:
    return [offer.sitting for offer in autosave_store.offers(db, find(db, Prose, id).id)]


@router.post("/rivals/{id}/choose")
def choose(id: str, body: RivalChoice, write: Write) -> Prose:
    return write(lambda db: autosave_store.choose(db, find(db, Sitting, id), body.keep))
