"""A shape that repeats a few kinds of line, told to a server as those kinds and as a JSON schema.

Spelled out, a plan of up to forty steps would fill most of a small window.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from app.engine.servers.connection import Json
from app.engine.servers.forms import description
from app.engine.shapes import Either, Shape, Text

_LONGEST_DESCRIPTION = 1000
_SPECIAL = re.compile(r"[\\^$.|?*+()\[\]{}]")


@dataclass(frozen=True)
class LineForms:
    """It allows the lines in any order. The reply is held to its shape afterwards."""

    forms: tuple[Shape, ...]

    @property
    def description(self) -> str:
        return "\n".join(description(form).rstrip("\n") for form in self.forms)

    @property
    def schema(self) -> Json:
        patterns = (f"^{''.join(map(_pattern, form))}$" for form in self.forms)
        line = {"anyOf": [{"type": "string", "pattern": pattern} for pattern in patterns]}
        return {
            "type": "object",
            "properties": {"lines": {"type": "array", "items": line, "minItems": 1}},
            "required": ["lines"],
            "additionalProperties": False,
        }

    def read(self, reply: str) -> str:
        """A server that ignores the schema has written the lines as they are.

        JSON that breaks off holds no lines.
        """
        try:
            return "\n".join(json.loads(reply)["lines"])
        except (LookupError, TypeError, ValueError):
            return "" if reply.lstrip().startswith("{") else reply


@lru_cache(64)
def line_forms(shape: Shape) -> LineForms | None:
    """None for a shape that is better spelled out."""
    length = len(description(shape))
    if length <= _LONGEST_DESCRIPTION:
        return None
    forms: dict[Shape, None] = {}
    rests = [shape]
    for rest in rests:
        for line, after in _first_lines((), rest):
            forms[tuple(filter(None, line))] = None
            if after not in rests:
                rests.append(after)
    found = LineForms(tuple(filter(None, forms)))
    return found if len(found.description) < length else None


def _first_lines(start: Shape, rest: Shape) -> Iterator[tuple[Shape, Shape]]:
    """Each way in which a line can go on from `start`, and what is then left of the shape."""
    if not rest:
        yield start, ()
        return
    part, after = rest[0], rest[1:]
    if isinstance(part, Either):
        for branch in part.branches:
            yield from _first_lines(start, branch + after)
    elif isinstance(part, Text) and "\n" in part.ends:
        yield (*start, part), after
    elif isinstance(part, str) and "\n" in part:
        end, _, onward = part.partition("\n")
        yield (*start, end), (onward, *after)
    else:
        yield from _first_lines((*start, part), after)


def _pattern(part: str | Text | Either) -> str:
    """Servers match a pattern against the JSON as written, so free text has no quote or escape."""
    if isinstance(part, str):
        return _escaped(part)
    assert isinstance(part, Text)
    ends = _escaped(part.ends.replace("\n", ""))
    ending = "" if "\n" in part.ends else f"[{ends}]"
    return rf'[^"\\\x00-\x1f{ends}]{{1,{part.most - 1}}}{ending}'


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)
