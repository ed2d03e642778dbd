"""Word's comments: reading them with the words that they are on, and setting them into runs."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple
from xml.etree.ElementTree import Element

from app.exchange import limits
from app.exchange.blocks import PortableComment
from app.exchange.docx_preparing import said, words
from app.exchange.passages import Paragraph, Passage, StyledRun
from app.exchange.placing import Placer
from app.exchange.xmltree import attribute, every, local

_UNSEEN = ("del", "moveFrom", "pPr")
_ON = ("1", "true", "on")


class _Range(NamedTuple):
    """Where a comment is, in the text of one part of the document."""

    text: str
    start: int
    end: int
    is_in_footnote: bool


def read(
    listing: Element, states: Element | None, bodies: Sequence[Element]
) -> list[PortableComment]:
    """From comments.xml, commentsExtended.xml, and the parts that hold the text."""
    ranges = {key: one for body in bodies for key, one in _ranges(body).items()}
    resolved, comments = set[str]() if states is None else _resolved(states), []
    for element in every(listing, "comment"):
        paragraphs = list(every(element, "p"))
        comment = PortableComment(
            "\n".join(map(words, paragraphs)).strip(),
            attribute(element, "author"),
            resolved=any(_id(one, "paraId") in resolved for one in paragraphs),
        )
        if on := ranges.get(attribute(element, "id")):
            comment = comment.on(on.text, on.start, min(on.end, on.start + limits.COMMENTED))
            comment = replace(comment, is_in_footnote=on.is_in_footnote)
        comments += [comment] * bool(comment.text)
        limits.require_few_comments(len(comments))
    return comments


def _resolved(states: Element) -> set[str]:
    """Word knows a comment here by the id of a paragraph. A reply is resolved with its thread."""
    every_state = list(every(states, "commentEx"))
    done = {_id(one, "paraId") for one in every_state if attribute(one, "done") in _ON} - {""}
    replies = {_id(one, "paraId") for one in every_state if _id(one, "paraIdParent") in done}
    return done | (replies - {""})


def _id(element: Element, name: str) -> str:
    """It is a hexadecimal number, in either case."""
    return attribute(element, name).upper()


def _ranges(body: Element) -> dict[str, _Range]:
    """By the id of their comment."""
    pieces, length = [], 0
    starts: dict[str, int] = {}
    ends: dict[str, int] = {}
    for part in _seen(body):
        name = local(part)
        if name == "commentRangeStart":
            starts[attribute(part, "id")] = length
        elif name in ("commentRangeEnd", "commentReference"):
            ends.setdefault(attribute(part, "id"), length)
        pieces.append("\n" if name == "p" else said(part))
        length += len(pieces[-1])
    text, is_in_footnote = "".join(pieces), local(body) != "document"
    return {
        key: _Range(text, min(starts.get(key, end), end), end, is_in_footnote)
        for key, end in (starts | ends).items()
    }


def _seen(element: Element) -> Iterator[Element]:
    """It and all that it holds, in order, with tracked changes accepted."""
    yield element
    for child in element:
        if local(child) not in _UNSEEN:
            yield from _seen(child)


def set_into(passage: Passage, comments: dict[int, PortableComment]) -> None:
    """Mark where each numbered comment begins and ends. One with no words goes at the start."""
    written = passage.as_written()
    texts = ["".join(run.text for run in one.paragraph.runs) for one in written]
    starts = list(accumulate((len(text) + 1 for text in texts), initial=0))
    placer, unplaced = Placer(["\n".join(texts)]), list[StyledRun]()
    marks: defaultdict[int, list[tuple[int, StyledRun]]] = defaultdict(list)
    for number, comment in comments.items():
        opens, closes = StyledRun(opens_comment=number), StyledRun(closes_comment=number)
        if comment.start is None or not (place := placer.place(comment)):
            unplaced += [opens, closes]
            continue
        first, last = (bisect_right(starts, at) - 1 for at in (place.start, place.end))
        # Word keeps the text and each footnote apart, and a comment cannot run between them.
        while written[last].footnote != written[first].footnote:
            last -= 1
        marks[first].append((place.start - starts[first], opens))
        marks[last].append((min(place.end - starts[last], len(texts[last])), closes))
    for index, own in marks.items():
        _insert(written[index].paragraph, own)
    if unplaced:
        if not any(paragraph.runs for paragraph in passage.paragraphs):
            passage.paragraphs.append(Paragraph("text", [StyledRun()]))
        next(one for one in passage.paragraphs if one.runs).runs[:0] = unplaced


def _insert(paragraph: Paragraph, marks: list[tuple[int, StyledRun]]) -> None:
    """Each mark at its offset in the paragraph's text."""
    waiting, runs, at = sorted(marks, key=lambda mark: mark[0])[::-1], [], 0
    for run in paragraph.runs:
        while waiting and waiting[-1][0] <= at + len(run.text):
            cut, mark = waiting.pop()
            runs += [StyledRun(run.text[: cut - at], run.styles), mark]
            run, at = replace(run, text=run.text[cut - at :]), cut
        runs.append(run)
        at += len(run.text)
    paragraph.runs[:] = runs
