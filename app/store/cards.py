"""The writer's own voice cards, which start as copies of the templates."""

from sqlmodel import Field, col, select

from app.core.errors import Conflict
from app.core.paths import asset
from app.store import projects, revisions
from app.store.database import Db, add, find
from app.store.tables import Project, Record, VoiceCard

DEFAULT = "default"


class DefaultCard(Record, table=True):
    """The latest of these names the card for projects that have none of their own."""

    noun = "choice of card"

    card_id: str = Field(foreign_key="voicecard.id")


def template(name: str) -> str:
    return (asset("voice_cards") / f"{name}.md").read_text(encoding="utf-8")


def copy_templates(db: Db) -> None:
    copied = set(db.exec(select(VoiceCard.template)))
    for path in sorted(asset("voice_cards").glob("*.md")):
        if path.stem not in copied:
            revisions.create(db, VoiceCard(text=template(path.stem), template=path.stem))


def every(db: Db, *, removed: bool = False) -> list[VoiceCard]:
    query = select(VoiceCard).where(VoiceCard.removed == removed)
    return list(db.exec(query.order_by(col(VoiceCard.created))))


def of(db: Db, project: Project | None) -> VoiceCard:
    """A project whose own card has been removed goes by the default until that is restored."""
    own = find(db, VoiceCard, project.voice_card_id) if project and project.voice_card_id else None
    return own if own and not own.removed else chosen(db) or from_template(db, DEFAULT)


def from_template(db: Db, name: str) -> VoiceCard:
    return db.exec(select(VoiceCard).where(VoiceCard.template == name)).one()


def chosen(db: Db) -> VoiceCard | None:
    """The default card, once the writer has picked one."""
    query = select(VoiceCard).join(DefaultCard).order_by(col(DefaultCard.created).desc())
    return db.exec(query.limit(1)).first()


def choose(db: Db, card: VoiceCard) -> VoiceCard:
    add(db, DefaultCard(card_id=card.id))
    return card


def remove(db: Db, card: VoiceCard) -> VoiceCard:
    if card.id == of(db, None).id:
        raise Conflict("This is the default card. Make another one the default first.")
    return revisions.revise(db, card, removed=True)


def users(db: Db, card: VoiceCard) -> list[str]:
    """The ids of the projects that talk by this card."""
    return [one.id for one in projects.every(db) if of(db, one).id == card.id]
