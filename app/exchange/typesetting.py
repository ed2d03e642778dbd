"""What docx and EPUB share: a manuscript as paragraphs of styled runs, set by XML templates.

The writer's text reaches a template only as a value, and is escaped there.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

import jinja2

from app.core.words import ProseKind
from app.exchange import docx_comments, labels
from app.exchange.blocks import BREAK, PortableComment, is_break
from app.exchange.passages import NOT_IN_XML, Paragraph, Passage, StyledRun, directed
from app.exchange.portable_project import PortableProject, PortableProse

_UNPRINTED = re.compile("[\xad\ufeff\ufdd0-\ufdef]")
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("app.exchange"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals["paragraph_of"] = lambda text: Paragraph("text", [StyledRun(text)])
_TEMPLATES.filters["directed"] = directed


@dataclass
class Section:
    """What begins on a new page: a part, a chapter, or a scene that is in no chapter."""

    title: str
    is_part: bool
    is_inside: bool
    label: Paragraph
    paragraphs: list[Paragraph] = field(default_factory=list)
    footnotes: dict[int, list[Paragraph]] = field(default_factory=dict)
    comments: dict[int, PortableComment] = field(default_factory=dict)
    inside: list["Section"] = field(default_factory=list)
    number: int = 0


def sections(portable: PortableProject) -> list[Section]:
    """In reading order. A part's own are also `inside` it."""
    comments: defaultdict[str, dict[int, PortableComment]] = defaultdict(dict)
    for number, comment in enumerate(portable.comments, 1):
        comments[comment.within][number] = comment
    setter = _Setter(portable.scene_titles, comments)
    tops = [setter.section(piece, 0) for piece in portable.pieces]
    every = [section for top in tops for section in (top, *top.inside)]
    for number, section in enumerate(every, 1):
        section.number = number
    return every


def is_rtl(book: list[Section]) -> bool:
    """Whether most of its paragraphs run from right to left."""
    written = [one.is_rtl for section in book for one in section.paragraphs if one.kind == "text"]
    return sum(written) * 2 > len(written)


@dataclass
class _Setter:
    scene_titles: bool
    comments: dict[str, dict[int, PortableComment]]
    """By the key of their piece, and then by number."""
    footnotes: Iterator[int] = field(default_factory=lambda: count(1))
    pieces: Iterator[int] = field(default_factory=lambda: count(1))

    def section(self, piece: PortableProse, depth: int) -> Section:
        label = self._label(piece, depth, is_titled=True)
        section = Section(piece.title, piece.kind is ProseKind.PART, depth > 0, label)
        section.paragraphs = self._passage(piece, section)
        if section.is_part:
            section.inside = [self.section(child, depth + 1) for child in piece.children]
            return section
        has_begun = bool(section.paragraphs)
        for scene in piece.children:
            is_titled = self.scene_titles and not scene.is_nameless
            shown = [Paragraph("scene", [StyledRun(scene.title)])] * is_titled
            shown += self._passage(scene, section)
            section.paragraphs += [Paragraph("break")] * (has_begun and bool(shown))
            section.paragraphs += [self._label(scene, depth + 1, is_titled=is_titled), *shown]
            has_begun |= bool(shown)
        return section

    def _passage(self, piece: PortableProse, section: Section) -> list[Paragraph]:
        passage = Passage(piece.text, self.footnotes, section.footnotes)
        if own := self.comments.get(piece.key):
            docx_comments.set_into(passage, own)
            section.comments |= own
        return passage.paragraphs

    def _label(self, piece: PortableProse, depth: int, *, is_titled: bool) -> Paragraph:
        number = next(self.pieces)
        name = labels.label(piece.kind, depth, piece.key or str(number), is_titled=is_titled)
        return Paragraph("label", [StyledRun(name)], number=number)


def as_carried(text: str) -> str:
    """The same for two texts that a word processor would show alike."""
    footnotes: dict[int, list[Paragraph]] = {}
    body = _as_shown(Passage(text, count(1), footnotes).paragraphs)
    return "\n\n".join([body, *(f"{n}: {_as_shown(some)}" for n, some in footnotes.items())])


def _as_shown(paragraphs: list[Paragraph]) -> str:
    whole = _UNPRINTED.sub("", "\n\n".join(map(_shown, paragraphs)))
    lines = "\n".join(" ".join(line.split()) for line in whole.split("\n"))
    parts = ("\0" if is_break(one) else one for one in re.split(r"\n\n+", lines.strip()))
    return "\n\n".join(parts).strip("\0\n")


def _shown(paragraph: Paragraph) -> str:
    """Only a letter shows its style: a mark or a space between two styles may have either."""
    if paragraph.kind == "break":
        return BREAK
    if paragraph.kind == "table":
        return "\n".join(" | ".join(map(_shown, row)) for row in paragraph.rows)
    return "".join(
        f"[^{run.footnote}]"
        if run.footnote
        else re.sub(r"[^\W_]", rf"\g<0>{{{' '.join(sorted(run.styles))}}}", run.text)
        if run.styles
        else run.text
        for run in paragraph.runs
    )


def fill(template: str, **values: object) -> bytes:
    return NOT_IN_XML.sub(" ", _TEMPLATES.get_template(template).render(values)).encode()
