"""One line of a voice card's source, added or removed with all the rest left as it was."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ITEM = re.compile(r"\s*(?:[-*+]|\d+\.)\s+(.*)")


class _Item(NamedTuple):
    text: str
    start: int
    end: int


def of(source: str, section: str) -> list[str]:
    return [item.text for item in _items(source.splitlines(), section)]


def amended(source: str, section: str, line: str, *, removes: bool) -> str:
    """`source` itself, if the line is already there or already gone."""
    return (_without if removes else _with)(source, section, line)


def _with(source: str, section: str, line: str) -> str:
    lines, line = source.splitlines(), line.strip()
    items = list(_items(lines, section))
    if any(_same(item.text, line) for item in items):
        return source
    if items:
        lines.insert(items[-1].end, f"- {line}")
    elif (heading := next((n for n, text in enumerate(lines) if _opens(text, section)), 0)) > 0:
        lines[heading + 1 : heading + 1] = ["", f"- {line}"]
    else:
        lines += ["", f"## {section}", "", f"- {line}"]
    return "\n".join(lines) + "\n"


def _without(source: str, section: str, line: str) -> str:
    lines = source.splitlines()
    found = [item for item in _items(lines, section) if _same(item.text, line)]
    for item in reversed(found):
        del lines[item.start : item.end]
    return "\n".join(lines) + "\n" if found else source


def _same(one: str, other: str) -> bool:
    return re.findall(r"\w+|\S", one.casefold()) == re.findall(r"\w+|\S", other.casefold())


def _opens(line: str, section: str) -> bool:
    return line.lstrip().startswith("#") and _same(line.strip("#: \t"), section)


def _items(lines: list[str], section: str) -> Iterator[_Item]:
    inside = False
    for start, line in enumerate(lines):
        if line.lstrip().startswith("#"):
            inside = _opens(line, section)
        elif inside and (item := _ITEM.match(line)):
            end = start + 1
            while end < len(lines) and _goes_on(lines[end]):
                end += 1
            rest = (each.strip() for each in lines[start + 1 : end])
            yield _Item(" ".join([item[1].strip(), *rest]), start, end)


def _goes_on(line: str) -> bool:
    return bool(re.match(r"\s+[^\s#>]", line)) and not _ITEM.match(line)
