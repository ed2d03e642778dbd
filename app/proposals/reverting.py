"""Taking an approval's revisions back, by new ones."""

from collections.abc import Iterable, Sequence

from sqlmodel import col, select

from app.core.errors import Conflict, Remedy
from app.store import revisions
from app.store.database import Db
from app.store.tables import Canon, Proposal, Revision


def made_by(db: Db, proposal: Proposal, table: type[Canon] | None = None) -> Sequence[Revision]:
    """Newest first."""
    clocks = proposal.applied or [0]  # One transaction made them, so they run without a gap.
    query = select(Revision).where(col(Revision.clock).between(min(clocks), max(clocks)))
    if table:
        query = query.where(Revision.table == table.__name__)
    return db.exec(query.order_by(col(Revision.clock).desc())).all()


def revert_all(db: Db, proposal: Proposal) -> None:
    revert(db, made_by(db, proposal))


def revert(db: Db, made: Iterable[Revision]) -> None:
    """Put back what each revision changed, wherever later work has left that alone."""
    for revision in made:
        record = revisions.record_of(db, revision)
        current = revisions.state_of(record)
        untouched = [field for field, value in revision.state.items() if current[field] == value]
        if revision.number > 1:
            before = revisions.numbered(db, record.id, revision.number - 1).state
            revisions.restore(db, record, {field: before[field] for field in untouched})
        elif record.removed or revision.state.keys() <= {*untouched, "pinned"}:
            revisions.revise(db, record, removed=True)
        else:
            raise worked_on(record)


def worked_on(record: Canon) -> Conflict:
    return Conflict(
        f"You have worked on that {record.noun} since, and undoing would take your work with it. "
        "Change it yourself instead.",
        Remedy("open", record.noun, record.id),
    )
