"""Notes: a project's list, and one note."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from app.core import note_syntax
from app.core.words import Move, NoteState, ProposalKind, Request
from app.jobs import interrogating, records
from app.jobs.propose import common
from app.jobs.propose import filing as filing_job
from app.proposals import queue, sections
from app.proposals.clippings import is_clipping
from app.proposals.preview import Preview, preview
from app.store import note_links, notes, projects, revisions, sessions
from app.store.database import Db, find, get
from app.store.tables import Job, Note, Project, Session
from app.web.depends import Write
from app.web.note_markdown import rendered
from app.web.page import Field, Page
from app.web.pages import dictations
from app.web.paging import Skip
from app.web.request_status import outcome

router = APIRouter()

AT_ONCE = 50
_ABOUT_THE_INBOX = (ProposalKind.FILING, ProposalKind.DICTATION)


@dataclass(frozen=True)
class FilingStatus:
    """By note: the latest request to file it, and the proposal that waits."""

    jobs: dict[str | None, Job]
    previews: dict[str | None, Preview]


def filing(page: Page) -> FilingStatus:
    waiting = queue.pending(page.db, None, _ABOUT_THE_INBOX)
    return FilingStatus(
        {
            job.subject_id: job
            for job in records.about_the_inbox(page.db)
            if job.kind == Move.PROPOSE
        },
        {proposal.note_id: preview(page.db, proposal) for proposal in waiting},
    )


@router.get("/projects/{id}/notes")
def list_notes(
    id: str, page: Page, state: NoteState | None = None, tag: str = "", skip: Skip = 0
) -> Response:
    project = get(page.db, Project, id)
    tagged = note_links.by_tag(page.db, id)
    among = tagged.get(tag, []) if tag else None
    found = notes.latest(page.db, id, AT_ONCE + 1, state=state, among=among, skip=skip)
    return page.show(
        "notes.html",
        project,
        notes=found[:AT_ONCE],
        older=skip + AT_ONCE if len(found) > AT_ONCE else None,
        counts=notes.count_by_state(page.db, id),
        state=state,
        tagged=tagged,
        tag=tag,
    )


@router.get("/notes/{id}")
def show_note(id: str, page: Page) -> Response:
    note = get(page.db, Note, id)
    shown = None if is_clipping(note) else rendered(note.text, note_links.targets(page.db, note))
    outlines = queue.of_kind(page.db, ProposalKind.SECTIONS, note.project_id)
    placings = [one for one in outlines if one.note_id == id]
    return page.show(
        "note.html",
        find(page.db, Project, note.project_id) if note.project_id else None,
        note=note,
        rendered=shown,
        tags=note_syntax.tags(note.text),
        backlinks=note_links.backlinks(page.db, note),
        scene=sections.scene_of(page.db, note),
        placing=outcome(page.db, common.latest(page.db, Request.PLACE, id), placings),
        projects=projects.every(page.db),
        session=sessions.latest(page.db, id),
        history=revisions.wordings(page.db, id),
        source=dictations.source_of(page.db, id),
    )


@router.post("/notes/{id}")
def edit_note(
    id: str, page: Page, write: Write, revision: Annotated[int, Form()], text: Field = ""
) -> Response:
    def edit(db: Db) -> Note:
        """Pinning, filing or questioning the note meanwhile has changed none of its words."""
        note = get(db, Note, id)
        is_older = 0 < revision < note.revision
        is_same = is_older and revisions.numbered(db, id, revision).state["text"] == note.text
        return notes.edit(db, note, base=None if is_same else revision, text=text)

    write(edit)
    return page.stay()


@router.post("/notes/{id}/mark")
def mark_note(
    id: str,
    page: Page,
    write: Write,
    state: Annotated[NoteState | None, Form()] = None,
    pinned: Annotated[bool | None, Form()] = None,
    project_id: Annotated[str | None, Form()] = None,
) -> Response:
    write(
        lambda db: notes.edit(
            db, get(db, Note, id), state=state, pinned=pinned, project_id=project_id
        )
    )
    return page.stay()


@router.post("/notes/{id}/harden")
def harden(
    id: str, page: Page, write: Write, project_id: Field = "", title: Field = ""
) -> Response:
    def start(db: Db) -> Session:
        note = get(db, Note, id)
        if note.project_id is None:
            home = project_id if project_id and not title else projects.start(db, title).id
            notes.edit(db, note, project_id=home)
        return interrogating.harden(db, note)

    return page.go(f"/sessions/{write(start).id}")


@router.post("/notes/{id}/propose")
def propose_filing(id: str, page: Page, write: Write) -> Response:
    write(lambda db: filing_job.start(db, get(db, Note, id)))
    return page.stay()


@router.post("/notes/{id}/trash")
def trash(id: str, page: Page, write: Write) -> Response:
    note = write(lambda db: revisions.revise(db, get(db, Note, id), removed=True))
    return page.go(f"/projects/{note.project_id}/notes" if note.project_id else "/")
