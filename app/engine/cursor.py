"""Follow a reply through its shape: what may come next, and whether it may end."""

from collections.abc import Iterator
from dataclasses import dataclass

from app.engine.shapes import Either, Shape, Text

LINE_BREAKS = "\n\r\v\f\x85\u2028\u2029"


@dataclass(frozen=True)
class _Way:
    """One reading of the text so far: `fixed` comes next, and then `rest`."""

    fixed: str
    rest: Shape
    written: int = 0
    """How far into the free text that opens `rest`."""

    @property
    def free(self) -> Text | None:
        part = self.rest[0] if self.rest and not self.fixed else None
        return part if isinstance(part, Text) else None

    @property
    def may_end(self) -> bool:
        if self.free:
            return self.written > 0 and "\n" in self.free.ends and len(self.rest) == 1
        return not self.fixed and not self.rest


def _ways(fixed: str, rest: Shape) -> Iterator[_Way]:
    while rest and isinstance(rest[0], str):
        fixed, rest = fixed + rest[0], rest[1:]
    # A space belongs to the token after it, so it is carried into each branch.
    if rest and isinstance(rest[0], Either) and not fixed.strip(" "):
        for branch in rest[0].branches:
            yield from _ways(fixed, branch + rest[1:])
    else:
        yield _Way(fixed, rest)


def _follow(way: _Way, text: str) -> Iterator[_Way | int]:
    """Where `text` leads. A number is free text that ran out, with so many characters unused."""
    if not text:
        yield way
    elif free := way.free:
        yield from _follow_free(way, free, text)
    elif way.fixed and way.fixed[: len(text)] == text[: len(way.fixed)]:
        for onward in _ways(way.fixed[len(text) :], way.rest):
            yield from _follow(onward, text[len(way.fixed) :])


def _follow_free(way: _Way, free: Text, text: str) -> Iterator[_Way | int]:
    for used, character in enumerate(text, 1):
        if character in free.ends:
            if way.written + used > 1:
                for onward in _ways("", way.rest[1:]):
                    yield from _follow(onward, text[used:])
            return
        if character < " " or character in LINE_BREAKS:
            return
        if way.written + used >= free.most:
            yield len(text) - used
            return
    yield _Way("", way.rest, way.written + len(text))


@dataclass(frozen=True)
class Cursor:
    """Every reading of a reply that its shape allows. With none left, the reply is over."""

    ways: tuple[_Way, ...]

    @classmethod
    def start(cls, shape: Shape) -> "Cursor":
        return cls(tuple(dict.fromkeys(_ways("", shape))))

    def allows(self, text: str) -> bool:
        return any(True for way in self.ways for _ in _follow(way, text))

    def advance(self, text: str) -> tuple[str, "Cursor"]:
        """Take allowed text. Less of it comes back if free text reached its limit within it."""
        outcomes = [outcome for way in self.ways for outcome in _follow(way, text)]
        ways = tuple(dict.fromkeys(way for way in outcomes if isinstance(way, _Way)))
        unused = 0 if ways else min(count for count in outcomes if isinstance(count, int))
        return text[: len(text) - unused], Cursor(ways)

    @property
    def may_end(self) -> bool:
        return any(way.may_end for way in self.ways)

    @property
    def over(self) -> bool:
        return not any(way.fixed or way.rest for way in self.ways)

    @property
    def free(self) -> bool:
        """Whether the next word may be the model's own."""
        return any(way.rest and not way.fixed.strip(" ") for way in self.ways)

    @property
    def fixed(self) -> list[str]:
        """The fixed texts that may come next, less a last space that belongs to the next word."""
        texts = (way.fixed.rstrip(" ") if way.rest else way.fixed for way in self.ways)
        return list(dict.fromkeys(filter(None, texts)))
