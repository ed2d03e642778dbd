"""A session."""

from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise
from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from app.core.words import Move, Request, Role
from app.jobs import distilling, interrogating, proposing, records
from app.jobs.prefetch import Expected
from app.jobs.propose import conclusion, tool
from app.jobs.tool_offers import offers
from app.proposals import queue
from app.proposals.preview import Preview, preview
from app.store import prompt_log, sessions
from app.store.citations import Citation, Citations
from app.store.database import Db, find, get
from app.store.outline import Outline
from app.store.prompt_log import PromptLog
from app.store.tables import Intent, Job, Note, Project, Session, Turn
from app.web.depends import Write
from app.web.page import Field, Page

router = APIRouter()


@dataclass
class Moment:
    """A turn of the writer's with its reply, or a request with its proposals."""

    began: datetime
    job: Job | None
    turns: list[Turn] = field(default_factory=list)
    previews: list[Preview] = field(default_factory=list)
    conflicts: list[Intent] = field(default_factory=list)
    quotes: list[Citation] = field(default_factory=list)
    """The sentences of the manuscript that the reply rests on, or that came nearest to it."""

    @property
    def may_be_misread(self) -> bool:
        """The turn was taken for a request, and the writer has not acted on what came of it."""
        if not self.job or self.job.live or "want" not in self.job.request:
            return False
        return not any(one.proposal.decided for one in self.previews)

    def gave_way_to(self, later: "Moment") -> bool:
        """Nothing came of the turn, and the writer sent it again."""
        is_bare = len(self.turns) == 1 and self.job is not None and not self.job.live
        return is_bare and [self.turns[0].text] == [turn.text for turn in later.turns[:1]]


def _moments(db: Db, session: Session) -> list[Moment]:
    jobs = records.about(db, session.id)
    answering = {job.request["turn_id"]: job for job in jobs if job.kind == Move.INTERROGATE}
    moments: list[Moment] = []
    for turn in sessions.turns(db, session.id):
        if turn.role is Role.WRITER or not moments:
            moments.append(Moment(turn.created, answering.get(turn.id)))
        moments[-1].turns.append(turn)
    moments += [Moment(job.created, job) for job in jobs if job.kind != Move.INTERROGATE]
    by_job = {moment.job.id: moment for moment in moments if moment.job}
    for proposal in queue.of_session(db, session.id):
        by_job[proposal.job_id or ""].previews.append(preview(db, proposal))
    moments.sort(key=lambda moment: moment.began)
    moments = [one for one, later in pairwise(moments) if not one.gave_way_to(later)] + moments[-1:]
    _show_conflicts(db, moments)
    return moments


def _show_conflicts(db: Db, moments: list[Moment]) -> None:
    """Each intent at the last turn that went against it, unless a proposal has come since."""
    shown: set[str] = set()
    for moment in reversed(moments):
        if moment.previews:
            return
        for raised in ((moment.job and moment.job.result) or {}).get("conflicts", ()):
            intent = db.get(Intent, raised["id"])
            if intent and not (intent.retired or intent.removed or intent.id in shown):
                shown.add(intent.id)
                moment.conflicts.append(intent)


def _show_quotes(db: Db, session: Session, moments: list[Moment]) -> Outline | None:
    """Each where it is today. Gives the outline that places them, if there are any."""
    citations = None
    for moment in moments:
        result = (moment.job and moment.job.result) or {}
        for one in result.get("quotes") or result.get("nearest", ()):
            citations = citations or Citations(db, session.project_id)
            moment.quotes.append(citations.locate(one["prose_id"], one["quote"]))
    return citations.outline if citations else None


@router.get("/sessions/{id}")
def show_session(id: str, page: Page) -> Response:
    db, session = page.db, get(page.db, Session, id)
    page.expect(Expected(session.project_id, id))
    moments = _moments(db, session)
    outline = _show_quotes(db, session, moments)
    witnessed = prompt_log.kept_for(db, session.id)
    replies = [one.job for one in moments if one.job and one.job.id in witnessed]
    return page.show(
        "session.html",
        find(db, Project, session.project_id),
        session=session,
        note=find(db, Note, session.note_id) if session.note_id else None,
        moments=moments,
        outline=outline,
        offers=offers(db, moments[-1].turns if moments else []),
        log=db.get(PromptLog, replies[-1].id) if replies else None,
        witnessed=witnessed,
    )


@router.post("/sessions/{id}/say")
def say(id: str, page: Page, write: Write, text: Field = "", act: Field = "") -> Response:
    def start(db: Db) -> Job:
        session = sessions.usable(db, id)
        if act == "spar":
            return proposing.start(db, session, text, Request.SPAR)
        if act == "propose":
            return proposing.start(db, session, text)
        if act.startswith("tool "):
            return tool.start(db, session, act.removeprefix("tool "), text)
        return interrogating.start(
            db, session, text, as_an_idea=act == "question", as_a_question=act == "ask"
        )

    job = write(start)
    page.services.prefetcher.expect(Expected(job.project_id or "", id))
    return page.stay()


@router.post("/sessions/{id}/crystallize")
def crystallize(id: str, page: Page, write: Write) -> Response:
    write(lambda db: proposing.start(db, sessions.usable(db, id), "", Request.CRYSTALLIZE))
    return page.stay()


@router.post("/sessions/{id}/distill")
def distill(id: str, page: Page, write: Write) -> Response:
    write(lambda db: distilling.start(db, sessions.usable(db, id)))
    return page.stay()


@router.post("/sessions/{id}/end")
def end(id: str, page: Page, write: Write) -> Response:
    write(lambda db: sessions.end(sessions.usable(db, id)))
    return page.stay()


@router.post("/sessions/{id}/park")
def park(id: str, page: Page, write: Write) -> Response:
    write(lambda db: sessions.park(db, sessions.usable(db, id)))
    return page.stay()


@router.post("/turns/{id}/resolve")
def resolve_conflict(
    id: str,
    page: Page,
    write: Write,
    intent_id: Field = "",
    keep_both: Annotated[bool, Form()] = False,
) -> Response:
    def start(db: Db) -> Job:
        turn, intent = get(db, Turn, id), get(db, Intent, intent_id)
        return conclusion.start_resolving(db, turn, intent.id, keep_both=keep_both)

    write(start)
    return page.stay()


@router.post("/turns/{id}/unhelpful")
def mark_unhelpful(
    id: str, page: Page, write: Write, unhelpful: Annotated[bool, Form()]
) -> Response:
    write(lambda db: get(db, Turn, id).sqlmodel_update({"unhelpful": unhelpful}))
    return page.stay()
