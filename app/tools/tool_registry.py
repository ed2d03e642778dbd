"""The writer's tools as the database has them, for the pages and jobs that look one up."""

from dataclasses import dataclass

from app.core.errors import Conflict, NotFound, Remedy
from app.core.text import excerpt
from app.store import tools
from app.store.database import Db
from app.store.tools import MOST_FAILURES, StoredTool
from app.tools import search
from app.tools.declaration import Tool

SEARCH = search.SIGNATURE.name
_TOOLS_PAGE = Remedy("open", "tool")


@dataclass(frozen=True)
class RegisteredTool:
    tool: Tool
    slot: StoredTool

    @property
    def why_off(self) -> str | None:
        if self.slot.on:
            return None
        cause = f"failed {MOST_FAILURES} times in a row, so it " if self.slot.has_failed else ""
        return f"“{self.tool.title}” {cause}is off until you turn it on, on the Tools page."


def every(db: Db) -> list[RegisteredTool]:
    """Web search first, if it is set up."""
    slots = sorted(tools.declared(db), key=lambda slot: slot.name != SEARCH)
    return [_registered(slot) for slot in slots]


def named(db: Db, name: str) -> RegisteredTool:
    slot = db.get(StoredTool, name) if name.isascii() else None
    if slot and slot.declaration:
        return _registered(slot)
    if name == SEARCH:
        raise Conflict(search.NOT_CONFIGURED, _TOOLS_PAGE)
    raise NotFound(
        f"No tool called “{excerpt(name)}” is declared. See the Tools page.", _TOOLS_PAGE
    )


def usable(db: Db, name: str) -> Tool:
    registered = named(db, name)
    if registered.why_off:
        raise Conflict(registered.why_off, _TOOLS_PAGE)
    return registered.tool


def count(db: Db, tool: Tool, *, failed: bool) -> None:
    db.get_one(StoredTool, tool.name).count(failed=failed)


def search_at(db: Db, address: str) -> None:
    """Turn web search on at an address. With none, it is not set up."""
    declaration = {"address": search.address_of(search.tool(address))} if address.strip() else None
    tools.declare(db, SEARCH, declaration).switch(on=True)


def _registered(slot: StoredTool) -> RegisteredTool:
    """Of web search only the address is stored. The rest is mentat's own."""
    stored = slot.declaration or {}
    tool = search.tool(stored["address"]) if slot.name == SEARCH else Tool.model_validate(stored)
    return RegisteredTool(tool, slot)
