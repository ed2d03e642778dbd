"""Stores what is new in an import. Nothing that the project has is ever changed here."""

from dataclasses import dataclass, field
from typing import Any

from app.core.errors import Invalid
from app.core.watch import Watch
from app.core.words import ProseKind
from app.exchange import bible_and_tasks, differences, margin_comments, portable_findings
from app.exchange.matching import NOTE, IncomingRecord, Matches, Record, mark, match
from app.exchange.naming import blaming
from app.exchange.portable_project import PortableProject
from app.exchange.report import ImportReport, report_on
from app.store import cards, origins, projects, prose, revisions
from app.store.database import Db, find, get
from app.store.origins import Origin
from app.store.tables import Intent, Note, Project, Prose, VoiceCard
from app.voice_card.card import Card

_POINTS_AT = {"from_id": Prose, "until_id": Prose, "note_id": Note, "supersedes_id": Intent}


def preview(db: Db, project_id: str | None, source: str, portable: PortableProject) -> ImportReport:
    project = _destination(db, project_id, source, portable)
    matches = match(db, project.id if project else None, source, portable)
    comments = margin_comments.compared(db, project.id if project else None, portable, matches)
    return report_on(db, project, portable, matches, {}, comments)


def land(
    db: Db, project_id: str | None, source: str, portable: PortableProject, watch: Watch
) -> ImportReport:
    """With no project named, into the one that this source made before, or else a new one."""
    project = _destination(db, project_id, source, portable)
    project = project or projects.start(db, portable.title_or(source))
    matches = match(db, project.id, source, portable)
    _adopt_voice_card(db, project, portable)
    saver = _ImportSaver(db, project.id, watch, len(matches.arrivals))
    with blaming(source):
        saver.pieces(matches.roots, None)
        saver.entries(matches.entries)
    comments = margin_comments.compared(db, project.id, portable, matches)
    report = report_on(db, project, portable, matches, saver.made, comments)
    with blaming(source):
        margin_comments.save(db, comments, saver.made)
        bible_and_tasks.save(db, project.id, portable, saver.by_key)
        held_facts = bible_and_tasks.held_facts(db, project.id, portable)
        portable_findings.save(db, project, portable, {**saver.by_key, **held_facts})
    noted = [saver.note_origin(arrival, source) for arrival in matches.arrivals]
    report.differences = [differences.describe(db, origin) for origin in noted if origin.offered]
    report.preview = False
    return report


def _destination(
    db: Db, project_id: str | None, source: str, portable: PortableProject
) -> Project | None:
    if project_id is not None:
        return get(db, Project, project_id)
    for earlier in (find(db, Project, one) for one in origins.projects_from(db, source)):
        # Two books can both be called draft.docx, so the name alone is not enough.
        if not earlier.removed and (
            earlier.title == portable.title or _has_words_of(match(db, earlier.id, "", portable))
        ):
            return earlier
    return None


def _has_words_of(matches: Matches) -> bool:
    return any(arrival.held and arrival.text for arrival in matches.arrivals)


def _adopt_voice_card(db: Db, project: Project, portable: PortableProject) -> None:
    text = portable.voice_card
    if text is None or project.voice_card_id or text == cards.of(db, project).text:
        return
    card = next((card for card in cards.every(db) if card.text == text), None)
    if card is None:
        with blaming("The voice card"):
            Card.parse(text)
        card = revisions.create(db, VoiceCard(text=text))
    projects.edit(db, project, voice_card_id=card.id)


@dataclass
class _ImportSaver:
    db: Db
    project_id: str
    watch: Watch
    total: int
    made: dict[IncomingRecord, Record] = field(default_factory=dict)
    by_key: dict[str, Record] = field(default_factory=dict)

    def pieces(self, siblings: list[IncomingRecord], parent_id: str | None) -> None:
        for arrival, before_id in zip(siblings, _followers(siblings, parent_id), strict=True):
            record = (
                arrival.held.record if arrival.held else self._piece(arrival, parent_id, before_id)
            )
            self.by_key[arrival.key] = record
            self.pieces(arrival.children, parent_id if record.removed else record.id)

    def _piece(
        self, arrival: IncomingRecord, parent_id: str | None, before_id: str | None
    ) -> Record:
        self.watch.progress(len(self.made), self.total)
        with blaming(f"“{arrival.title}”"):
            self.made[arrival] = prose.append(
                self.db,
                self.project_id,
                arrival.title,
                kind=ProseKind(arrival.kind),
                parent_id=parent_id,
                before_id=before_id,
                **{name: value for name, value in arrival.fields.items() if name != "title"},
            )
        return self.made[arrival]

    def entries(self, arrivals: list[IncomingRecord]) -> None:
        """Notes come before intents, and an intent after the one that it supersedes."""
        for arrival in arrivals:
            self.watch.progress(len(self.made), self.total)
            if arrival.held is None:
                self.made[arrival] = revisions.create(self.db, self._entry(arrival))
            self.by_key[arrival.key] = arrival.held.record if arrival.held else self.made[arrival]

    def _entry(self, arrival: IncomingRecord) -> Note | Intent:
        fields: dict[str, Any] = arrival.fields | {"project_id": self.project_id}
        if arrival.created:
            fields["created"] = arrival.created
        if arrival.kind == NOTE:
            return Note.model_validate(fields)
        for column, key in arrival.links.items():
            if not isinstance(self.by_key.get(key), _POINTS_AT[column]):
                raise Invalid(f"{arrival.key} names “{key}”, which does not come before it.")
            fields[column] = self.by_key[key].id
        fields["tag"] = next(iter(prose.clean_tags([fields["tag"] or ""])), None)
        return Intent.model_validate(fields)

    def note_origin(self, arrival: IncomingRecord, source: str) -> Origin:
        record = arrival.held.record if arrival.held else self.made[arrival]
        origin = arrival.held.origin if arrival.held else None
        place: dict[str, Any] = {
            # A note that was moved here is still known to the project that it left.
            "project_id": origin.project_id if origin and not arrival.changes else self.project_id,
            "source": source,
            "key": arrival.key,
        }
        origin = origin or Origin(table=type(record).__name__, record_id=record.id, **place)
        seen = {name: mark(value) for name, value in arrival.fields.items()}
        origin.sqlmodel_update(place | {"offered": arrival.changes, "seen": seen})
        self.db.add(origin)
        return origin


def _followers(siblings: list[IncomingRecord], parent_id: str | None) -> list[str | None]:
    """For each, the next sibling in the file that is also a sibling in the project."""
    followers: list[str | None] = []
    following = None
    for arrival in reversed(siblings):
        followers.append(following)
        record = arrival.held.record if arrival.held else None
        if isinstance(record, Prose) and record.parent_id == parent_id and not record.removed:
            following = record.id
    return followers[::-1]
