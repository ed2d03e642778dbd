"""Approving the titles, projects and split of a dictated note."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from app.core import limits
from app.core.diff import DiffSpan, diff
from app.core.errors import Conflict, Invalid
from app.core.text import sentences
from app.core.words import ProposalKind, ProposalState
from app.moves.changes import PARAGRAPH_BREAK, DictationPart, DictationSplit
from app.proposals import staleness
from app.proposals.payloads import change_of, dumped
from app.store import dictations, notes, revisions
from app.store.database import Db, get
from app.store.dictations import Spoken
from app.store.tables import Note, Proposal


@dataclass(frozen=True)
class Terms:
    """The writer's say on one part."""

    title: str = ""
    project_id: str | None = None
    joins: bool = False
    """It stays in one note with the part before."""


def apply(db: Db, proposal: Proposal, text: str) -> None:
    """The note keeps the first part, and a part with no project stays where the note was.

    A note's title is its first line.
    """
    note = get(db, Note, proposal.note_id or "")
    spoken, home = db.get_one(Spoken, note.id), note.project_id
    first, *others = _joined(change_of(proposal, DictationSplit).parts)
    notes.edit(db, note, text=_titled(first), project_id=first.project_id)
    for part in others:
        made = notes.throw(db, _titled(part), part.project_id or home, proposal_id=proposal.id)
        dictations.link(db, made, spoken.dictation_id, spoken.first + part.first)


def recut(db: Db, proposal: Proposal, note: Note) -> None:
    """Divide the note as it now reads, at the same places and under the same titles."""
    parts, old = change_of(proposal, DictationSplit).parts, staleness.text_of(db, proposal, note.id)
    starts, at = [], 0
    for part in parts:
        starts.append(at := max(old.find(part.text, at), at))
        at += len(part.text)
    changes = diff(old, note.text)
    cuts = sorted([0, *(_moved(start, changes, note.text) for start in starts[1:]), len(note.text)])
    # The writer may have filed it since, and that stands.
    base = revisions.numbered(db, note.id, proposal.bases[note.id])
    has_moved = base.state["project_id"] != note.project_id
    kept = [
        replace(part, text=text, project_id=None if has_moved else part.project_id)
        for part, (start, end) in zip(parts, pairwise(cuts), strict=True)
        if (text := note.text[start:end].strip())
    ]
    renewed = DictationSplit((replace(kept[0], joins=False), *kept[1:]))
    proposal.payload, proposal.text = dumped(renewed), renewed.summary
    proposal.project_id, proposal.bases = note.project_id, {note.id: note.revision}


def _moved(offset: int, changes: Sequence[DiffSpan], text: str) -> int:
    """Where a part's start is in the new text. If its first words changed, at their sentence."""
    old = new = 0
    for change, piece in changes:
        left = max(offset - old, 0)
        if change == "kept" and any(map(str.isalnum, piece[left:])):
            if old <= offset:
                return new + left
            word = new + next(at for at, letter in enumerate(piece) if letter.isalnum())
            return max(span.start for span in sentences(text) if span.start <= word)
        old += len(piece) * (change != "added")
        new += len(piece) * (change != "removed")
    return new


def amend(proposal: Proposal, terms: Sequence[Terms]) -> None:
    if proposal.kind is not ProposalKind.DICTATION:
        raise Invalid("Only the sorting of a dictation has parts to change.")
    parts = change_of(proposal, DictationSplit).parts
    if len(terms) != len(parts):
        raise Invalid(f"This proposal has {len(parts)} parts, and {len(terms)} were given.")
    amended = DictationSplit(tuple(map(_on_terms, parts, terms)))
    if dumped(amended) != proposal.payload:
        if proposal.state is not ProposalState.PENDING:
            raise Conflict(f"This proposal is already {proposal.state}. Undo that first.")
        proposal.payload, proposal.text = dumped(amended), amended.summary


def _on_terms(part: DictationPart, terms: Terms) -> DictationPart:
    title = limits.checked(terms.title, "A title", limits.TITLE, may_be_empty=True)
    return replace(
        part,
        title=" ".join(title.split()),
        project_id=terms.project_id or None,
        joins=terms.joins and part.first > 0,
    )


def _joined(parts: Sequence[DictationPart]) -> list[DictationPart]:
    whole: list[DictationPart] = []
    for part in parts:
        if part.joins:
            whole[-1] = replace(whole[-1], text=whole[-1].text + PARAGRAPH_BREAK + part.text)
        else:
            whole.append(part)
    return whole


def _titled(part: DictationPart) -> str:
    return PARAGRAPH_BREAK.join(filter(None, (part.title, part.text)))
