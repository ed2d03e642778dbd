"""A hands-free session, one step at a time."""

from fastapi import APIRouter
from pydantic import BaseModel

from app.jobs import weighing
from app.jobs.ahead import Expected
from app.speech.commands import Command, command_in
from app.store import sessions
from app.web.depends import TheDesk, Write
from app.web.talk import Place, Step, Talk

router = APIRouter()


class Utterance(BaseModel):
    text: str | None = None
    """None to go on without a word."""
    place: Place = Place()


@router.post("/sessions/{id}/talk")
def talk(id: str, body: Utterance, write: Write, desk: TheDesk) -> Step:
    if body.place.asked and command_in(body.text or "") is Command.APPROVE:
        weighing.before_approval(desk.store, desk.rack, body.place.asked)
    with desk.store.write() as db:
        session = sessions.usable(db, id)
        under_way = Talk(db, session, body.place, write)
        step = under_way.go_on() if body.text is None else under_way.hear(body.text)
    desk.ahead.expect(Expected(session.project_id, id))
    return step
