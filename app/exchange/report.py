"""What an import did, or would do."""

import re
from collections import Counter

from pydantic import BaseModel

from app.core.text import count_words, excerpt
from app.core.words import ProseKind
from app.exchange import bible_and_tasks, portable_findings
from app.exchange.choices import ReadAs
from app.exchange.differences import Difference
from app.exchange.margin_comments import IncomingComment
from app.exchange.matching import IncomingRecord, Matches, Record, Status, in_order
from app.exchange.naming import place
from app.exchange.portable_project import PortableProject
from app.store import cards
from app.store.bible import Fact
from app.store.database import Db
from app.store.tables import Comment, Intent, Project, Prose

MOSTLY_EMPTY = "Reading it as notes may keep more."
"""How a refusal ends when most of a source's words would not arrive."""


class ReportLine(BaseModel):
    kind: str
    title: str
    depth: int
    words: int
    status: Status


class ImportReport(BaseModel):
    source: str
    title: str
    """The project's."""
    project_id: str | None
    preview: bool
    added: int
    unchanged: int
    changed: int
    words: int
    """Of new prose."""
    outline: list[ReportLine]
    notes: list[ReportLine]
    """With the intents, the story bible, the tasks, the findings and the comments."""
    left_out: list[str]
    missing: list[str]
    """What the source no longer has. The project keeps it."""
    differences: list[Difference]
    could_be: ReadAs | None
    """The other way to read it, if there is one."""
    has_marks: bool = False
    """It is plain text with what Markdown would read as italics or bold."""
    can_be_mended: bool = False
    """It was split at its headings, and not by a binder."""

    @property
    def added_by_kind(self) -> dict[str, int]:
        new = Counter(line.kind for line in self.outline + self.notes if line.status == "new")
        return {kind: new[kind] for kind in (*ProseKind, *new) if new[kind]}


class PreviewParagraph(BaseModel):
    place: str
    """What `mark` and `unmark` call it."""
    opening: str
    starts: ProseKind | None
    """As mentat found it, before any mending."""


def paragraphs(portable: PortableProject) -> dict[str, list[PreviewParagraph]]:
    """By file, in reading order."""
    return {
        name: [
            PreviewParagraph(
                place=place(name, at),
                opening=excerpt(block.title or re.sub(r"\\(.)", r"\1", block.text[:400]), 100),
                starts=block.kind,
            )
            for at, block in enumerate(blocks)
        ]
        for name, blocks in portable.blocks.items()
    }


def _line(arrival: IncomingRecord, made: Record | None) -> ReportLine:
    return ReportLine(
        kind=arrival.kind,
        title=excerpt(arrival.title, 120) or "Untitled",
        depth=arrival.depth,
        words=made.words if isinstance(made, Prose) else count_words(arrival.text),
        status=arrival.status,
    )


def report_on(
    db: Db,
    project: Project | None,
    portable: PortableProject,
    matches: Matches,
    made: dict[IncomingRecord, Record],
    comments: list[IncomingComment],
) -> ImportReport:
    project_id = project.id if project else None
    outline = [_line(arrival, made.get(arrival)) for arrival in in_order(matches.roots)]
    notes = [_line(arrival, None) for arrival in matches.entries]
    notes += [
        ReportLine(
            kind=noun,
            title=excerpt(one.text or one.fields.get("against_quote", ""), 120),
            depth=int(noun == Fact.noun),
            words=count_words(one.text),
            status="new" if is_new else "unchanged",
        )
        for noun, one, is_new in (
            *bible_and_tasks.compared(db, project_id, portable),
            *portable_findings.compared(db, project_id, portable),
        )
    ]
    notes += [
        ReportLine(
            kind=Comment.noun,
            title=excerpt(one.source.text, 120),
            depth=0,
            words=0,
            status="new" if one.is_new else "unchanged",
        )
        for one in comments
    ]
    statuses = [line.status for line in outline + notes]
    trashed = [
        f"{line.title}: it is in the trash here"
        for line in outline + notes
        if line.status == "trashed"
    ]
    return ImportReport(
        source=matches.source,
        title=project.title if project else portable.title_or(matches.source),
        project_id=project_id,
        preview=True,
        added=statuses.count("new"),
        unchanged=statuses.count("unchanged"),
        changed=statuses.count("changed"),
        words=sum(line.words for line in outline if line.status == "new"),
        outline=outline,
        notes=notes,
        left_out=portable.left_out
        + trashed
        + (_overruled(db, project, portable, matches) if project else []),
        missing=[excerpt(held.title, 120) for held in matches.missing],
        differences=[],
        could_be=portable.could_be,
        has_marks=portable.has_marks,
        can_be_mended=bool(portable.blocks),
    )


def _overruled(db: Db, project: Project, portable: PortableProject, matches: Matches) -> list[str]:
    """Where the project keeps its own without asking."""
    lines = []
    if portable.title.strip() not in ("", project.title, *(root.title for root in matches.roots)):
        lines.append(f"The title “{portable.title}”: the project keeps its own")
    if project.voice_card_id and portable.voice_card not in (None, cards.of(db, project).text):
        lines.append("The voice card: the project keeps its own")
    places = [
        one.held.place
        for one in in_order(matches.roots)
        if one.held and not one.held.record.removed
    ]
    if places != sorted(places):
        lines.append("The file's order of chapters and scenes: the project keeps its own")
    ids = {one.key: one.held.record.id for one in matches.arrivals if one.held}
    for one in matches.entries:
        if one.held and isinstance(intent := one.held.record, Intent):
            ends = tuple(
                ids.get(key, key) if (key := one.links.get(end)) else None
                for end in ("from_id", "until_id")
            )
            if ends != (intent.from_id, intent.until_id):
                lines.append(f"Where “{excerpt(one.text)}” applies: the project keeps its own")
    return lines
