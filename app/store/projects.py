"""Projects."""

from sqlmodel import col, func, select

from app.core import limits
from app.store import revisions
from app.store.database import Db, get
from app.store.tables import Note, Project, Prose, VoiceCard


def _title(title: str) -> str:
    return limits.checked(title, "A project's title", limits.TITLE).strip()


def start(db: Db, title: str) -> Project:
    return revisions.create(db, Project(title=_title(title)))


def edit(
    db: Db, project: Project, *, title: str | None = None, voice_card_id: str | None = None
) -> Project:
    """An empty `voice_card_id` has the project follow the default card."""
    changes: dict[str, str | None] = {}
    if title is not None:
        changes["title"] = _title(title)
    if voice_card_id is not None:
        changes["voice_card_id"] = get(db, VoiceCard, voice_card_id).id if voice_card_id else None
    return revisions.revise(db, project, base=None, **changes)


def every(db: Db) -> list[Project]:
    query = select(Project).where(~col(Project.removed))
    return list(db.exec(query.order_by(col(Project.created))))


def latest_first(db: Db) -> list[Project]:
    """By when one of its notes or scenes last changed."""
    changes = (
        select(func.coalesce(func.max(table.clock), 0)).where(table.project_id == Project.id)
        for table in (Note, Prose)
    )
    latest = func.max(Project.clock, *(query.scalar_subquery() for query in changes))
    return list(db.exec(select(Project).where(~col(Project.removed)).order_by(latest.desc())))
