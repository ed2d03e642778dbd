"""Intents."""

from dataclasses import replace

from fastapi import APIRouter
from pydantic import BaseModel

from app.proposals import scope
from app.store import intents
from app.store.database import Db, get
from app.store.intents import Scope
from app.store.tables import Intent, Project
from app.web.bodies import EditBody, TextBody
from app.web.depends import ReadOnlyDb, Write

router = APIRouter()


class Scoped(BaseModel):
    tag: str | None = None
    from_id: str | None = None
    until_id: str | None = None

    def over(self, earlier: Scope) -> Scope:
        """A field that was not sent keeps its value; null clears it."""
        return replace(
            earlier, **self.model_dump(include=set(Scoped.model_fields), exclude_unset=True)
        )


class NewIntent(TextBody, Scoped):
    pass


class IntentEdit(EditBody, Scoped):
    retired: bool | None = None


@router.get("/projects/{id}/intents")
def list_intents(id: str, db: ReadOnlyDb, retired: bool = False) -> list[Intent]:
    return intents.of(db, get(db, Project, id).id, retired=retired)


@router.post("/projects/{id}/intents", status_code=201)
def commit_intent(id: str, body: NewIntent, write: Write) -> Intent:
    return write(lambda db: scope.offer(db, intents.commit(db, id, body.text, body.over(Scope()))))


@router.get("/intents/{id}")
def read_intent(id: str, db: ReadOnlyDb) -> Intent:
    return get(db, Intent, id)


@router.patch("/intents/{id}")
def edit_intent(id: str, body: IntentEdit, write: Write) -> Intent:
    def edit(db: Db) -> Intent:
        intent = get(db, Intent, id)
        applies = body.over(intents.scope_of(intent))
        intents.edit(db, intent, scope=applies, **body.arguments(*Scoped.model_fields))
        return scope.offer(db, intent)

    return write(edit)
