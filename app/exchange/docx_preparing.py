"""Rewrite a Word document's XML so that anydoc keeps all that it says."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from app.exchange import labels, placeholders, rich, symbols
from app.exchange.blocks import Document
from app.exchange.xmltree import attribute, every, local

_OFF = ("0", "false", "off", "none", "nil")
_SCRIPTS = {"superscript": placeholders.RAISED, "subscript": placeholders.LOWERED}
_CHARACTERS = {"noBreakHyphen": "\u2011", "ptab": " "}
_OWN_PAGES = "manuscript cover"
_OWN_ITEM = "manuscript item"
"""Styles of mentat's exports: the title page and the closing word, and an item of a list."""


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else every(root, "style")
        self._by_id = {attribute(style, "styleId"): style for style in styles}

    def name(self, paragraph: Element) -> str:
        """The name that is the same in every language of Word, as the style's id is not."""
        id = _value(paragraph.find("{*}pPr/{*}pStyle"))
        style = self._by_id.get(id)
        return (id if style is None else _value(style.find("{*}name"))).casefold()

    def setting(self, owner: Element, name: str) -> Element | None:
        """A paragraph's or a run's own, or else its style's."""
        letter = local(owner)
        path = f"{{*}}{letter}Pr/{{*}}"
        id, found = _value(owner.find(f"{path}{letter}Style")), owner.find(path + name)
        seen = set[str]()
        while found is None and id in self._by_id and id not in seen:
            seen.add(id)
            style = self._by_id[id]
            id, found = _value(style.find("{*}basedOn")), style.find(path + name)
        return found

    def is_on(self, owner: Element, name: str) -> bool:
        return _is_on(self.setting(owner, name))


def words(element: Element) -> str:
    """Its paragraphs' text, on one line."""
    paragraphs = list(every(element, "p")) or [element]
    lines = ("".join(said(part) for part in one.iter()) for one in paragraphs)
    return " ".join(" ".join(lines).split())


def said(part: Element) -> str:
    name = local(part)
    return part.text or "" if name == "t" else _CHARACTERS.get(name, " " * (name in ("tab", "br")))


def _value(setting: Element | None) -> str:
    return "" if setting is None else attribute(setting, "val")


def _is_on(setting: Element | None) -> bool:
    return setting is not None and _value(setting) not in _OFF


def _tag(beside: Element, name: str) -> str:
    return beside.tag.removesuffix(local(beside)) + name


def _text(beside: Element, text: str) -> Element:
    element = Element(_tag(beside, "t"))
    element.text = text
    element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    return element


def _begin_with(paragraph: Element, text: str) -> Element:
    run = Element(_tag(paragraph, "r"))
    run.append(_text(paragraph, text))
    paragraph.insert(int(paragraph.find("{*}pPr") is not None), run)
    return paragraph


