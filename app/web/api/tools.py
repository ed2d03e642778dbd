"""Tools, and the calls to them that wait for approval."""

from fastapi import APIRouter
from pydantic import BaseModel

from app.core.signature import Signature, Value
from app.jobs import calling
from app.jobs.desk import Desk
from app.proposals import calls, clippings, running
from app.store import sessions
from app.store.database import get
from app.store.tables import Note, Proposal
from app.tools import search, shelf
from app.web.api.jobs import JobView, view
from app.web.bodies import Few
from app.web.depends import Reading, TheDesk, Write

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


class Request(BaseModel):
    text: str = ""


class Values(BaseModel):
    values: Few[dict[str, Value]]


class Word(BaseModel):
    fingerprint: str | None = None
    again: bool = False


class CallView(BaseModel):
    tool: str
    values: dict[str, Value]
    shown: dict[str, str]
    fingerprint: str
    objection: str | None
    ran_before: bool
    job: JobView | None


def _tools(desk: Desk) -> list[ToolView]:
    with desk.store.read() as db:
        return [
            ToolView(**dict(one.tool.signature), on=one.slot.on, failures=one.slot.failures)
            for one in shelf.every(db)
        ]


@router.get("/tools")
def list_tools(desk: TheDesk) -> list[ToolView]:
    return _tools(desk)


@router.post("/tools/read")
def read_the_file_again(desk: TheDesk) -> Tools:
    desk.toolbox.read()
    return Tools(tools=_tools(desk), faults=desk.toolbox.faults)


@router.put("/tools/search/address", status_code=204)
def set_up_search(body: Address, desk: TheDesk) -> None:
    """An empty address takes web search away."""
    with desk.store.write() as db:
        shelf.search_at(db, body.address)


@router.post("/tools/search/test", status_code=204)
def test_search(db: Reading) -> None:
    search.probe(shelf.named(db, shelf.SEARCH).tool)


@router.patch("/tools/{name}", status_code=204)
def switch_tool(name: str, body: Switch, desk: TheDesk) -> None:
    with desk.store.write() as db:
        shelf.named(db, name).slot.switch(on=body.on)


@router.post("/sessions/{id}/tools/{name}", status_code=202)
def propose_call(
    id: str, name: str, write: Write, desk: TheDesk, body: Request | None = None
) -> JobView:
    text = body.text if body else ""
    return view(write(lambda db: calling.start(db, sessions.usable(db, id), name, text)), desk)


@router.get("/proposals/{id}/call")
def read_call(id: str, db: Reading, desk: TheDesk) -> CallView:
    seen = calls.view(db, get(db, Proposal, id))
    return CallView(
        tool=seen.call.tool,
        values=seen.call.values,
        shown=dict(seen.call.shown),
        fingerprint=seen.call.fingerprint,
        objection=seen.objection,
        ran_before=seen.ran_before is not None,
        job=view(seen.job, desk) if seen.job else None,
    )


@router.patch("/proposals/{id}/call")
def edit_call(id: str, body: Values, write: Write) -> Proposal:
    return write(lambda db: calls.edit(db, get(db, Proposal, id), body.values))


@router.post("/proposals/{id}/run", status_code=202)
def run_call(id: str, write: Write, desk: TheDesk, body: Word | None = None) -> JobView:
    """Approve a call, and get its job."""
    terms = (body or Word()).model_dump()
    return view(write(lambda db: running.run(db, get(db, Proposal, id), **terms)), desk)


@router.post("/proposals/{id}/results/{number}/keep", status_code=201)
def keep_result(id: str, number: int, write: Write) -> Note:
    return write(lambda db: clippings.keep(db, get(db, Proposal, id), number))
