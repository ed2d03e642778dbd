"""A tool call, as two jobs: one proposes it, and one runs it once the writer has approved."""

from collections.abc import Sequence
from typing import Any

from app.context.project_state import SessionTurn
from app.core import limits
from app.core.errors import Conflict, Invalid, ToolError
from app.core.words import JobState, Move, ProposalKind, ProposalState, Request
from app.engine.abilities import Models
from app.exchange.naming import file_name
from app.jobs import records
from app.jobs.run import Finish, Run
from app.moves.changes import ToolCall
from app.moves.propose import tool as tool_request
from app.moves.results import Suggestion
from app.proposals import tool as tool_proposal
from app.store import cards
from app.store.database import Db, find, get
from app.store.tables import Job, Project, Proposal, Session
from app.tools import running, search, tool_registry
from app.tools.declaration import Tool
from app.tools.toolbox import Toolbox
from app.voice_card.card import Card


def start(db: Db, session: Session, name: str, text: str) -> Job:
    """Ask for one tool outright, as its button does. `text` is for its fields."""
    title = tool_registry.usable(db, name).title
    text = limits.checked(text, "A request", limits.NOTE, may_be_empty=True).strip()
    request = {"text": f"{title}: {text}" if text else title, "want": Request.TOOL, "tool": name}
    return records.enqueue(db, Move.PROPOSE, session.project_id, session.id, **request)


def asked_for(db: Db, text: str) -> tool_request.Asked | None:
    """Web search is known by name even where it is not set up, so that mentat can say so."""
    signatures = [one.tool.signature for one in tool_registry.every(db)]
    return tool_request.named(text, [*signatures, search.SIGNATURE])


def is_asked_for(toolbox: Toolbox, text: str, run: Run) -> bool:
    """Whether the text has a phrase that a tool declares."""
    toolbox.read()
    with run.store.read() as db:
        return asked_for(db, text) is not None


def suggested(
    text: str, turns: Sequence[SessionTurn], run: Run, models: Models
) -> list[Suggestion]:
    """The call is for the button's tool, or the one that the request names, or the model's pick."""
    with run.store.read() as db:
        usable = [one.tool.signature for one in tool_registry.every(db) if one.slot.on]
        asked = asked_for(db, text)
        if name := run.job.request.get("tool"):
            signature = tool_registry.usable(db, name).signature
            asked = tool_request.Asked(signature, text, text.removeprefix(signature.title))
    if (asked := asked or tool_request.guessed(text, usable, models, run)) is None:
        raise Invalid("No tool that is turned on does that. Tools are set up under Tools.")
    with run.store.read() as db:
        tool = tool_registry.usable(db, asked.signature.name)
        project = get(db, Project, run.job.project_id or "")
        voice = Card.parse(cards.of(db, project).text)
    filled = tool_request.fill(asked, turns, voice, models, run)
    call = tool_proposal.planned(tool, filled.values, file_name(project.title))
    return [Suggestion(ProposalKind.TOOL, call.summary, filled.evidence, change=call)]


def run_task(toolbox: Toolbox, run: Run) -> Finish:
    toolbox.read()
    run.begin()
    with run.store.read() as db:
        files = _export(db, *_approved(db, run.job), get(db, Project, run.job.project_id or ""))
    # On disk before anything starts. A job that has said something is never started again.
    with run.saving() as db:
        tool, call = _approved(db, run.job)
        run.release(db, call.summary)
    try:
        outcome = running.run(tool, call.values, call.project, files, run)
    except ToolError:
        with run.saving() as db:
            tool_registry.count(db, tool, failed=True)
        raise

    def finish(db: Db) -> dict[str, Any]:
        tool_registry.count(db, tool, failed=False)
        return outcome.model_dump(mode="json")

    return finish


def abandon(db: Db) -> None:
    """At start. Even a call that only waited may have run, if this database is from a backup."""
    for job in records.live(db):
        if job.kind == tool_proposal.JOB:
            job.state = JobState.FAILED
            job.error = "mentat was stopped meanwhile, so this may or may not have taken effect."


def _approved(db: Db, job: Job) -> tuple[Tool, ToolCall]:
    proposal = find(db, Proposal, job.subject_id or "")
    if (
        proposal.state is not ProposalState.APPROVED
        or tool_proposal.jobs_of(db, proposal)[-1].id != job.id
    ):
        raise Conflict("The approval of this call was taken back, so it was not run.")
    call = tool_proposal.call_of(proposal)
    return tool_proposal.tool_for(db, call), call


def _export(db: Db, tool: Tool, call: ToolCall, project: Project) -> dict[str, bytes]:
    if tool.export is None:
        return {}
    from app.exchange import load_export, writing
    from app.exchange.project import files

    portable = load_export.pack(db, project)
    if tool.export == "project":
        return files(portable)
    return {f"{call.project}.{tool.export}": writing.write(portable, tool.export).data}
