"""Where a file and the project disagree, until the writer chooses."""

from pydantic import BaseModel

from app.core.diff import DiffSpan, condensed, diff
from app.core.errors import Conflict
from app.core.text import digest, excerpt
from app.exchange.choices import Keep, KeepAll
from app.exchange.matching import ExistingRecord, Record, mark
from app.store import intents, notes, origins, prose, revisions
from app.store.database import Db, find
from app.store.origins import Origin
from app.store.outline import Outline
from app.store.tables import Intent, Note, Project, Prose, table_named


class Difference(BaseModel):
    id: str
    kind: str
    title: str
    source: str
    record_id: str
    revision: int
    """Of the record, as it was compared."""
    diff: dict[str, list[DiffSpan]]
    """For each field that differs, from the project's to the file's."""


def _record(db: Db, origin: Origin) -> Record:
    record = find(db, table_named(origin.table), origin.record_id)
    assert isinstance(record, Prose | Note | Intent)
    return record


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(value) if isinstance(value, list) else str(value or "")


def waiting(db: Db, project_id: str) -> list[Origin]:
    """Without those that the writer has since trashed, or brought into line by hand."""
    return [
        origin
        for origin in origins.of(db, project_id)
        if origin.offered
        and not (record := _record(db, origin)).removed
        and any(
            mark(value) != mark(getattr(record, name)) for name, value in origin.offered.items()
        )
    ]


def describe(db: Db, origin: Origin) -> Difference:
    held = ExistingRecord(record := _record(db, origin), origin)
    return Difference(
        id=origin.id,
        kind=held.kind,
        title=excerpt(held.title),
        source=origin.source,
        record_id=record.id,
        revision=record.revision,
        diff={
            name: condensed(diff(_in_words(getattr(record, name)), _in_words(value)))
            for name, value in origin.offered.items()
        },
    )


def settle(db: Db, origin: Origin, keep: Keep, revision: int) -> Origin:
    """Taking the file's is a new revision, so the writer's own text stays in the history."""
    if not origin.offered:
        raise Conflict("This difference has already been settled.")
    record = _record(db, origin)
    if keep == "file":
        if isinstance(record, Prose):
            prose.edit(db, record, base=revision, **origin.offered)
        else:
            revisions.revise(db, record, base=revision)
            revisions.restore(db, record, origin.offered)
    elif keep == "both":
        _add_beside(db, record, origin)
    origin.offered = {}
    return origin


def state_of(db: Db, waiting: list[Origin]) -> str:
    """Changes when any of these differences does, on either side."""
    return digest(*(f"{one.id} {_record(db, one).revision} {one.seen}" for one in waiting))[:24]


def settle_all(db: Db, project: Project, keep: KeepAll, state: str | None = None) -> Project:
    """`state` is what the writer was shown."""
    every = waiting(db, project.id)
    if state not in (None, state_of(db, every)):
        raise Conflict("The differences have changed since you saw them. Look again, then choose.")
    for origin in every:
        settle(db, origin, keep, _record(db, origin).revision)
    return project


def _add_beside(db: Db, record: Record, origin: Origin) -> None:
    text = origin.offered.get("text", record.text)
    if isinstance(record, Note):
        notes.throw(db, text, origin.project_id, kind=record.kind)
    elif isinstance(record, Intent):
        intents.commit(db, origin.project_id, text, intents.scope_of(record))
    else:
        outline = Outline.of(db, origin.project_id)
        after = outline.nodes[outline[record.id].last_index + 1 :]
        following = next((node.id for node in after if node.parent_id == record.parent_id), None)
        prose.append(
            db,
            origin.project_id,
            f"{excerpt(origin.offered.get('title', record.title), 250)} (from the file)",
            text,
            kind=record.kind,
            parent_id=record.parent_id,
            before_id=following,
            tags=origin.offered.get("tags", record.tags),
            synopsis=origin.offered.get("synopsis", record.synopsis),
            status=origin.offered.get("status", record.status),
            left_out=record.left_out or origin.offered.get("left_out", False),
        )
