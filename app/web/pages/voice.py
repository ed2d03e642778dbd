"""Voice cards."""

from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from app.core.words import Request
from app.jobs import feedback
from app.jobs.propose import amendment, common
from app.store import cards, revisions
from app.store.database import Db, find, get
from app.store.tables import VoiceCard
from app.voice_card.card import Card
from app.web.depends import ReadOnlyDb, Write
from app.web.page import Field, Page
from app.web.rendering import render
from app.web.request_status import outcome

router = APIRouter()


@router.get("/voice")
def list_cards(page: Page) -> Response:
    parsed = {card.id: Card.parse(card.text) for card in cards.every(page.db)}
    removed = {card.id: Card.parse(card.text) for card in cards.every(page.db, removed=True)}
    return page.show("cards.html", cards=parsed, removed=removed, default=cards.of(page.db, None))


@router.get("/voice/first")
def offer_first_choice(db: ReadOnlyDb) -> Response:
    """Three sample replies, or nothing once the writer has chosen or declined to."""
    offered = (
        {card.template: card for card in cards.every(db)} if cards.chosen(db) is None else None
    )
    return render("parts/voice_samples.html", offered=offered, chosen=None)


@router.post("/voice/first")
def make_first_choice(write: Write, card_id: Field = "") -> Response:
    """With no card, the offer is dismissed and the default stays."""
    card = write(
        lambda db: cards.choose(db, get(db, VoiceCard, card_id) if card_id else cards.of(db, None))
    )
    chosen = (card.id, Card.parse(card.text).name) if card_id else None
    return render("parts/voice_samples.html", offered=None, chosen=chosen)


@router.get("/voice/hint")
def hint(db: ReadOnlyDb) -> Response:
    ready = next(
        (card for card in cards.every(db) if feedback.has_something_to_learn(db, card)), None
    )
    return render("parts/voice_lessons.html", card=ready)


@router.get("/voice/{id}")
def show_card(id: str, page: Page) -> Response:
    card = get(page.db, VoiceCard, id)
    history = revisions.wordings(page.db, id)
    job = common.latest(page.db, Request.AMEND, id)
    return page.show(
        "card.html",
        card=card,
        parsed=Card.parse(card.text),
        history=history,
        is_default=cards.of(page.db, None).id == id,
        outcome=outcome(page.db, job, feedback.amendments(page.db, card)),
    )


@router.post("/voice/{id}")
def save(
    id: str, page: Page, write: Write, revision: Annotated[int, Form()], text: Field = ""
) -> Response:
    Card.parse(text)
    write(lambda db: revisions.revise(db, get(db, VoiceCard, id), base=revision, text=text))
    return page.stay()


@router.post("/voice/{id}/wording")
def restore_wording(
    id: str, page: Page, write: Write, number: Annotated[int, Form(ge=1, le=10**9)]
) -> Response:
    def restore(db: Db) -> VoiceCard:
        card, text = get(db, VoiceCard, id), revisions.numbered(db, id, number).state["text"]
        Card.parse(text)
        return revisions.revise(db, card, text=text)

    write(restore)
    return page.stay()


@router.post("/voice/{id}/remove")
def remove(id: str, page: Page, write: Write) -> Response:
    write(lambda db: cards.remove(db, get(db, VoiceCard, id)))
    return page.go("/voice")


@router.post("/voice/{id}/restore")
def restore(id: str, page: Page, write: Write) -> Response:
    write(lambda db: revisions.revise(db, find(db, VoiceCard, id), removed=False))
    return page.stay()


@router.post("/voice/{id}/copy")
def copy(id: str, page: Page, write: Write) -> Response:
    made = write(lambda db: revisions.create(db, VoiceCard(text=get(db, VoiceCard, id).text)))
    return page.go(f"/voice/{made.id}")


@router.post("/voice/{id}/default")
def make_default(id: str, page: Page, write: Write) -> Response:
    write(lambda db: cards.choose(db, get(db, VoiceCard, id)))
    return page.stay()


@router.post("/voice/{id}/amend")
def ask_for_amendments(id: str, page: Page, write: Write) -> Response:
    write(lambda db: amendment.start(db, get(db, VoiceCard, id)))
    return page.go(f"/voice/{id}")
