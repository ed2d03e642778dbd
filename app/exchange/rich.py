"""A word processor's document, as anydoc reads it, turned into Markdown."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, groupby
from string import ascii_lowercase
from typing import Literal

import anydoc

from app.core.errors import Invalid, TooMuch
from app.core.text import counted
from app.exchange import footnotes, labels, markup, placeholders
from app.exchange.blocks import (
    AROUND,
    BREAK,
    SCENE,
    Block,
    Document,
    PortableComment,
    is_break,
    joined,
)
from app.exchange.placeholders import ITEM, LABEL, LEVEL, LOWERED, PAGE, RAISED, RULE

LOCKED = "It is locked with a password. Save a copy without one."
DELETIONS = "Text that tracked changes delete"
LINKED_IMAGES = "A linked image"
OBJECTS = "A chart, a diagram or another embedded object"
UNDERLINING = "Underlining, which Markdown does not have; the words are kept"

_WEB = ("http:", "https:", "mailto:")
_SCRIPT = re.compile(f"([{RAISED}{LOWERED}])([^{RAISED}{LOWERED}{LEVEL}]*)")
_ONLY_REFERENCES = re.compile(r"(?:[\s*~]|\[\^\d+\])*")
_MARKER = re.compile(r"(–|•|\d+[.)])(?: |$)")
_MARKERS = {"–": "-", "•": "*"}
_SPACES = str.maketrans({stand_in: space for space, stand_in in placeholders.SPACES.items()})
_UNSEEN = re.compile(f"[{placeholders.BLANK}{PAGE}{RULE}{ITEM}]")
_LINE_END = re.compile(f"([\n\u2028\u2029{PAGE}])")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_DEEPEST_TITLE = 3


def hidden(text: str) -> str:
    return f"Hidden text: “{text}”"


def readings(texts: list[str]) -> list[str]:
    """Ruby: the small characters that say how to pronounce those beneath them."""
    return [f"Readings above characters, which are kept: “{' '.join(texts)}”"] if texts else []


def image(description: str | None) -> str:
    return f"An image: “{description}”" if description else "An image"


def tally(found: Mapping[str, int]) -> list[str]:
    """Lines such as "Underlining (3 places)", for what was found at all."""
    return [f"{what} ({counted(count, 'place')})" for what, count in found.items() if count]


def read(
    data: bytes, kind: Literal["docx", "odt", "rtf"], linked_notes: Mapping[str, str] | None = None
) -> Document:
    """`linked_notes` are footnotes that the document only links to, by address."""
    try:
        parsed = anydoc.to_document(data, kind)
    except anydoc.EncryptedError as error:
        raise Invalid(LOCKED) from error
    except anydoc.ResourceLimitError as error:
        raise TooMuch(f"It is too large or too deeply nested to read ({error}).") from error
    except anydoc.ConvertError as error:
        raise Invalid(f"It cannot be read as {kind} ({error}).") from error
    writer = _MarkdownWriter(
        {note.id: note.blocks for note in parsed.notes}, dict(linked_notes or {})
    )
    blocks = _labelled(list(writer.blocks(parsed.blocks))) + writer.definitions()
    return Document(blocks, left_out=writer.left_out + tally(writer.pictures), linked=writer.linked)


def take_title(document: Document, titles: list[str]) -> None:
    """One paragraph in the Title style names the book. Several are its chapters' headings."""
    if len(titles) == 1:
        document.title = wanted = " ".join(_restored(titles[0]).split())
        for at, block in enumerate(document.blocks):
            said = block.title or markup.plain(block.text[: 2 * len(wanted) + 20])
            if not block.kind and _squeezed(said) == _squeezed(wanted):
                del document.blocks[at]
                return


def _squeezed(text: str) -> str:
    return "".join(text.replace("\u200b", "").replace("\xad", "").split())


def _labelled(blocks: list[Block]) -> list[Block]:
    """A label takes the heading after it as its title, and the place of the break before it."""
    out: list[Block] = []
    wants_title = False
    for block in blocks:
        if block.text.startswith(LABEL):
            start, wants_title = labels.read(block.text[1:])
            if start.kind is SCENE and out and out[-1].text == BREAK:
                out.pop()
            out.append(start)
        elif wants_title and 0 < block.level <= _DEEPEST_TITLE:
            out[-1], wants_title = replace(out[-1], text=block.text, title=block.title), False
        else:
            out.append(block)
            wants_title = False
    return out


