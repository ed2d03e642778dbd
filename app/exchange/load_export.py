"""Loads a project for export. No proposal goes in, and of the trash only resolved comments."""

import re

from app.core import limits
from app.core.errors import Invalid
from app.exchange import bible_and_tasks, portable_findings
from app.exchange.blocks import PortableComment
from app.exchange.portable_project import PortableEntry, PortableProject, PortableProse
from app.store import cards, comments, intents, notes, prose
from app.store.database import Db
from app.store.outline import Outline
from app.store.tables import Comment, Intent, Project

_LANGUAGE = re.compile(r"[a-zA-Z]{2,3}(-[a-zA-Z0-9]{2,8})*")
_LINKS = ("from_id", "until_id", "supersedes_id", "note_id")


def pack(
    db: Db, project: Project, author: str = "", language: str = "en", *, scene_titles: bool = True
) -> PortableProject:
    if not _LANGUAGE.fullmatch(language):
        raise Invalid(f"“{language}” is not a language code, such as en or pt-BR.")
    portable = PortableProject(
        project.title, voice_card=cards.of(db, project).text, language=language
    )
    portable.scene_titles = scene_titles
    portable.author = limits.checked(author, "A name", limits.TITLE, may_be_empty=True).strip()
    pieces: dict[str, PortableProse] = {}
    for one in prose.of(db, project.id):
        pieces[one.id] = PortableProse(
            one.kind,
            one.title,
            one.text,
            tags=one.tags,
            key=one.id,
            synopsis=one.synopsis,
            status=one.status,
            left_out=one.left_out,
        )
        (pieces[one.parent_id].children if one.parent_id else portable.pieces).append(
            pieces[one.id]
        )
    for note in notes.of(db, project.id):
        fields = note.model_dump(mode="json", include={"kind", "state", "pinned"})
        portable.notes.append(PortableEntry(note.id, note.text, fields, created=note.created))
    every = intents.of(db, project.id) + intents.of(db, project.id, retired=True)
    portable.intents = [_intent(one) for one in sorted(every, key=lambda one: one.created)]
    portable.comments = [
        _comment(one, pieces[one.prose_id].text)
        for one in comments.of(db, project.id, Outline.of(db, project.id), with_resolved=True)
    ]
    bible_and_tasks.pack(db, project.id, portable)
    portable_findings.pack(db, project.id, portable)
    return portable


def _comment(comment: Comment, text: str) -> PortableComment:
    packed = PortableComment(
        comment.text,
        comment.author,
        comment.quote,
        within=comment.prose_id,
        is_exact=True,
        start=comment.start,
        created=comment.created,
        resolved=comment.removed,
    )
    if comment.start is None:
        return packed
    return packed.on(text, comment.start, comment.start + len(comment.quote))


def _intent(intent: Intent) -> PortableEntry:
    links = {column: key for column in _LINKS if (key := getattr(intent, column))}
    fields = {"retired": intent.retired, "tag": intent.tag}
    return PortableEntry(intent.id, intent.text, fields, links, intent.created)
