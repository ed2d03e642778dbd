"""Find and replace in a whole manuscript."""

from fastapi import APIRouter
from pydantic import BaseModel

from app.store import occurrences, replacing
from app.store.database import get
from app.store.occurrences import SoughtText
from app.store.replacing import Replacement
from app.web.depends import ReadOnlyDb, Write

router = APIRouter()


class NewReplacement(BaseModel):
    find: str
    replace: str
    whole_words: bool = False
    match_case: bool = False
    preview: bool = False
    """Only count the places."""


class SceneCount(BaseModel):
    prose_id: str
    count: int


class Replaced(BaseModel):
    id: str | None = None
    count: int
    scenes: list[SceneCount]
    """In reading order."""
    undo: str | None = None
    """The path to post to."""
    left: int | None = None
    """After undoing, how many places had been edited and so stayed as they were."""

    @classmethod
    def of(cls, made: Replacement) -> "Replaced":
        return cls(
            id=made.id,
            count=made.count,
            scenes=[
                SceneCount(prose_id=one["prose_id"], count=len(one["spans"])) for one in made.scenes
            ],
            undo=f"/api/replacements/{made.id}/undo" if made.left is None else None,
            left=made.left,
        )


@router.post("/projects/{id}/replace")
def replace(id: str, body: NewReplacement, write: Write, db: ReadOnlyDb) -> Replaced:
    sought = SoughtText(body.find, body.whole_words, body.match_case)
    if not body.preview:
        return Replaced.of(write(lambda db: replacing.replace(db, id, sought, body.replace)))
    found = occurrences.find(db, id, sought)
    scenes = [SceneCount(prose_id=one.node.id, count=len(one.spans)) for one in found]
    return Replaced(count=sum(one.count for one in scenes), scenes=scenes)


@router.post("/replacements/{id}/undo")
def undo_replacement(id: str, write: Write) -> Replaced:
    return Replaced.of(write(lambda db: replacing.undo(db, get(db, Replacement, id))))
