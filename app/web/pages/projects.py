"""A project's front page, which opens on where the writer left off."""

from fastapi import APIRouter
from fastapi.responses import Response

from app import sample
from app.core.words import EntryKind, NoteState
from app.jobs import interrogating
from app.jobs.prefetch import Expected
from app.store import cards, intents, notes, projects, revisions, sessions, tasks
from app.store.database import Db, get
from app.store.tables import Intent, Note, Project, Session
from app.voice_card.card import Card
from app.web.depends import Write
from app.web.page import Field, Page
from app.web.resuming import Resumption

router = APIRouter()

_LATEST = 5


@router.post("/projects")
def start(page: Page, write: Write, title: Field = "") -> Response:
    return page.go(f"/projects/{write(lambda db: projects.start(db, title)).id}")


@router.get("/projects/{id}")
def front(id: str, page: Page) -> Response:
    db, project = page.db, get(page.db, Project, id)
    page.expect(Expected(id))
    conclusions: list[Intent | Note] = [
        *intents.of(db, id),
        *notes.latest(db, id, _LATEST, kind=EntryKind.DECISION),
    ]
    return page.show(
        "project.html",
        project,
        resuming=Resumption.of(db, id),
        tasks=tasks.listed(db, id, _LATEST),
        open_tasks=tasks.count(db, id),
        note_count=sum(notes.count_by_state(db, id).values()),
        conclusions=sorted(conclusions, key=lambda one: one.created, reverse=True)[:_LATEST],
        questions=notes.latest(db, id, _LATEST, kind=EntryKind.QUESTION, state=NoteState.RAW),
        thrown=notes.latest(db, id, _LATEST, kind=EntryKind.IDEA, state=NoteState.RAW),
        sessions=sessions.of(db, id),
        cards={card.id: Card.parse(card.text) for card in cards.every(db)},
        card_id=cards.of(db, project).id,
        is_sample=project.title == sample.title(),
    )


@router.post("/projects/{id}/box")
def throw_or_talk(id: str, page: Page, write: Write, text: Field = "", act: Field = "") -> Response:
    def talk(db: Db) -> Session:
        session = sessions.start(db, id)
        interrogating.start(db, session, text, as_a_question=act == "ask")
        return session

    if act in ("talk", "ask"):
        return page.go(f"/sessions/{write(talk).id}")
    write(lambda db: notes.throw(db, text, id))
    return page.stay()


@router.post("/projects/{id}")
def edit(
    id: str, page: Page, write: Write, voice_card_id: Field = "", title: Field = ""
) -> Response:
    write(
        lambda db: projects.edit(db, get(db, Project, id), title=title, voice_card_id=voice_card_id)
    )
    return page.stay()


@router.post("/projects/{id}/trash")
def trash(id: str, page: Page, write: Write) -> Response:
    write(lambda db: revisions.revise(db, get(db, Project, id), removed=True))
    return page.go("/")
