"""The hidden bookmarks by which an exported docx says where each part, chapter and scene begins."""

import re

from app.core.words import ProseKind
from app.exchange.blocks import Block

_LABEL = re.compile(r"_mentat_(part|chapter|scene)_([012])([tp])_(\w{1,16})")
"""Word keeps 40 characters of a name."""


def label(kind: ProseKind, depth: int, key: str, *, is_titled: bool) -> str:
    """A titled one stands before the heading, and a plain one before the text."""
    return f"_mentat_{kind}_{depth}{'t' if is_titled else 'p'}_{key}"


def is_label(name: str) -> bool:
    return bool(_LABEL.fullmatch(name))


def read(name: str) -> tuple[Block, bool]:
    """What it starts, and whether a title follows."""
    found = _LABEL.fullmatch(name)
    assert found
    return Block("", kind=ProseKind(found[1]), depth=int(found[2]), key=found[4]), found[3] == "t"
