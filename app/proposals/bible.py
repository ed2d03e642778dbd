"""Offering an entry for the story bible, or more for one that it has, and approving that."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from sqlmodel import col, select

from app.core.errors import Invalid
from app.core.text import digest
from app.core.words import ProposalKind, ProposalState
from app.moves.changes import BibleDraft, CitedFact
from app.proposals import reverting
from app.proposals.payloads import BibleOffer, change_of, dumped
from app.store import appearances, bible, facts
from app.store.bible import BibleEntry, Register, key
from app.store.citations import Citations, Fate
from app.store.database import Db, add, find
from app.store.tables import Job, Proposal


@dataclass(frozen=True)
class Ticks:
    """The writer's say on an offer's aliases and facts, each by its `mark`."""

    shown: Collection[str] | None = None
    """With None, all that it holds."""
    left_out: Collection[str] = ()


def mark(wording: str) -> str:
    return digest(key(wording))[:10]


def marks(draft: BibleDraft) -> list[str]:
    return [*map(mark, draft.aliases), *(mark(fact.text) for fact in draft.facts)]


def offer(db: Db, job: Job, draft: BibleDraft) -> Proposal | None:
    """Put what is new in a draft before the writer, in the proposal that waits if one does.

    None if nothing is new, or if the writer has rejected or deleted the entry.
    """
    assert job.project_id
    entry = Register(db, job.project_id).entry_for(draft.name, draft.aliases)
    earlier = _about(db, job.project_id, draft)
    closest = [one for one in earlier if key(one.payload["name"]) == key(draft.name)] or earlier
    if entry.removed if entry else any(map(_is_rejected_entry, closest)):
        return None
    waiting = next(filter(_waits, reversed(closest)), None)
    settled = [change_of(one, BibleOffer) for one in earlier if one is not waiting]
    if entry:
        settled.append(_as_offer(db, entry))
    found = _new_facts(draft.facts, [fact for one in settled for fact in one.facts])
    if waiting:  # A later pass starts again with no facts, and those of the last still stand.
        found += _new_facts(change_of(waiting, BibleOffer).facts, found)
    aliases, real = _new_aliases(draft, settled), _real(db, job.project_id, found)
    new = BibleOffer(draft.name, draft.kind, aliases, real, adds=entry is not None)
    if not marks(new) and (entry or any(_waits(one) for one in earlier if one is not waiting)):
        if waiting:
            db.delete(waiting)
        return None
    name = entry.name if entry else draft.name
    proposal = waiting or Proposal(project_id=job.project_id, kind=ProposalKind.BIBLE, text=name)
    proposal.job_id, proposal.text = job.id, name
    _carry(db, proposal, new)
    return add(db, proposal)


def narrow(db: Db, proposal: Proposal, ticks: Ticks) -> None:
    """Leave it holding what the writer was shown. What came since waits in a new proposal."""
    if proposal.kind is not ProposalKind.BIBLE:
        raise Invalid("Only an entry of the story bible has facts to leave out.")
    whole = change_of(proposal, BibleOffer)
    held = set(marks(whole))
    shown = held if ticks.shown is None else held.intersection(ticks.shown)
    left_out = tuple(sorted(shown.intersection(ticks.left_out)))
    _carry(db, proposal, replace(_only(whole, shown), left_out=left_out))
    if held - shown:
        rest = Proposal(**proposal.model_dump(include={"project_id", "job_id", "kind", "text"}))
        _carry(db, rest, replace(_only(whole, held - shown), adds=True, left_out=()))
        add(db, rest)


def apply(db: Db, proposal: Proposal, name: str) -> None:
    """Under another name, the entry keeps the one that the manuscript uses as an alias."""
    whole = change_of(proposal, BibleOffer)
    taken = _only(whole, set(marks(whole)).difference(whole.left_out))
    if entry := entry_of(db, proposal):
        name = entry.name if name == proposal.text else name
        bible.edit(db, entry, name=name, aliases=[*entry.names, *taken.aliases])
    else:
        entry = bible.start(db, proposal.home, name, whole.kind, [whole.name, *taken.aliases])
    known = {key(fact.text) for fact in facts.known(db, entry)}
    for fact in taken.facts:
        if key(fact.text) not in known:
            facts.state(db, entry, fact.text, fact.prose_id, fact.quote)


def undo(db: Db, proposal: Proposal) -> None:
    """A new entry goes only if no fact has been added to it since."""
    made = reverting.made_by(db, proposal)
    reverting.revert(db, made)
    for born in (one for one in made if one.table == BibleEntry.__name__ and one.number == 1):
        entry = find(db, BibleEntry, born.record_id)
        if any(not fact.removed for fact in facts.known(db, entry)):
            raise reverting.worked_on(entry)


def objection(db: Db, proposal: Proposal) -> str | None:
    entry = entry_of(db, proposal)
    return f"“{entry.name}” is in the trash." if entry and entry.removed else None


def entry_of(db: Db, proposal: Proposal) -> BibleEntry | None:
    """The entry that approving it now would add to."""
    draft = change_of(proposal, BibleOffer)
    return Register(db, proposal.home).entry_for(draft.name, draft.aliases)


def _about(db: Db, project_id: str, draft: BibleDraft) -> Sequence[Proposal]:
    """The proposals for this name, or for one that the draft now has as an alias. Oldest first."""
    own = (Proposal.project_id == project_id, Proposal.kind == ProposalKind.BIBLE)
    names = set(map(key, (draft.name, *draft.aliases)))
    named = db.exec(select(Proposal.id, col(Proposal.payload)["name"].as_string()).where(*own))
    ids = [proposal_id for proposal_id, name in named if key(name) in names]
    query = select(Proposal).where(col(Proposal.id).in_(ids))
    return db.exec(query.order_by(col(Proposal.created))).all()


def _waits(proposal: Proposal) -> bool:
    return proposal.state is ProposalState.PENDING


def _is_rejected_entry(proposal: Proposal) -> bool:
    return proposal.state is ProposalState.REJECTED and not proposal.payload["adds"]


def _as_offer(db: Db, entry: BibleEntry) -> BibleOffer:
    known = (CitedFact(one.text, one.prose_id or "", one.quote) for one in facts.known(db, entry))
    return BibleOffer(entry.name, entry.kind, tuple(entry.aliases), tuple(known))


def _real(db: Db, project_id: str, found: Sequence[CitedFact]) -> tuple[CitedFact, ...]:
    """Each fact once, in reading order, and only if its sentence is in the manuscript."""
    citations = Citations(db, project_id, (fact.prose_id for fact in found))
    located = [(citations.locate(fact.prose_id, fact.quote), fact.text) for fact in found]
    real: dict[str, CitedFact] = {}
    for citation, text in sorted(located, key=lambda pair: pair[0].position):
        if text.strip() and citation.scene and citation.quote and citation.fate is Fate.UNCHANGED:
            real.setdefault(key(text), CitedFact(text, citation.scene.id, citation.quote))
    return tuple(real.values())


def _new_aliases(draft: BibleDraft, settled: Sequence[BibleOffer]) -> tuple[str, ...]:
    """The draft's own name is one, if the entry has so far gone by others."""
    known = {key(name) for one in settled for name in (one.name, *one.aliases)} or {key(draft.name)}
    names = dict.fromkeys((draft.name, *draft.aliases))
    return tuple(name for name in names if key(name) not in known)