@dataclass
class Preparer:
    styles: Styles
    remarks: Document = field(default_factory=lambda: Document([]))
    titles: list[str] = field(default_factory=list)
    readings: list[str] = field(default_factory=list)

    def prepare(self, parent: Element) -> None:
        """The body, or anything in it that holds paragraphs."""
        children: list[Element] = []
        carried: list[Element] = []
        last = next((one for one in reversed(parent) if local(one) == "p"), None)
        for child in _resolved(parent):
            if local(child) != "p":
                self.prepare(child)
                children += [*self._labels(child, [child]), child]
                continue
            if child is not last and _runs_into_the_next(child):
                carried += [one for one in child if local(one) != "pPr"]
                continue
            at = int(child.find("{*}pPr") is not None)
            child[at:at], carried = carried, []
            children += self._labels(child, list(every(child, "bookmarkStart")))
            children += self._paragraph(child)
        parent[:] = children

    def _labels(self, beside: Element, marks: list[Element]) -> list[Element]:
        names = (attribute(mark, "name") for mark in marks if local(mark) == "bookmarkStart")
        return [
            _begin_with(Element(_tag(beside, "p")), placeholders.LABEL + name)
            for name in names
            if labels.is_label(name)
        ]

    def _paragraph(self, paragraph: Element) -> list[Element]:
        """It, and after it what its text boxes hold, which anydoc would put in mid-sentence."""
        style, boxed = self.styles.name(paragraph), list[Element]()
        self._inline(paragraph, boxed)
        if style == _OWN_PAGES:
            self.remarks.left_out.append(
                f"The title page or the closing word: “{words(paragraph)}”"
            )
            return boxed
        if style == "title" and (title := words(paragraph)):
            self.titles.append(title)
        borders = {local(one) for one in paragraph.iterfind("{*}pPr/{*}pBdr/*") if _is_on(one)}
        is_empty = not any(one.text for one in every(paragraph, "t"))
        marks = {
            placeholders.PAGE: self.styles.is_on(paragraph, "pageBreakBefore"),
            placeholders.ITEM: style == _OWN_ITEM,
            placeholders.RULE: borders == {"bottom"} or (is_empty and bool(borders)),
            placeholders.BLANK: is_empty,
        }
        if any(marks.values()):
            _begin_with(paragraph, "".join(mark for mark, is_so in marks.items() if is_so))
        section = paragraph.find("{*}pPr/{*}sectPr")
        if section is not None and _value(section.find("{*}type")) != "continuous":
            boxed.append(_begin_with(Element(paragraph.tag), placeholders.PAGE))
        return [paragraph, *boxed]

    def _inline(self, parent: Element, boxed: list[Element]) -> None:
        children: list[Element] = []
        for child in _resolved(parent):
            if local(child) == "r":
                children += self._run(child, boxed)
            elif local(child) not in ("del", "moveFrom"):
                if local(child) != "pPr":
                    self._inline(child, boxed)
                children.append(child)
        parent[:] = children

    def _run(self, run: Element, boxed: list[Element]) -> list[Element]:
        if self.styles.is_on(run, "vanish") and (hidden := words(run)):
            self.remarks.left_out.append(rich.hidden(hidden))
            return []
        fonts = self.styles.setting(run, "rFonts")
        font = "" if fonts is None else attribute(fonts, "ascii")
        script = _SCRIPTS.get(_value(self.styles.setting(run, "vertAlign")))
        parts: list[Element] = []
        for part in _resolved(run):
            if (text := self._characters(part, font)) is not None:
                parts.append(_text(run, f"{script}{text}{placeholders.LEVEL}" if script else text))
                continue
            for box in list(every(part, "txbxContent")):
                self.prepare(box)
                boxed += box
                box.clear()
            parts.append(part)
        run[:] = parts
        return [run]

    def _characters(self, part: Element, font: str) -> str | None:
        """What a part of a run stands for, if that is text."""
        match local(part):
            case "t" if part.tag.endswith("/math}t"):
                return None
            case "t" if symbols.is_symbolic(font):
                self.remarks.set_aside.append(part.text or "")
                return symbols.drawn(font, part.text or "", self.remarks.left_out)
            case "t":
                return placeholders.protected(part.text or "")
            case "sym":
                code = attribute(part, "char")
                return symbols.drawn(
                    attribute(part, "font"), _character(code), self.remarks.left_out
                )
            case "ruby":
                self.readings += [words(reading) for reading in every(part, "rt")]
                return "".join(words(base) for base in every(part, "rubyBase"))
            case "br" if attribute(part, "type") == "page":
                return placeholders.PAGE
            case "pict" if any(attribute(shape, "hr") for shape in part):
                return placeholders.RULE
            case name:
                return _CHARACTERS.get(name)


def _character(code: str) -> str:
    """From four hexadecimal digits."""
    try:
        character = chr(int(code[:4], 16))
    except ValueError:
        return symbols.UNKNOWN
    return (
        character
        if character.isprintable() or "\uf020" <= character <= "\uf0ff"
        else symbols.UNKNOWN
    )


def _resolved(parent: Element) -> Iterator[Element]:
    """Its children, with one of the alternatives that Word offers to newer and older readers."""
    for child in list(parent):
        if local(child) != "AlternateContent":
            yield child
        elif len(child):
            yield from _resolved(
                child[-1] if any(True for _ in every(child[-1], "t")) else child[0]
            )


def _runs_into_the_next(paragraph: Element) -> bool:
    """A drop cap is a paragraph of its own, and a tracked change can delete a paragraph's end."""
    frame = paragraph.find("{*}pPr/{*}framePr")
    is_drop_cap = frame is not None and attribute(frame, "dropCap") in ("drop", "margin")
    ends = paragraph.iterfind("{*}pPr/{*}rPr/*")
    return is_drop_cap or any(local(one) in ("del", "moveFrom") for one in ends)
