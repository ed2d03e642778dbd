"""All the text in a file, by a route that shares nothing with its reader.

It is crude on purpose: it keeps no order among a document's parts, no style and no structure.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from striprtf.striprtf import rtf_to_text

from app.exchange import text, xmltree
from app.exchange.bundle import Bundle
from app.exchange.naming import suffix
from app.exchange.xmltree import attribute, local

_WORD_PARTS = re.compile(r"word/(?:document|footnotes|endnotes|comments|header|footer)\d*\.xml")
_WORD_GAPS = {"oMath", "tab", "ptab", "br", "cr", "sym", "noBreakHyphen"}
_WORD_UNSEEN = {"del", "moveFrom", "pPr", "Choice"}
_OPEN_GAPS = {"s", "tab", "line-break"}
_OPEN_UNSEEN = {
    "tracked-changes",
    "note-citation",
    "creator",
    "date",
    "creator-initials",
    "title",
    "desc",
    "binary-data",
    "number",
}
_ASIDES = {"txbxContent", "rt", "note", "annotation", "ruby-text", "frame", "hidden-text"}
"""They stand inside a sentence and are no part of it."""

_RTF_EDITS = [
    (re.compile(pattern, re.DOTALL), replacement)
    for pattern, replacement in (
        (r"(?<![0-9a-fA-F])[0-9a-fA-F\r\n]{120,}+", ""),  # Pictures.
        (r"(?<!\\)\\(?:deleted|v)(?![a-z0])(?:(?!\\(?:deleted0|v0|plain))[^{}])*", ""),
        (r"(?<!\\)(?:\\\*)?\\(?:footnote|par|sect|page)(?![a-z])", r"\\line"),
        (r"\\fldinst[^{}]{0,40}?SYMBOL[^{}]{0,80}\}", "} "),
        (r"\\fcharset2\b|HYPERLINK|(?<!\\)\\(?:uc|u|ansicpg)(?![a-z\d-])", ""),
    )
]
"""striprtf skips footnotes, keeps deleted text, and forgets the font at each paragraph's end."""
_SCRIVENERS_OWN = re.compile(
    r"<!?\$Scr[\w:]+>|\{\$SCRImageLink[^}]{0,500}\}|\{\\Scrv_annot.{0,200}?\\text="
    r"|\{\\Scrv_\w+=|\\end_Scrv_\w+\}"
)


def paragraphs(bundle: Bundle, name: str) -> list[str]:
    data = bundle.read(name)
    match suffix(name):
        case ".docx":
            parts = bundle.inner(data)
            trees = (
                xmltree.parse(parts, one) for one in parts.names() if _WORD_PARTS.fullmatch(one)
            )
            whole = "\n".join(_with_asides(tree, is_word=True) for tree in trees)
        case ".odt":
            content = xmltree.parse(bundle.inner(data), "content.xml")
            whole = "\n".join(
                _with_asides(one, is_word=False) for one in content.iterfind("{*}body")
            )
        case ".rtf":
            whole = _of_rtf(data.decode("cp1252", "replace"))
        case _:
            whole = text.decode(data)
    return [line for line in whole.split("\n") if line.strip()]


def _with_asides(root: Element, *, is_word: bool) -> str:
    texts, waiting = [], [root]
    while waiting:
        texts.append("".join(_inside(waiting.pop(), waiting, is_word)))
    return "\n".join(texts)


def _inside(element: Element, asides: list[Element], is_word: bool) -> Iterator[str]:
    if not is_word or local(element) == "t":
        yield element.text or ""
    for child in element:
        name = local(child)
        if name in _ASIDES:
            asides.append(child)
        elif name in (_WORD_GAPS if is_word else _OPEN_GAPS):
            yield " "
        elif name not in (_WORD_UNSEEN if is_word else _OPEN_UNSEEN):
            yield from _inside(child, asides, is_word)
        frame = child.find("{*}pPr/{*}framePr") if name == "p" else None
        if name in ("p", "h") and (frame is None or attribute(frame, "dropCap") in ("", "none")):
            yield "\n"
        if not is_word:
            yield child.tail or ""


def _of_rtf(source: str) -> str:
    for pattern, replacement in _RTF_EDITS:
        source = pattern.sub(replacement, source)
    try:
        whole: str = rtf_to_text(source, errors="replace")  # type: ignore[no-untyped-call]
    except (LookupError, ValueError, OverflowError):  # A code page or a character that is none.
        whole = re.sub(r"\\[a-z]+-?\d* ?|\\'..|[{}]", " ", source)
    whole = whole.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _SCRIVENERS_OWN.sub(lambda tag: "" if tag[0].startswith("<") else " ", whole)
