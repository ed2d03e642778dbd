"""Tools, and the calls to them that wait for approval."""

from fastapi import APIRouter
from pydantic import BaseModel

from app.core.tool_signature import Signature, Value
from app.jobs.propose import tool as tool_job
from app.jobs.services import Services
from app.proposals import clippings, run_tool
from app.proposals import tool as tool_proposal
from app.store import sessions
from app.store.database import get
from app.store.tables import Note, Proposal
from app.tools import search, tool_registry
from app.web.api.jobs import JobView, view
from app.web.bodies import Few
from app.web.depends import ReadOnlyDb, TheServices, Write

router = APIRouter()


class ToolView(Signature, frozen=True):
    on: bool
    failures: int


class Tools(BaseModel):
    tools: list[ToolView]
    faults: list[str]
    """What is wrong with tools.toml."""


class Switch(BaseModel):
    on: bool


class Address(BaseModel):
    address: str


class ToolRequest(BaseModel):
    text: str = ""


class Values(BaseModel):
    values: Few[dict[str, Value]]


class RunOrder(BaseModel):
    fingerprint: str | None = None
    again: bool = False


class CallDetails(BaseModel):
    tool: str
    values: dict[str, Value]
    shown: dict[str, str]
    fingerprint: str
    objection: str | None
    ran_before: bool
    job: JobView | None


def _tools(services: Services) -> list[ToolView]:
    with services.store.read() as db:
        return [
            ToolView(**dict(one.tool.signature), on=one.slot.on, failures=one.slot.failures)
            for one in tool_registry.every(db)
        ]


@router.get("/tools")
def list_tools(services: TheServices) -> list[ToolView]:
    return _tools(services)


@router.post("/tools/read")
def read_the_file_again(services: TheServices) -> Tools:
    services.toolbox.read()
    return Tools(tools=_tools(services), faults=services.toolbox.faults)


@router.put("/tools/search/address", status_code=204)
def set_up_search(body: Address, services: TheServices) -> None:
    """An empty address takes web search away."""
    with services.store.write() as db:
        tool_registry.search_at(db, body.address)


@router.post("/tools/search/test", status_code=204)
def test_search(db: ReadOnlyDb) -> None:
    search.probe(tool_registry.named(db, tool_registry.SEARCH).tool)


@router.patch("/tools/{name}", status_code=204)
def switch_tool(name: str, body: Switch, services: TheServices) -> None:
    with services.store.write() as db:
        tool_registry.named(db, name).slot.switch(on=body.on)


@router.post("/sessions/{id}/tools/{name}", status_code=202)
def propose_call(
    id: str, name: str, write: Write, services: TheServices, body: ToolRequest | None = None
) -> JobView:
    text = body.text if body else ""
    return view(write(lambda db: tool_job.start(db, sessions.usable(db, id), name, text)), services)


@router.get("/proposals/{id}/call")
def read_call(id: str, db: ReadOnlyDb, services: TheServices) -> CallDetails:
    seen = tool_proposal.view(db, get(db, Proposal, id))
    return CallDetails(
        tool=seen.call.tool,
        values=seen.call.values,
        shown=dict(seen.call.shown),
        fingerprint=seen.call.fingerprint,
        objection=seen.objection,
        ran_before=seen.ran_before is not None,
        job=view(seen.job, services) if seen.job else None,
    )


@router.patch("/proposals/{id}/call")
def edit_call(id: str, body: Values, write: Write) -> Proposal:
    return write(lambda db: tool_proposal.edit(db, get(db, Proposal, id), body.values))


@router.post("/proposals/{id}/run", status_code=202)
def run_call(id: str, write: Write, services: TheServices, body: RunOrder | None = None) -> JobView:
    """Approve a call, and get its job."""
    terms = (body or RunOrder()).model_dump()
    return view(write(lambda db: run_tool.run(db, get(db, Proposal, id), **terms)), services)


@router.post("/proposals/{id}/results/{number}/keep", status_code=201)
def keep_result(id: str, number: int, write: Write) -> Note:
    return write(lambda db: clippings.keep(db, get(db, Proposal, id), number))
