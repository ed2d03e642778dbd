"""What the writer is shown of a proposal before deciding."""

from dataclasses import dataclass
from typing import TypeAlias

from sqlmodel import col, select

from app.core.diff import DiffSpan
from app.core.diff import diff as word_diff
from app.core.folding import fold
from app.core.words import HAVE_CONSEQUENCES, ProposalKind, ProposalState
from app.moves.changes import Amendment, DictationSplit, NewOutline, Sorting
from app.moves.propose.amendment import lines
from app.proposals import conflicting_intents, renewing, review, sections, staleness, task, tool
from app.proposals.amendment import amended
from app.proposals.kinds import is_worded, wording_of
from app.proposals.outline import view
from app.proposals.payloads import change_of
from app.store import intents, projects
from app.store.database import Db, find
from app.store.outline import Outline
from app.store.tables import Intent, Job, Note, Project, Proposal, Prose, VoiceCard
from app.voice_card.card import Card


@dataclass(frozen=True)
class SortingView:
    projects: list[Project]
    notes: dict[str | None, list[Note]]
    """By the project that they go to."""
    left_out: list[str]
    """The ids of notes that have changed or gone since, which approving as shown leaves alone."""


@dataclass(frozen=True)
class AmendmentView:
    amendment: Amendment
    card_name: str
    lines: list[DiffSpan]
    """The card's section, line by line."""


@dataclass(frozen=True)
class DictationSplitView:
    projects: list[Project]
    split: DictationSplit


Detail: TypeAlias = (
    DictationSplitView
    | view.OutlineView
    | SortingView
    | AmendmentView
    | sections.SectionsView
    | task.TaskView
    | None
)


@dataclass(frozen=True)
class Preview:
    proposal: Proposal
    project: Project | None
    text: str
    """The writer's edit, if they made one."""
    changes: list[DiffSpan]
    """Against the intent that it supersedes; empty for a plain addition."""
    conflicts: list[Intent]
    weighing: Job | None
    """The search for its conflicts, if that has not come to its end."""
    stale: str | None
    renewable: bool
    renewal: Job | None
    """While it is stale: the latest attempt to renew it."""
    editable: bool
    detail: Detail
    """Only while it waits."""
    call: tool.CallView | None
    can_break_prose: bool

    @property
    def evidence(self) -> list[str]:
        """Less any quote that only repeats the wording. A merge shows all that it would replace."""
        if self.proposal.kind in (ProposalKind.MERGE, ProposalKind.AMENDMENT):
            return self.proposal.evidence
        words = fold(self.text).split()
        return [quote for quote in self.proposal.evidence if fold(quote).split() != words]

    @property
    def seen(self) -> str:
        return conflicting_intents.receipt(self.conflicts)


def preview(db: Db, proposal: Proposal) -> Preview:
    text = wording_of(db, proposal)
    old_id, waits = proposal.supersedes_id, proposal.state is ProposalState.PENDING
    # A sorting is shown, and so approved, without the notes that have changed.
    can_go_stale = waits and proposal.kind is not ProposalKind.SORTING
    stale = review.staleness(db, proposal) if can_go_stale else None
    return Preview(
        proposal=proposal,
        project=find(db, Project, proposal.project_id) if proposal.project_id else None,
        text=text,
        changes=word_diff(staleness.text_of(db, proposal, old_id), text) if old_id else [],
        conflicts=conflicting_intents.of(db, proposal),
        weighing=conflicting_intents.unfinished(db, proposal),
        stale=stale,
        renewable=bool(stale and renewing.way(db, proposal)),
        renewal=renewing.attempt(db, proposal) if stale else None,
        editable=is_worded(proposal),
        detail=_detail(db, proposal) if waits else None,
        call=tool.view(db, proposal) if proposal.kind is ProposalKind.TOOL else None,
        can_break_prose=proposal.kind in HAVE_CONSEQUENCES and _has_prose(db, proposal.home),
    )


def _has_prose(db: Db, project_id: str) -> bool:
    written = select(Prose.id).where(Prose.project_id == project_id, Prose.words > 0)
    return db.exec(written.where(~col(Prose.removed)).limit(1)).first() is not None


def _detail(db: Db, proposal: Proposal) -> Detail:
    match proposal.kind:
        case ProposalKind.OUTLINE:
            staying = (i for i in intents.of(db, proposal.home) if i.id not in proposal.conflicts)
            today = Outline.of(db, proposal.home)
            return view.view(change_of(proposal, NewOutline), today, list(staying))
        case ProposalKind.SORTING:
            return _sorting(db, proposal)
        case ProposalKind.AMENDMENT:
            return _amendment(db, proposal)
        case ProposalKind.DICTATION:
            return DictationSplitView(projects.every(db), change_of(proposal, DictationSplit))
        case ProposalKind.SECTIONS:
            return sections.view(db, proposal)
        case ProposalKind.TASK:
            return task.view(db, proposal)
    return None


def _sorting(db: Db, proposal: Proposal) -> SortingView:
    every = projects.every(db)
    notes: dict[str | None, list[Note]] = {project.id: [] for project in every}
    notes[None], left_out = [], []
    for note_id, project_id in change_of(proposal, Sorting).destinations.items():
        if staleness.changed(db, proposal, note_id):
            left_out.append(note_id)
        else:
            notes.get(project_id, notes[None]).append(find(db, Note, note_id))
    return SortingView(every, notes, left_out)


def _amendment(db: Db, proposal: Proposal) -> AmendmentView:
    amendment = change_of(proposal, Amendment)
    source = find(db, VoiceCard, amendment.card_id).text
    old = lines.of(source, amendment.section)
    new = lines.of(amended(source, amendment, proposal.wording), amendment.section)
    shown = [DiffSpan("kept" if line in new else "removed", line) for line in old]
    shown += [DiffSpan("added", line) for line in new if line not in old]
    return AmendmentView(amendment, Card.parse(source).name, shown)
