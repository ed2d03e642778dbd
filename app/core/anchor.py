"""A range of a scene's text, and where it is after the text has been edited."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from app.core.diff import diff

_CONTEXT = 200
"""So many characters on each side tell apart two places that have the same words."""
DISTINCTIVE = 20
"""A shorter quote turns up in another scene by chance."""


@dataclass(frozen=True)
class Anchor:
    """`quote` stands at `start` in the text of some prose. With no start, it is no longer there."""

    prose_id: str
    quote: str
    start: int | None = 0

    @property
    def end(self) -> int:
        return (self.start or 0) + len(self.quote)

    def overlaps(self, other: "Anchor") -> bool:
        """Of two in one text."""
        if self.start is None or other.start is None:
            return False
        return self.start < other.end and other.start < self.end

    def within(self, text: str) -> "Anchor":
        """At the place in a text that has its words and is nearest to where it was."""
        near = self.start or 0
        found = (text.rfind(self.quote, 0, self.end), text.find(self.quote, near))
        start = min((at for at in found if at >= 0), key=lambda at: abs(at - near), default=None)
        return Anchor(self.prose_id, self.quote, start)


class _Kept(NamedTuple):
    """A stretch that an edit left alone."""

    old: int
    new: int
    length: int


def _letters(characters: Iterable[str]) -> int:
    """How many come first. Two words that only start or end alike have nothing in common."""
    return sum(1 for _ in takewhile(str.isalnum, characters))


@dataclass(frozen=True)
class Edit:
    before: str
    after: str

    @cached_property
    def _kept(self) -> list[_Kept]:
        """In order. The first starts both texts and the last ends both, and either may be empty."""
        head = Prefix.similarity(self.before, self.after)
        head -= _letters(reversed(self.before[max(head - _CONTEXT, 0) : head]))
        tail = Postfix.similarity(self.before[head:], self.after[head:])
        tail -= _letters(self.before[len(self.before) - tail :][:_CONTEXT])
        old_end, new_end = len(self.before) - tail, len(self.after) - tail
        kept, old, new = [_Kept(0, 0, head)], head, head
        for change, text in diff(self.before[head:old_end], self.after[head:new_end]):
            if change == "kept":
                self._keep(kept, _Kept(old, new, len(text)))
            old += 0 if change == "added" else len(text)
            new += 0 if change == "removed" else len(text)
        self._keep(kept, _Kept(old_end, new_end, tail))
        return kept

    def _keep(self, kept: list[_Kept], stretch: _Kept) -> None:
        """Words that were matched inside an insertion belong with those that they stood before."""
        while len(kept) > 1 and (last := kept[-1]).old + last.length == stretch.old:
            if not self.after.endswith(self.before[last.old : stretch.old], 0, stretch.new):
                break
            stretch = _Kept(kept.pop().old, stretch.new - last.length, last.length + stretch.length)
        kept.append(stretch)

    def _around(self, old: int) -> tuple[_Kept, _Kept]:
        """The last kept stretch that starts at or before a place, and the next one."""
        at = bisect_right(self._kept, old, key=lambda kept: kept.old)
        return self._kept[at - 1], self._kept[min(at, len(self._kept) - 1)]

    def untouched(self, start: int, end: int) -> int | None:
        """Where a range now starts, if the edit left all of it alone."""
        kept, _ = self._around(start)
        return kept.new + start - kept.old if end <= kept.old + kept.length else None

    def reworded(self, start: int, end: int) -> tuple[int, int]:
        """What is left of a range, with the words that replaced any part of it."""
        kept, following = self._around(start)
        if start <= kept.old + kept.length:
            new_start = kept.new + start - kept.old
        else:
            new_start = following.new
        kept, following = self._around(end - 1)
        if end <= kept.old + kept.length:
            return new_start, kept.new + end - kept.old
        return new_start, following.new if end == following.old else kept.new + kept.length

    def arrivals(self, quote: str) -> Iterator[int]:
        """Where the edit brought these words in."""
        at = self.after.find(quote)
        while at >= 0:
            kept = self._kept[bisect_right(self._kept, at, key=lambda kept: kept.new) - 1]
            if at + len(quote) > kept.new + kept.length:
                yield at
            at = self.after.find(quote, at + 1)


def follow(anchor: Anchor, edits: Mapping[str, Edit], *, may_be_reworded: bool) -> Anchor:
    """Where an anchor is after edits that were made together, as a split's or a merge's are."""
    own = edits.get(anchor.prose_id)
    if anchor.start is None:
        homes = edits if len(anchor.quote) >= DISTINCTIVE else {anchor.prose_id}
        among = {key: edits[key] for key in homes if key in edits and anchor.quote}
        return _moved(anchor, among) or _lost(anchor, edits)
    if own is None:
        return anchor
    if (start := own.untouched(anchor.start, anchor.end)) is not None:
        return Anchor(anchor.prose_id, anchor.quote, start)
    if moved := _moved(anchor, edits):
        return moved
    start, end = own.reworded(anchor.start, anchor.end)
    left = own.after[start:end]
    if may_be_reworded and any(map(str.isalnum, left)):
        return Anchor(anchor.prose_id, left.strip(), end - len(left.lstrip()))
    return _lost(anchor, edits)


def _lost(anchor: Anchor, edits: Mapping[str, Edit]) -> Anchor:
    """It stays with its scene, or with the one that took all of that scene's words."""
    own, home = edits.get(anchor.prose_id), anchor.prose_id
    if own and own.before.strip() and not own.after.strip():
        takers = (key for key, edit in edits.items() if own.before.strip() in edit.after)
        home = next(takers, home)
    return Anchor(home, anchor.quote, None)


def _moved(anchor: Anchor, edits: Mapping[str, Edit]) -> Anchor | None:
    """Of the places where its words arrived, the one with most of the words that were around it."""
    was = "" if anchor.start is None else edits[anchor.prose_id].before

    def around(text: str, one: Anchor) -> tuple[str, str]:
        start = one.start or 0
        return text[max(start - _CONTEXT, 0) : start], text[one.end : one.end + _CONTEXT]

    def likeness(one: Anchor) -> int:
        (left, right), now = around(was, anchor), around(edits[one.prose_id].after, one)
        return Postfix.similarity(left, now[0]) + Prefix.similarity(right, now[1])

    def is_no_chance(one: Anchor) -> bool:
        """A few words reach another scene only with their neighbours, or as all of a text."""
        least = min(DISTINCTIVE, len(was.strip()), len(edits[one.prose_id].after.strip()))
        return one.prose_id == anchor.prose_id or len(one.quote) + likeness(one) >= least

    arrived = (
        Anchor(prose_id, anchor.quote, start)
        for prose_id, edit in edits.items()
        for start in edit.arrivals(anchor.quote)
    )
    return max(filter(is_no_chance, arrived), key=likeness, default=None)
