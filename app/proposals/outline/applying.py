"""Putting a new outline in place of the old."""

from dataclasses import asdict

from app.core.errors import Invalid
from app.moves.changes import NewOutline, Row
from app.proposals import staleness
from app.proposals.outline import details, rows, scopes
from app.proposals.payloads import change_of
from app.store import intents, prose, revisions
from app.store.database import Db, get
from app.store.outline import Outline
from app.store.tables import Proposal, Prose


def objection(db: Db, proposal: Proposal) -> str | None:
    change = change_of(proposal, NewOutline)
    # A row that an undone approval left in the trash is used again, unless it has been written in.
    left = (db.get(Prose, row.id) for row in _new(change))
    if rows.current(db, proposal.home) != change.before or any(r and r.text for r in left):
        return "The outline has changed since this was proposed."
    return staleness.first_change(db, proposal)


def apply(db: Db, proposal: Proposal, text: str) -> None:
    change, project_id = change_of(proposal, NewOutline), proposal.home
    _require_every_word(db, change)
    today = Outline.of(db, project_id)
    for row in _new(change):
        _bring_in(db, project_id, row)
    every_intent = [*intents.of(db, project_id), *intents.of(db, project_id, retired=True)]
    for rescoping in scopes.rescopings(every_intent, change):
        revisions.revise(db, rescoping.intent, **asdict(rescoping.scope))
    moved = rows.displaced(change.before, change.after, change.touched)
    rows.arrange(db, project_id, change.after, moved)
    titles = {row.id: row.title for row in change.before}
    for row in change.after:
        if row.pieces or row.title != titles[row.id]:
            recut = row.text if row.pieces else None
            prose.edit(db, get(db, Prose, row.id), title=row.title, text=recut)
    details.pass_on(db, today, change)
    for row_id in titles.keys() - {row.id for row in change.after}:
        take_out(db, get(db, Prose, row_id))


def take_out(db: Db, emptied: Prose) -> None:
    """Its text now stands elsewhere, so restoring it from the trash must not bring a copy."""
    revisions.revise(db, prose.edit(db, emptied, text=""), removed=True)


def _new(change: NewOutline) -> list[Row]:
    known = {row.id for row in change.before}
    return [row for row in change.after if row.id not in known]


def _bring_in(db: Db, project_id: str, row: Row) -> None:
    if left := db.get(Prose, row.id):
        prose.revive(db, left)
    else:
        made = Prose(
            id=row.id,
            project_id=project_id,
            kind=row.kind,
            title=row.title,
            tags=list(row.tags),
            position=0,
        )
        revisions.create(db, made)


def _require_every_word(db: Db, change: NewOutline) -> None:
    """Whatever made the proposal, its pieces must add up to the text that they replace."""
    by_source = change.pieces_by_source()
    untouched = {row.id for row in change.after if not row.pieces}
    for row in change.before:
        if row.id in untouched and row.id not in by_source:
            continue
        whole = "".join(piece.text + piece.gap for piece, _ in by_source.get(row.id, []))
        gaps = "".join(piece.gap for piece, _ in by_source.pop(row.id, []))
        if row.id in untouched or gaps.strip() or whole != get(db, Prose, row.id).text:
            raise Invalid(f"This would change the words of “{row.title}”, so it was refused.")
    if by_source:
        raise Invalid("This would add words that are not the manuscript's, so it was refused.")
