"""Offering the scope that an intent's wording names, as in "until chapter 12". No model runs."""

from dataclasses import replace

from app.context.places import scope_named
from app.context.project_state import Heading
from app.core.text import excerpt
from app.core.words import ProposalKind, ProposalState
from app.proposals import queue, staleness
from app.proposals.payloads import NamedScope, change_of, dumped
from app.store import intents
from app.store.database import Db, add, find, get
from app.store.outline import Outline
from app.store.tables import Intent, Proposal, Prose


def offer(db: Db, intent: Intent) -> Intent:
    """Call it when an intent has changed. It replaces any offer that waits for that intent."""
    every = queue.of_kind(db, ProposalKind.SCOPE, intent.project_id)
    earlier = [one for one in every if intent.id in one.bases]
    proposal = _proposal(db, intent)
    for one in earlier:
        if proposal and (one.text, one.payload) == (proposal.text, proposal.payload):
            one.bases, proposal = proposal.bases, None
        elif one.state is ProposalState.PENDING:
            db.delete(one)
    if proposal:
        add(db, proposal)
    return intent


def waiting(db: Db, project_id: str) -> list[Proposal]:
    return queue.pending(db, project_id, [ProposalKind.SCOPE])


def apply(db: Db, proposal: Proposal, text: str) -> None:
    named = change_of(proposal, NamedScope)
    intent = get(db, Intent, named.intent_id)
    scope = replace(intents.scope_of(intent), from_id=named.from_id, until_id=named.until_id)
    intents.edit(db, intent, scope=scope)


def objection(db: Db, proposal: Proposal) -> str | None:
    named = change_of(proposal, NamedScope)
    if _has_ends(find(db, Intent, named.intent_id)):
        return "You have said where that intent applies since this was proposed."
    for end in (find(db, Prose, one) for one in (named.from_id, named.until_id) if one):
        if end.removed:
            return f"“{end.title}” is no longer in the manuscript."
    return staleness.first_change(db, proposal)


def _has_ends(intent: Intent) -> bool:
    return bool(intent.from_id or intent.until_id)


def _proposal(db: Db, intent: Intent) -> Proposal | None:
    if intent.removed or intent.retired or _has_ends(intent):
        return None
    outline = Outline.of(db, intent.project_id)
    ends = scope_named(intent.text, [Heading(n.id, n.title, n.kind, n.depth) for n in outline])
    if ends is None:
        return None
    words = zip(("from", "up to and including"), ends, strict=True)
    stretch = " ".join(f"{word} “{outline[end].title}”" for word, end in words if end)
    return Proposal(
        project_id=intent.project_id,
        kind=ProposalKind.SCOPE,
        text=f"Apply this intent only {stretch}: “{excerpt(intent.text, 200)}”",
        payload=dumped(NamedScope(intent.id, *ends)),
        bases={intent.id: intent.revision},
    )
