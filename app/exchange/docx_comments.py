"""Word's comments: reading them with the words that they are on, and setting them into runs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

from app.exchange import limits
from app.exchange.blocks import PortableComment
from app.exchange.docx_preparing import said, words
from app.exchange.passages import Paragraph, StyledRun
from app.exchange.placing import Placer
from app.exchange.xmltree import attribute, every, local

_UNSEEN = ("del", "moveFrom", "pPr")


def read(listing: Element, bodies: Sequence[Element]) -> list[PortableComment]:
    pieces, length = [], 0
    starts: dict[str, int] = {}
    ends: dict[str, int] = {}
    for part in (part for body in bodies for part in _seen(body)):
        name = local(part)
        if name == "commentRangeStart":
            starts[attribute(part, "id")] = length
        elif name in ("commentRangeEnd", "commentReference"):
            ends.setdefault(attribute(part, "id"), length)
        pieces.append("\n" if name == "p" else said(part))
        length += len(pieces[-1])
    whole, comments = "".join(pieces), []
    for element in every(listing, "comment"):
        key = attribute(element, "id")
        text = "\n".join(words(paragraph) for paragraph in every(element, "p")).strip()
        comment = PortableComment(text, attribute(element, "author"))
        if (end := ends.get(key, starts.get(key))) is not None:
            start = min(starts.get(key, end), end)
            comment = comment.on(whole, start, min(end, start + limits.COMMENTED))
        comments += [comment] * bool(text)
        limits.require_few_comments(len(comments))
    return comments


def _seen(element: Element) -> Iterator[Element]:
    """It and all that it holds, in order, with tracked changes accepted."""
    yield element
    for child in element:
        if local(child) not in _UNSEEN:
            yield from _seen(child)


def set_into(paragraphs: list[Paragraph], comments: dict[int, PortableComment]) -> None:
    """Mark where each numbered comment begins and ends. One with no words goes at the start."""
    if comments and not any(paragraph.runs for paragraph in paragraphs):
        paragraphs.append(Paragraph("text", [StyledRun()]))
    written = [paragraph for paragraph in paragraphs if paragraph.runs]
    texts = ["".join(run.text for run in paragraph.runs) for paragraph in written]
    placer, marks = Placer(["\n".join(texts)]), []
    for number, comment in comments.items():
        place = None if comment.start is None else placer.place(comment)
        start, end = (place.start, place.end) if place else (0, 0)
        marks += [(start, StyledRun(opens_comment=number)), (end, StyledRun(closes_comment=number))]
    marks.sort(key=lambda mark: mark[0])
    marks.reverse()
    at = 0
    for paragraph in written:
        runs = []
        for run in paragraph.runs:
            while marks and marks[-1][0] <= at + len(run.text):
                cut, mark = marks.pop()
                runs += [StyledRun(run.text[: cut - at], run.styles), mark]
                run, at = replace(run, text=run.text[cut - at :]), cut
            runs.append(run)
            at += len(run.text)
        paragraph.runs[:], at = runs, at + 1
