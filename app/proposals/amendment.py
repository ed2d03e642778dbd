"""Amending a voice card. An amendment is one line, so it survives edits to the others."""

from dataclasses import replace

from app.core.errors import Invalid
from app.moves.changes import Amendment
from app.moves.propose.amendment import lines
from app.proposals import reverting
from app.proposals.payloads import change_of
from app.store import revisions
from app.store.database import Db, find
from app.store.tables import Proposal, VoiceCard
from app.voice_card.card import Card


def amended(source: str, amendment: Amendment, line: str) -> str:
    return lines.amended(source, amendment.section, line, removes=amendment.removes)


def apply(db: Db, proposal: Proposal, text: str) -> None:
    amendment = change_of(proposal, Amendment)
    if len(text.strip().splitlines()) > 1:
        raise Invalid("An amendment is one line. For more, edit the card itself.")
    _amend(db, amendment, text)


def undo(db: Db, proposal: Proposal) -> None:
    amendment = change_of(proposal, Amendment)
    card = find(db, VoiceCard, amendment.card_id)
    for made in reverting.made_by(db, proposal):
        if made.state["text"] == card.text:
            reverting.revert(db, [made])
        else:
            opposite = replace(amendment, removes=not amendment.removes)
            _amend(db, opposite, proposal.approved_text or "")


def objection(db: Db, proposal: Proposal) -> str | None:
    amendment = change_of(proposal, Amendment)
    card = find(db, VoiceCard, amendment.card_id)
    if card.removed or amended(card.text, amendment, proposal.wording) == card.text:
        return "That line of the card has changed since this was proposed."
    return None


def _amend(db: Db, amendment: Amendment, line: str) -> None:
    card = find(db, VoiceCard, amendment.card_id)
    text = amended(card.text, amendment, line)
    Card.parse(text)
    revisions.revise(db, card, text=text)
