"""The tools that a session's page offers. Taking up an offer only makes a proposal."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.core.tool_signature import Signature
from app.core.words import Role, Stance
from app.jobs.propose import tool as tool_job
from app.store.database import Db
from app.store.tables import Turn
from app.tools import tool_registry


@dataclass(frozen=True)
class Offers:
    tools: list[Signature]
    """Those that are on."""
    named: Signature | None
    """The one that the last turn asks for, though it was sent to be questioned."""
    question: str
    """A direct question in the last turn, which the web might answer."""


def offers(db: Db, last: Sequence[Turn]) -> Offers:
    """`last` is the latest turn with its reply, or nothing if a request has come since."""
    tools = [one.tool.signature for one in tool_registry.every(db) if one.slot.on]
    said = last[0].text if last and last[0].role is Role.WRITER else ""
    asked = tool_job.asked_for(db, said)
    was_answered = any(turn.stance is Stance.ANSWER for turn in last)
    is_searchable = was_answered and any(tool.name == tool_registry.SEARCH for tool in tools)
    was_questioned = any(turn.stance in (Stance.QUESTION, Stance.ANSWER) for turn in last)
    named = asked.signature if asked and was_questioned else None
    return Offers(tools, named, said if is_searchable else "")
