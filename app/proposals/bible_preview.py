"""What the writer is shown of the entries that wait for the story bible."""

from collections.abc import Iterable
from dataclasses import dataclass

from app.proposals import bible
from app.proposals.payloads import BibleOffer, change_of
from app.store.bible import BibleEntry, Register
from app.store.database import Db
from app.store.tables import Proposal


@dataclass(frozen=True)
class EntryPreview:
    proposal: Proposal
    offer: BibleOffer
    entry: BibleEntry | None
    """The entry that it would add to, which may be in the trash."""

    @property
    def name(self) -> str:
        return self.entry.name if self.entry else self.proposal.wording

    @property
    def is_stale(self) -> bool:
        return bool(self.entry and self.entry.removed)

    @property
    def shown(self) -> str:
        """What a page sends back with an approval, to say what it held then."""
        return " ".join(bible.marks(self.offer))


def previews(db: Db, project_id: str, proposals: Iterable[Proposal]) -> list[EntryPreview]:
    register = Register(db, project_id)
    offers = ((one, change_of(one, BibleOffer)) for one in proposals)
    return [
        EntryPreview(one, offer, register.entry_for(offer.name, offer.aliases))
        for one, offer in offers
    ]