@dataclass
class _MarkdownWriter:
    notes: dict[str, list[anydoc.Block]]
    linked_notes: dict[str, str]
    labels: dict[str, str] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)
    pictures: Counter[str] = field(default_factory=Counter)
    linked: dict[str, PortableComment] = field(default_factory=dict)
    latest: str = ""
    """The last of the text that has been written."""

    def blocks(self, blocks: list[anydoc.Block]) -> Iterator[Block]:
        """With each empty paragraph and page break told of by the block that follows it."""
        blanks, opens_page, is_titled, marker = 0, False, False, ""
        for block in chain.from_iterable(map(self._block, blocks)):
            opens_page |= block.opens_page
            if not block.text:
                blanks += not block.opens_page
                continue
            if block.level and is_break(block.title) and not is_titled:
                block = Block(BREAK)
            if block.text.startswith(ITEM):
                above, marker = marker, block.text[1:].lstrip("0123456789")[:1]
                block = replace(block, text=block.text[1:], continues=marker == above)
            elif not block.continues:
                marker = ""
            yield replace(block, blanks=blanks + block.blanks, opens_page=opens_page)
            blanks, opens_page, is_titled = 0, False, block.text.startswith(LABEL)

    def definitions(self) -> list[Block]:
        texts = {key: self._text(blocks) for key, blocks in self.notes.items()} | self.linked_notes
        self.left_out += [
            f"A footnote that nothing refers to: “{text}”"
            for key, text in texts.items()
            if text and key not in self.labels
        ]
        return [
            Block(footnotes.definition(label, texts.get(key, "")))
            for key, label in self.labels.items()
        ]

    def _text(self, blocks: list[anydoc.Block]) -> str:
        return joined(one for one in self.blocks(blocks) if not one.text.startswith(LABEL))

    def _block(self, block: anydoc.Block) -> Iterator[Block]:
        self.latest += "\n"
        match block.kind:
            case "heading":
                yield from self._heading(block.content or [], block.level or 1)
            case "list" if block.list:
                yield from self._list(block.list)
            case "table" if block.table and block.table.kind == "layout":
                for cell in (slot.cell for row in block.table.grid for slot in row if slot.cell):
                    yield from self.blocks(cell.blocks)
            case "table" if block.table:
                yield Block(self._table(block.table))
            case "block_quote":
                text = self._text(block.blocks or [])
                yield Block(text and "\n".join(f"> {line}".rstrip() for line in text.split("\n")))
            case "code_block" | "math":
                text = _restored(block.text or "").strip("\n")
                yield Block(text and f"````\n{text}\n````")
            case "rule":
                yield Block(BREAK)
            case _:
                yield from _paragraph(list(self._runs(block.content or [])))

    def _heading(self, content: list[anydoc.Inline], level: int) -> Iterator[Block]:
        # A title is plain text, so its footnote opens the text below it.
        notes = [one for one in content if one.kind == "note_ref" and level <= _DEEPEST_TITLE]
        runs = list(self._runs([one for one in content if not (notes and one.kind == "note_ref")]))
        runs = [(text.replace("\n", " ").replace(PAGE, " "), marks) for text, marks in runs]
        line = " ".join(_line(runs).split()).replace("#", r"\#")
        title = markup.plain(_restored("".join(text for text, _ in runs)))
        yield Block(line and f"{'#' * min(level, 6)} {line}", level, " ".join(title.split()))
        if notes:
            yield Block(_line(list(self._runs(notes))))

    def _list(self, items: anydoc.List) -> Iterator[Block]:
        """Markdown counts only in digits. Any other label is written out, as "Chapter 3" is."""
        for number, item in enumerate(items.items, items.start):
            text = self._text(item.blocks)
            label = _restored(item.marker_label or "").strip() or _label(number, items.marker)
            if (own := _MARKER.match(text)) and own[1][0].isdigit():  # As RTF spells it out.
                yield Block(ITEM + text)
            elif re.search(r"\w", label) and not _MARKER.fullmatch(label):
                yield Block(f"{markup.literal(label)} {text}".strip())
            else:
                marker = f"{label} " if label[0].isdigit() else "- "
                indented = re.sub(r"\n(?=.)", "\n" + " " * len(marker), text)
                yield Block(text and f"{ITEM}{marker}{indented}")

    def _table(self, table: anydoc.Table) -> str:
        def cell(slot: anydoc.CellSlot) -> str:
            text = self._text(slot.cell.blocks) if slot.cell else ""
            return " ".join(text.split()).replace("|", r"\|")

        rows = [[cell(slot) for slot in row] for row in table.grid]
        rows[1:1] = [["---"] * len(row) for row in rows[:1]]
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def _runs(self, content: list[anydoc.Inline]) -> Iterator[markup.Run]:
        shown = (inline for inline in content if inline.kind != "anchor")
        for (kind, marks), group in groupby(shown, lambda one: (one.kind, _marks(one.style))):
            if kind in ("text", "math"):  # Whole, so that no mark is missed for being cut in two.
                edge = "$" * (kind == "math")
                text = "".join(f"{edge}{inline.text or ''}{edge}" for inline in group)
                self.latest = (self.latest + text)[-AROUND:]
                yield text if text.startswith(LABEL) else markup.escaped(text), marks
            else:
                yield from self._others(group)

    def _others(self, content: Iterable[anydoc.Inline]) -> Iterator[markup.Run]:
        for inline in content:
            match inline.kind:
                case "line_break":
                    yield "\n", ()
                case "checkbox":
                    yield "☑" if inline.checked else "☐", ()
                case "note_ref":
                    yield self._reference(inline.note_id or ""), ()
                case "image":
                    self.pictures[image(inline.alt)] += 1
                case "link":
                    yield from self._link(inline)

    def _link(self, link: anydoc.Inline) -> Iterator[markup.Run]:
        address = link.target.value if link.target else ""
        if address.startswith(_WEB) and (label := _line(list(self._runs(link.content or [])))):
            address = re.sub(r"[ ()<>]", lambda mark: f"%{ord(mark[0]):X}", address)
            yield f"[{label}]({address})", ()
            return
        before, runs = self.latest, list(self._runs(link.content or []))
        quote = _restored("".join(text for text, _ in runs))
        self.linked.setdefault(address, PortableComment("", before=_restored(before), quote=quote))
        yield from runs
        if address in self.linked_notes:
            yield self._reference(address), ()

    def _reference(self, key: str) -> str:
        return f"[^{self.labels.setdefault(key, str(len(self.labels) + 1))}]"


