"""What comes back from a tool: bounded, and treated as anyone's text."""

import re
from dataclasses import dataclass, field

from app.core.tool_signature import is_hidden

TICK = 0.1
"""Seconds between two looks at whether a call is still wanted."""

_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


@dataclass
class Output:
    most: int
    data: bytearray = field(default_factory=bytearray)
    is_cut: bool = False

    def add(self, more: bytes) -> None:
        room = self.most - len(self.data)
        self.data += more[:room]
        self.is_cut |= len(more) > room


def legible(text: str) -> str:
    """Without the control codes that a page, a prompt or the database would act on."""
    return "".join(c for c in _COLOUR.sub("", text) if c in "\n\t" or not is_hidden(c))
