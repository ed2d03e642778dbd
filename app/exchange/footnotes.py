"""A footnote lives in the scene that refers to it."""

import re
from collections import Counter
from dataclasses import replace

from app.exchange.portable_project import PortableProse, walk

_REFERENCE = re.compile(r"(?<!\\)\[\^([^\]\s]{1,100})\]")
_DEFINITION = re.compile(
    r"^\[\^([^\]\s]{1,100})\]:.*(?:\n(?!\[\^)\S.*|\n+(?: {2,}|\t)\S.*)*\n*", re.MULTILINE
)


def definition(label: str, markdown: str) -> str:
    return f"[^{label}]: " + markdown.replace("\n\n", "\n\n    ")


def alone(text: str) -> str:
    """Its definitions at their own offsets, with spaces for all else."""
    kept, at = [], 0
    for match in _DEFINITION.finditer(text):
        kept += [" " * (match.start() - at), match[0]]
        at = match.end()
    return "".join(kept)


def bring_home(pieces: list[PortableProse]) -> None:
    """Move each definition that stands apart from its reference to the end of that piece."""
    noted = [piece for piece, _ in walk(pieces) if "[^" in piece.text]
    wanted_by: dict[str, list[PortableProse]] = {}
    for piece in noted:
        defined = {match[1] for match in _DEFINITION.finditer(piece.text)}
        for label in set(_REFERENCE.findall(piece.text)) - defined:
            wanted_by.setdefault(label, []).append(piece)
    moving: list[tuple[PortableProse, str]] = []
    for piece in noted:
        for match in list(_DEFINITION.finditer(piece.text)):
            if homes := wanted_by.pop(match[1], None):
                moving += [(home, match[0].rstrip()) for home in homes]
                if piece.text.count(f"[^{match[1]}]") == 1:
                    piece.text = piece.text.replace(match[0], "", 1)
        piece.text = piece.text.rstrip()
    for home, text in moving:
        home.text += f"\n\n{text}"


def told_apart(
    pieces: list[PortableProse], uses: Counter[str] | None = None
) -> list[PortableProse]:
    """Copies in which no two pieces define the same label, so that they can share one file."""
    uses = Counter() if uses is None else uses
    copies = []
    for piece in pieces:
        text = piece.text
        for label in dict.fromkeys(match[1] for match in _DEFINITION.finditer(text)):
            uses[label] += 1
            if uses[label] > 1:
                text = text.replace(f"[^{label}]", f"[^{label}-{uses[label]}]")
        copies.append(replace(piece, text=text, children=told_apart(piece.children, uses)))
    return copies