def _marks(style: anydoc.Style | None) -> tuple[str, ...]:
    if style is None:
        return ()
    return ("~~",) * style.strike + ("**",) * style.bold + ("*",) * style.italic


def _label(number: int, marker: str) -> str:
    if marker.endswith("alpha") and 0 < number <= len(ascii_lowercase):
        letters = ascii_lowercase[number - 1]
    elif marker.endswith("roman") and 0 < number < 40:
        letters = "x" * (number // 10) + _ROMAN_UNITS[number % 10]
    else:
        return "-" if marker == "bullet" else f"{number}."
    return f"{letters.upper() if marker.startswith('upper') else letters}."


def _restored(text: str) -> str:
    return placeholders.ANY.sub("", text.translate(_SPACES))


def _line(runs: list[markup.Run]) -> str:
    def tagged(script: re.Match[str]) -> str:
        tag, text = "sup" if script[1] == RAISED else "sub", _restored(script[2])
        return text if _ONLY_REFERENCES.fullmatch(text) else f"<{tag}>{text}</{tag}>"

    bare = [(_UNSEEN.sub("", text).translate(_SPACES), marks) for text, marks in runs]
    line = _restored(_SCRIPT.sub(tagged, markup.emphasised(bare)))
    return line.replace("</sup><sup>", "").replace("</sub><sub>", "").strip()


def _paragraph(runs: list[markup.Run]) -> Iterator[Block]:
    """A block for each of its lines. An empty one stands for a blank paragraph or a page break."""
    whole = "".join(text for text, _ in runs)
    if whole.startswith(LABEL):
        if labels.is_label(whole[1:]):
            yield Block(whole)
        return
    lines: list[tuple[str, list[markup.Run]]] = [("", [])]
    for text, marks in runs:
        for index, part in enumerate(_LINE_END.split(text)):
            if index % 2:
                lines.append((part, []))
            else:
                lines[-1][1].append((part, marks))
    continues = False
    for start, some in lines:
        line = _line(some)
        if is_break(markup.plain(line) if len(line) < 99 else "") and len(lines) == 1:
            text = BREAK
        elif ITEM in whole and not start and (marker := _MARKER.match(line)):
            rest = markup.as_paragraph(line[marker.end() :])
            text = f"{ITEM}{_MARKERS.get(marker[1], marker[1])} {rest}".rstrip()
        else:
            text = markup.as_paragraph(line)
        if text or start == PAGE or len(lines) == 1:
            yield Block(text, continues=continues and start != PAGE, opens_page=start == PAGE)
        continues = bool(text)
    if RULE in whole:
        yield Block(BREAK)
