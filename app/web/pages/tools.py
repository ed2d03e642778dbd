"""The writer's tools, and what can be done with a call to one."""

from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from app.proposals import clippings, run_tool, tool
from app.store.database import get
from app.store.tables import Proposal
from app.tools import search, tool_registry
from app.web.depends import Write
from app.web.page import Field, Page

router = APIRouter()

Flag = Annotated[bool, Form()]
Texts = Annotated[list[str], Form()]


@router.get("/tools")
def show_tools(page: Page) -> Response:
    own = {one.tool.name: one for one in tool_registry.every(page.db)}
    web, toolbox = own.pop(tool_registry.SEARCH, None), page.services.toolbox
    return page.show(
        "tools.html",
        web=web,
        address=search.address_of(web.tool) if web else "",
        own=own.values(),
        toolbox=toolbox,
        has_file=toolbox.path.exists(),
    )


@router.post("/tools/read")
def read_the_file_again(page: Page) -> Response:
    page.services.toolbox.read()
    return page.stay()


@router.post("/tools/example")
def start_from_the_example(page: Page) -> Response:
    page.services.toolbox.start_from_the_example()
    return page.stay()


@router.post("/tools/search/address")
def set_up_search(page: Page, address: Field = "") -> Response:
    with page.services.store.write() as db:
        tool_registry.search_at(db, address)
    return page.stay()


@router.post("/tools/search/test")
def test_search(page: Page) -> Response:
    search.probe(tool_registry.named(page.db, tool_registry.SEARCH).tool)
    return page.stay()


@router.post("/tools/{name}/switch")
def switch_tool(name: str, page: Page, on: Flag) -> Response:
    with page.services.store.write() as db:
        tool_registry.named(db, name).slot.switch(on=on)
    return page.stay()


@router.post("/proposals/{id}/call")
def edit_call(id: str, page: Page, write: Write, name: Texts, value: Texts) -> Response:
    values = dict(zip(name, value, strict=False))
    write(lambda db: tool.edit(db, get(db, Proposal, id), values))
    return page.stay()


@router.post("/proposals/{id}/run")
def run_call(
    id: str, page: Page, write: Write, fingerprint: Field, again: Flag = False
) -> Response:
    write(lambda db: run_tool.run(db, get(db, Proposal, id), fingerprint=fingerprint, again=again))
    return page.stay()


@router.post("/proposals/{id}/results/{number}/keep")
def keep_result(id: str, number: int, page: Page, write: Write) -> Response:
    write(lambda db: clippings.keep(db, get(db, Proposal, id), number))
    return page.stay()
