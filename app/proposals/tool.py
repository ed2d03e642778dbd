"""A tool call as a proposal. Approving it queues a job, which is the only way that a tool runs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from sqlmodel import col, func, select

from app.core.errors import Conflict, Invalid, MentatError
from app.core.text import digest
from app.core.tool_signature import Field, Value
from app.core.words import JobState, ProposalKind, ProposalState
from app.moves.changes import ToolCall
from app.proposals.payloads import change_of, dumped
from app.store import notes
from app.store.database import Db, add, find
from app.store.tables import Intent, Job, Note, Project, Proposal, Prose
from app.tools import plans, search, tool_registry
from app.tools.declaration import Tool
from app.tools.outcome import Outcome

JOB = "tool"
"""The kind of job. Its subject is the proposal, and it has `said` something once it has started."""


@dataclass(frozen=True)
class CallView:
    call: ToolCall
    fields: dict[str, Field]
    """Empty once the call can no longer run."""
    objection: str | None
    ran_before: Job | None
    """While it waits: the same call, earlier in the session."""
    job: Job | None
    outcome: Outcome | None
    """Of the latest run that had one. A run that fails takes nothing away."""
    kept: dict[int, Note]
    """The notes made of its results, by the result's number."""

    @property
    def is_search(self) -> bool:
        return self.call.tool == tool_registry.SEARCH


def planned(tool: Tool, given: Mapping[str, Value], project: str) -> ToolCall:
    values = tool.read(given)
    if tool.name == tool_registry.SEARCH:
        values = tool.read({"query": search.without_operators(str(values["query"]))})
    return ToolCall(tool.name, tool.title, values, project, plans.shown(tool, values, project))


def call_of(proposal: Proposal) -> ToolCall:
    if proposal.kind is not ProposalKind.TOOL:
        raise Invalid("This proposal is not a tool call.")
    return change_of(proposal, ToolCall)


def tool_for(db: Db, call: ToolCall) -> Tool:
    """The tool, if it is on and would still do exactly what the writer was shown."""
    tool = tool_registry.usable(db, call.tool)
    try:
        is_same = plans.shown(tool, call.values, call.project) == call.shown
    except Invalid:
        is_same = False
    if not is_same:
        raise Conflict(f"“{call.title}” has changed since this was proposed.")
    return tool


def objection(db: Db, proposal: Proposal) -> str | None:
    try:
        tool_for(db, call_of(proposal))
    except MentatError as error:
        return str(error)
    return None


def edit(db: Db, proposal: Proposal, values: Mapping[str, Value]) -> Proposal:
    """Change some fields. It still waits, so that the writer sees what they make."""
    old = call_of(proposal)
    if proposal.state is not ProposalState.PENDING:
        raise Conflict(f"This call is already {proposal.state}. Ask for a new one.")
    call = planned(tool_for(db, old), {**old.values, **values}, old.project)
    proposal.payload, proposal.text = dumped(call), call.summary
    return proposal


def insist(proposal: Proposal) -> None:
    """The writer wants it run, even if it has run before."""
    proposal.payload = dumped(replace(call_of(proposal), again=True))


def apply(db: Db, proposal: Proposal, text: str) -> None:
    call = call_of(proposal)
    if not call.again and _ran_before(db, proposal):
        raise Conflict("The same call has already run in this session. Ask to run it again.")
    proposal.payload = dumped(replace(call, again=False))
    request = {"identity": _identity(db, proposal)}
    add(db, Job(kind=JOB, project_id=proposal.project_id, subject_id=proposal.id, request=request))


def undo(db: Db, proposal: Proposal) -> None:
    jobs = jobs_of(db, proposal)
    if any(job.said for job in jobs):
        raise Conflict("This call has run, and mentat cannot take back what a tool did.")
    for job in jobs:
        job.state = JobState.CANCELLED


def jobs_of(db: Db, proposal: Proposal) -> list[Job]:
    """Oldest first."""
    query = select(Job).where(Job.kind == JOB, Job.subject_id == proposal.id)
    return list(db.exec(query.order_by(col(Job.created))))


def view(db: Db, proposal: Proposal) -> CallView:
    call, reason = call_of(proposal), objection(db, proposal)
    is_approved, waits = (
        proposal.state is s for s in (ProposalState.APPROVED, ProposalState.PENDING)
    )
    jobs = jobs_of(db, proposal) if is_approved else []
    results = [one.result for one in jobs if one.result]
    outcome = Outcome.model_validate(results[-1]) if results else None
    kept = {note.text: note for note in notes.made_by(db, proposal)} if outcome else {}
    cited = enumerate((result.cited for result in outcome.results) if outcome else (), 1)
    return CallView(
        call=call,
        fields={} if reason else tool_registry.named(db, call.tool).tool.fields,
        objection=reason,
        ran_before=_ran_before(db, proposal) if waits and not reason else None,
        job=jobs[-1] if jobs else None,
        outcome=outcome,
        kept={number: kept[text] for number, text in cited if text in kept},
    )


def _ran_before(db: Db, proposal: Proposal) -> Job | None:
    query = select(Job).where(
        Job.kind == JOB,
        Job.project_id == proposal.project_id,
        col(Job.request)["identity"].as_string() == _identity(db, proposal),
    )
    jobs = db.exec(query.order_by(col(Job.created).desc()))
    return next((job for job in jobs if job.live or job.said), None)


def _identity(db: Db, proposal: Proposal) -> str:
    """A call that takes an export is another call once the project has changed."""
    call, clocks = call_of(proposal), []
    if tool_for(db, call).export:
        clocks = [find(db, Project, proposal.home).clock]
        for table in (Note, Intent, Prose):
            latest = select(func.max(table.clock)).where(table.project_id == proposal.project_id)
            clocks.append(db.exec(latest).one())
    return digest(proposal.session_id or "", call.fingerprint, str(clocks))
