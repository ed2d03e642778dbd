"""One scene's Markdown as paragraphs of styled runs."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from app.exchange import markup
from app.exchange.blocks import is_break

NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")

_STYLES = ("em", "strong", "s", "sup", "sub")
_TABLE_RULE = re.compile(r"\|(?: *:?-+:? *\|)+")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_RTL = "\u0590-\u08ff\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc"
_LTR = rf"[^\W\d_{_RTL}]"
_RTL_STRETCH = re.compile(rf"([{_RTL}](?:(?!{_LTR}).)*(?<=[{_RTL}]))", re.DOTALL)
_LTR_STRETCH = re.compile(rf"({_LTR}(?:[^{_RTL}]*{_LTR})?)")


def _parser() -> MarkdownIt:
    # A rule under a paragraph does not make it a heading.
    parser = markup.for_prose().enable("strikethrough").disable("lheading")
    return parser.use(footnote_plugin, inline=False, move_to_end=False)


_MARKDOWN = _parser()
_UNNESTED = _parser().disable(["blockquote", "list", "footnote_def"])


@dataclass(frozen=True)
class StyledRun:
    """Text in one style, in which a newline is a line break; or a number, and no text."""

    text: str = ""
    styles: tuple[str, ...] = ()
    """Any of em, strong, s, sup and sub."""
    footnote: int = 0
    is_rtl: bool = False
    opens_comment: int = 0
    closes_comment: int = 0


@dataclass(frozen=True)
class Paragraph:
    kind: Literal["text", "quote", "item", "subheading", "scene", "break", "table", "label"]
    runs: list[StyledRun] = field(default_factory=list)
    rows: list[list["Paragraph"]] = field(default_factory=list)
    number: int = 0
    """Of a label."""

    @property
    def is_rtl(self) -> bool:
        """By its first letter that has a direction, as a browser decides."""
        directions = (unicodedata.bidirectional(one) for run in self.runs for one in run.text)
        return next((one for one in directions if one in ("L", "R", "AL")), "L") != "L"


class Written(NamedTuple):
    """A paragraph, and where the Markdown has it."""

    line: int
    footnote: int
    """The number of the footnote that holds it, or 0."""
    paragraph: Paragraph


def directed(paragraph: Paragraph) -> Iterator[StyledRun]:
    """Its runs, cut so that each has one direction. Word needs to be told."""
    is_rtl = paragraph.is_rtl
    for run in paragraph.runs:
        if run.footnote or run.opens_comment or run.closes_comment:
            yield run
        for at, text in enumerate((_LTR_STRETCH if is_rtl else _RTL_STRETCH).split(run.text)):
            if text:
                yield replace(run, text=text, is_rtl=is_rtl != bool(at % 2))


class Passage:
    def __init__(
        self, text: str, numbers: Iterator[int], footnotes: dict[int, list[Paragraph]]
    ) -> None:
        self._numbers, self._footnotes = numbers, footnotes
        self._known: dict[str, Any] = {}
        self._written: list[Written] = []
        text = NOT_IN_XML.sub(" ", re.sub("[\u2028\u2029]", "\n", text))
        tokens = _MARKDOWN.parse(text, self._known)
        if any(token.level >= _MARKDOWN.options["maxNesting"] - 1 for token in tokens):
            tokens = _UNNESTED.parse(text)  # markdown-it drops whatever lies deeper.
        body: list[Token] = []
        self._unused: dict[str, list[Token]] = {}
        into = body
        for token in tokens:
            if token.type == "footnote_reference_open" and not token.level:
                is_again = token.meta["label"] in self._unused
                into = body if is_again else self._unused.setdefault(token.meta["label"], [])
            elif token.type == "footnote_reference_close" and not token.level:
                into = body
            else:
                into.append(token)
        self.paragraphs = list(self._blocks(body))
        while self._unused:
            self.paragraphs += self._blocks(self._unused.pop(next(iter(self._unused))))

    def as_written(self) -> list[Written]:
        """Each paragraph with runs, in the Markdown's order, footnotes and cells included."""
        return sorted(self._written, key=lambda one: one.line)

    def _blocks(self, tokens: list[Token], footnote: int = 0) -> Iterator[Paragraph]:
        quotes, marker = 0, ""
        for at, token in enumerate(tokens):
            if token.type.startswith("blockquote"):
                quotes += token.nesting
            if token.type == "list_item_open":
                yield from [Paragraph("item", [StyledRun(marker)])] * bool(marker)
                # It keeps the marker that was typed: a dash may as well open a line of dialogue.
                marker = token.info + token.markup if token.info else "•–"[token.markup == "-"]
            elif token.type in ("inline", "fence", "hr"):
                one = self._paragraph(token, tokens[at - 1].type == "heading_open", quotes > 0)
                if marker and one.runs:
                    one = Paragraph("item", [StyledRun(f"{marker} "), *one.runs])
                elif marker:
                    yield Paragraph("item", [StyledRun(marker)])
                line, held = (token.map or [0])[0], [one, *chain.from_iterable(one.rows)]
                self._written += [Written(line, footnote, each) for each in held if each.runs]
                yield one
                marker = ""
            elif token.type == "list_item_close" and marker:
                yield Paragraph("item", [StyledRun(marker)])
                marker = ""

    def _paragraph(self, token: Token, is_heading: bool, is_quoted: bool) -> Paragraph:
        if token.type == "fence":
            return Paragraph("quote", [StyledRun(f"{token.info}\n{token.content}".strip("\n"))])
        if token.type == "hr" or is_break(token.content or "#"):
            return Paragraph("break")
        lines = [line.strip() for line in token.content.split("\n")]
        if lines[1:] and _TABLE_RULE.fullmatch(lines[1]) and all(one[:1] == "|" for one in lines):
            return self._table([lines[0], *lines[2:]])
        kind: Literal["subheading", "quote", "text"]
        kind = "subheading" if is_heading else "quote" if is_quoted else "text"
        return Paragraph(kind, list(self._runs(token)))

    def _table(self, lines: list[str]) -> Paragraph:
        """Not by markdown-it, which drops the cells of a row that is longer than the first."""
        rows = [_CELL_EDGE.split(re.sub(r"(?<!\\)\|$", "", line[1:])) for line in lines]
        widest = max(map(len, rows))
        if widest * len(rows) > 4 * sum(map(len, rows)):  # Mostly holes: no table at all.
            rows, widest = [[line] for line in lines], 1

        def cell(text: str) -> Paragraph:
            [inline] = _MARKDOWN.parseInline(text.strip(), self._known)
            return Paragraph("text", list(self._runs(inline)))

        cells = [[cell(text) for text in row + [""] * (widest - len(row))] for row in rows]
        return Paragraph("table", rows=cells)

    def _runs(self, inline: Token) -> Iterator[StyledRun]:
        worn, address, label = Counter[str](), "", ""
        for token in inline.children or ():
            styles = tuple(style for style in _STYLES if worn[style] > 0)
            if token.tag in _STYLES:
                worn[token.tag] += 1 if token.type.endswith("_open") else -1
            elif token.type.endswith("break"):
                yield StyledRun("\n")
            elif token.type == "link_open":
                address, label = str(token.attrs["href"]), ""
            elif token.type == "link_close" and label != address:
                yield StyledRun(f" ({address})", styles)
            elif token.type == "footnote_ref":
                yield self._footnote(token.meta["label"])
            elif token.content:
                label += token.content
                yield StyledRun(token.content, styles)

    def _footnote(self, label: str) -> StyledRun:
        if (definition := self._unused.pop(label, None)) is None:
            return StyledRun(f"[{label}]")
        number = next(self._numbers)
        # A footnote cannot have footnotes.
        waiting, self._unused = self._unused, {}
        self._footnotes[number] = list(self._blocks(definition, number))
        self._unused = waiting
        return StyledRun(footnote=number)
