"""One file of any format that holds running text."""

from app.core.errors import Invalid, TooMuch
from app.exchange import (
    docx,
    front_matter,
    limits,
    markdown,
    odt,
    rtf,
    splitting,
    text,
    typesetting,
)
from app.exchange.blocks import Document, joined
from app.exchange.bundle import Bundle
from app.exchange.choices import Mending, ReadAs
from app.exchange.naming import suffix
from app.exchange.portable_project import PortableProject

MARKDOWN = (".md", ".markdown", ".mdown", ".mmd")
PLAIN = (*MARKDOWN, ".txt", ".text")
RICH = (".docx", ".odt", ".rtf")


def is_document(name: str) -> bool:
    return suffix(name) in PLAIN + RICH


def as_manuscript(bundle: Bundle, name: str, read_as: ReadAs, mending: Mending) -> PortableProject:
    if suffix(name) in RICH:
        portable = splitting.split(_rich(bundle, name), name, mending)
        portable.as_carried = typesetting.as_carried
        return portable
    whole = plain(bundle, name)
    if whole.count("\n") > limits.LINES:
        raise TooMuch(f"It has more than {limits.LINES:,} lines. Bring it as several files.")
    is_markdown = suffix(name) in MARKDOWN or read_as == "markdown"
    portable = splitting.split((markdown if is_markdown else text).read(whole), name, mending)
    portable.as_carried = markdown.as_carried
    portable.has_marks = not is_markdown and text.has_marks(whole)
    return portable


def as_note(bundle: Bundle, name: str) -> tuple[str, Document]:
    """Its text, line for line and with any front matter at the end; and what was left out."""
    if suffix(name) in RICH:
        document = _rich(bundle, name)
        document.leave_out_comments()
        body = joined(block for block in document.blocks if block.text)
        return f"{document.title}\n\n{body}".strip(), document
    properties, body = front_matter.divide(plain(bundle, name))
    document = Document([])
    return f"{markdown.without_pictures(body, document).strip()}\n\n{properties}".strip(), document


def _rich(bundle: Bundle, name: str) -> Document:
    data = bundle.read(name)
    if suffix(name) == ".rtf":
        return rtf.read(data)
    return docx.read(data, bundle) if suffix(name) == ".docx" else odt.read(data, bundle)


def plain(bundle: Bundle, name: str) -> str:
    data = bundle.read(name)
    if data.startswith((b"%PDF-", b"PK\x03\x04", rb"{\rtf")):
        raise Invalid("It is not plain text, whatever its name says. Give it its true ending.")
    return text.decode(data)
