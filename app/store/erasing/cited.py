"""What becomes of the story bible's facts, approved or only proposed, when their scene goes."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from sqlmodel import col, select

from app.core.words import ProposalKind
from app.store.bible import BibleEntry, Fact
from app.store.citations import Citations, Fate, standing_in_for, starting_in
from app.store.database import Db
from app.store.erasing.links import among
from app.store.erasing.traces import DELETED, Traces
from app.store.outline import Node, Outline
from app.store.tables import Proposal, Revision


class CitedSentences:
    """A fact is the writer's, so it stays. It loses its quote, and holds from the next scene."""

    def __init__(self, db: Db, ids: set[str], traces: Traces) -> None:
        self._db, self._ids, self._traces = db, ids, traces
        self._citations = cache(lambda project_id: Citations(db, project_id))

    def losing_their_quote(self) -> Iterator[Fact]:
        for fact, project_id in self._facts():
            if self._anew(project_id, fact.model_dump())["quote"] != fact.quote:
                yield fact

    def strike(self) -> None:
        """In the facts' history too, so that an approval can still be undone."""
        for fact, project_id in self._facts():
            changes = self._anew(project_id, fact.model_dump())
            fact.sqlmodel_update(changes)
        history = select(Revision, BibleEntry.project_id).select_from(Revision)
        history = history.join(Fact, col(Fact.id) == Revision.record_id).join(BibleEntry)
        for revision, project_id in self._db.exec(history.where(~among(Fact.id, self._ids))).all():
            revision.state = revision.state | self._anew(project_id, revision.state)
        offers = select(Proposal).where(Proposal.kind == ProposalKind.BIBLE)
        for proposal in self._db.exec(offers.where(~among(Proposal.id, self._ids))).all():
            self._strike_from_offer(proposal)

    def _facts(self) -> list[tuple[Fact, str]]:
        query = select(Fact, BibleEntry.project_id).join(BibleEntry)
        return list(self._db.exec(query.where(~among(Fact.id, self._ids))))

    def _strike_from_offer(self, proposal: Proposal) -> None:
        every = (one | self._cited(proposal.home, one) for one in proposal.payload["facts"])
        kept = [
            one for one in every if one["quote"] != DELETED and not self._traces.are_in(one["text"])
        ]
        if kept != proposal.payload["facts"]:
            proposal.payload = proposal.payload | {"facts": kept}
            proposal.evidence = list(dict.fromkeys(one["quote"] for one in kept))

    def _anew(self, project_id: str, fact: dict[str, Any]) -> dict[str, Any]:
        ends_at_id = self._standing(project_id, fact["ends_at_id"], standing_in_for)
        return self._cited(project_id, fact) | {"ends_at_id": ends_at_id}

    def _cited(self, project_id: str, fact: dict[str, Any]) -> dict[str, Any]:
        """A split may have taken the sentence to a scene that stays."""
        prose_id, quote = fact["prose_id"], fact["quote"]
        if quote and (prose_id in self._ids or self._traces.are_in(quote)):
            citation = self._citations(project_id).locate(prose_id, quote)
            if citation.scene and citation.fate is Fate.UNCHANGED:
                return {"prose_id": citation.scene.id, "quote": quote}
            quote = DELETED
        return {"prose_id": self._standing(project_id, prose_id, starting_in), "quote": quote}

    def _standing(
        self,
        project_id: str,
        prose_id: str | None,
        instead: Callable[[Outline, Node | None], Node | None],
    ) -> str | None:
        """The scene itself, or if that goes, the one that stands `instead`."""
        if prose_id not in self._ids:
            return prose_id
        outline = self._citations(project_id).outline
        other = instead(outline, outline.end(prose_id))
        return other.id if other else None
