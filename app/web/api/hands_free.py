"""A hands-free session, one step at a time."""

from fastapi import APIRouter
from pydantic import BaseModel

from app.jobs import conflict_recheck
from app.jobs.prefetch import Expected
from app.speech.commands import Command, command_in
from app.store import sessions
from app.web.depends import TheServices, Write
from app.web.hands_free import HandsFreeSession, HandsFreeState, Step

router = APIRouter()


class Utterance(BaseModel):
    text: str | None = None
    """None to go on without a word."""
    place: HandsFreeState = HandsFreeState()


@router.post("/sessions/{id}/talk")
def talk(id: str, body: Utterance, write: Write, services: TheServices) -> Step:
    if body.place.asked and command_in(body.text or "") is Command.APPROVE:
        conflict_recheck.before_approval(services.store, services.model_manager, body.place.asked)
    with services.store.write() as db:
        session = sessions.usable(db, id)
        under_way = HandsFreeSession(db, session, body.place, write)
        step = under_way.go_on() if body.text is None else under_way.hear(body.text)
    services.prefetcher.expect(Expected(session.project_id, id))
    return step