def _new_facts(found: Sequence[CitedFact], known: Iterable[CitedFact]) -> tuple[CitedFact, ...]:
    """A fact is not new if it stands in for a known one that cites the same sentence."""
    wordings = {key(fact.text) for fact in found}
    by_wording = {key(fact.text): fact for fact in known}
    reworded = {key(fact.quote) for text, fact in by_wording.items() if text not in wordings}
    unknown = (fact for fact in found if key(fact.text) not in by_wording)
    return tuple(fact for fact in unknown if key(fact.quote) not in reworded)


def _only(whole: BibleOffer, wanted: Collection[str]) -> BibleOffer:
    return replace(
        whole,
        aliases=tuple(alias for alias in whole.aliases if mark(alias) in wanted),
        facts=tuple(fact for fact in whole.facts if mark(fact.text) in wanted),
    )


def _carry(db: Db, proposal: Proposal, content: BibleOffer) -> None:
    """With no facts yet, its evidence is the first sentence that has one of the names."""
    proposal.payload = dumped(content)
    proposal.evidence = list(dict.fromkeys(fact.quote for fact in content.facts))
    if not proposal.evidence:
        names = content.aliases if content.adds else (content.name, *content.aliases)
        proposal.evidence = list(filter(None, [appearances.first(db, proposal.home, names)]))
