"""A shape, as each kind of server can be told it, and held to it whatever it was told."""

from collections.abc import Generator, Iterable, Iterator

from app.engine.cursor import LINE_BREAKS, Cursor
from app.engine.shapes import Either, Shape, Text


def grammar(shape: Shape) -> str:
    """GBNF. The length of free text is left to `held`, as counted repeats make a grammar slow."""
    return f"root ::= {_gbnf(shape, closes=True)}"


def _gbnf(shape: Shape, closes: bool) -> str:
    """With `closes`, nothing follows this shape in the reply."""

    def rule(part: str | Text | Either, last: bool) -> str:
        if isinstance(part, str):
            return f'"{_escaped(part)}"'
        if isinstance(part, Either):
            return f"({' | '.join(_gbnf(branch, last) for branch in part.branches)})"
        # Control and think tokens are matched by their spelling, which starts with "<".
        ends = _escaped(part.ends)
        ending = f"[{ends}]?" if last and "\n" in part.ends else f"[{ends}]"
        return rf"[^\x00-\x1f<{_escaped(LINE_BREAKS)}{ends}]+ {ending}"

    rules = (rule(part, closes and at == len(shape)) for at, part in enumerate(shape, 1))
    return " ".join(rules) or '""'


def _escaped(text: str) -> str:
    return "".join(c if c.isalnum() or c == " " else rf"\U{ord(c):08x}" for c in text)


def description(shape: Shape) -> str:
    def words(part: str | Text | Either) -> str:
        if isinstance(part, str):
            return part
        if isinstance(part, Either):
            return f"({'|'.join(description(branch) or '{nothing}' for branch in part.branches)})"
        if part.ends == "\n":
            return "{one line}\n"
        if len(part.ends) == 1:
            return f"{{a few words}}{part.ends}"
        return f"{{a few words that end with {' or '.join(part.ends)}}}"

    return "".join(map(words, shape))


def held(pieces: Iterable[str], shape: Shape) -> Generator[str, None, None]:
    """As much of a reply as keeps to its shape. Only its spacing is forgiven."""
    cursor, last = Cursor.start(shape), " "
    for piece in pieces:
        kept = ""
        for character in piece:
            if character.isspace():
                character = _spacing(cursor, character, last)
            if not cursor.allows(character):
                cursor = Cursor(())
            if cursor.over:
                break
            text, cursor = cursor.advance(character)
            kept, last = kept + text, text or last
        if kept:
            yield kept
        if cursor.over:
            return


def _spacing(cursor: Cursor, character: str, last: str) -> str:
    if any(way.fixed.startswith(character) for way in cursor.ways):
        return character
    if last.isspace():
        return ""
    return next(filter(cursor.allows, (character, " ")), "")


def without_thinking(pieces: Iterator[str]) -> Iterator[str]:
    """Drop the block of thought with which some servers start a reply, however they are asked."""
    start = ""
    for piece in pieces:
        start = (start + piece).lstrip()
        if start.startswith("<think>"):
            if "</think>" not in start:
                continue
            start = start.partition("</think>")[2]
        if not "<think>".startswith(start):
            yield start
            yield from pieces
