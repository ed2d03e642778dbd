"""Search."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel

from app.core import locating
from app.store import search
from app.store.database import get
from app.store.tables import Prose
from app.web.depends import ReadOnlyDb

router = APIRouter()


class Found(BaseModel, from_attributes=True):
    id: str
    kind: str
    text: str
    title: str
    project_id: str | None
    near: bool


class FoundSentence(BaseModel):
    text: str
    start: int


@router.get("/search")
def find(
    db: ReadOnlyDb,
    q: str = "",
    project_id: str | None = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 30,
    skip: Annotated[int, Query(ge=0, le=10**6)] = 0,
) -> list[Found]:
    hits = search.find(db, q, project_id=project_id, most=limit, skip=skip)
    return [Found.model_validate(hit) for hit in hits]


@router.get("/prose/{id}/find")
def find_sentence(id: str, db: ReadOnlyDb, q: str = "") -> FoundSentence | None:
    """The sentence of this prose that a search for `q` shows. `start` counts code points."""
    if match := locating.best(get(db, Prose, id).text, locating.sought(q)):
        sentence, _ = match.sentence()
        return FoundSentence(text=sentence.text, start=sentence.start)
    return None
