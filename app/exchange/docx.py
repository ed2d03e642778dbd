"""Word documents: read with tracked changes accepted, written in standard manuscript format."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from app.core.errors import Invalid
from app.core.text import count_words
from app.exchange import docx_comments, rich, typesetting, xmltree
from app.exchange.blocks import Document
from app.exchange.bundle import Bundle, zipped
from app.exchange.docx_preparing import Preparer, Styles, words
from app.exchange.portable_project import PortableProject, walk
from app.exchange.xmltree import attribute, every

_OLE = b"\xd0\xcf\x11\xe0"
_NEEDED = re.compile(r"(?!word/(?:charts|diagrams)/).*\.(?:xml|rels)")
_BODIES = ("word/document", "word/footnotes", "word/endnotes")
_BESIDE = ("styles", "settings", "header", "footnotes")
_PARTS = {
    "[Content_Types].xml": "types.xml",
    "_rels/.rels": "package.xml",
    "docProps/core.xml": "core.xml",
    "word/_rels/document.xml.rels": "relations.xml",
    **{f"word/{part}.xml": f"{part}.xml" for part in ("document", *_BESIDE)},
}


def read(data: bytes, bundle: Bundle) -> Document:
    if data.startswith(_OLE):
        raise Invalid("It is locked with a password, or is an old .doc. Save a plain .docx copy.")
    parts = bundle.inner(data)
    # anydoc reads what it can of damaged XML, which would lose the rest without a word.
    trees = {
        name: xmltree.parse(parts, name)
        for name in parts.names()
        if re.fullmatch(r"word/[^/]+\.xml", name)
    }
    preparer, left_out = Preparer(Styles(trees.get("word/styles.xml"))), list[str]()
    files = {name: parts.read(name) for name in parts.names() if _NEEDED.fullmatch(name)}
    bodies = [tree for name, tree in trees.items() if name.startswith(_BODIES)]
    listing, states = trees.get("word/comments.xml"), trees.get("word/commentsExtended.xml")
    comments = [] if listing is None else docx_comments.read(listing, states, bodies)
    for name, tree in trees.items():
        if name.startswith(_BODIES):
            left_out += _lost_from(tree)
            preparer.prepare(tree)
            files[name] = ElementTree.tostring(tree, "utf-8")
        elif name.startswith(("word/header", "word/footer")) and (text := words(tree)):
            left_out.append(f"A header or footer: “{text}”")
    document = rich.read(zipped(files), "docx")
    rich.take_title(document, preparer.titles)
    document.left_out += left_out + preparer.remarks.left_out + rich.readings(preparer.readings)
    document.set_aside += preparer.remarks.set_aside
    document.comments = comments
    return document


def _lost_from(body: Element) -> list[str]:
    lost = rich.tally({rich.DELETIONS: len(list(every(body, "del")))})
    if any(attribute(line, "val") != "none" for line in every(body, "u")):
        lost.append(rich.UNDERLINING)
    objects = list(every(body, "altChunk", "chart", "relIds"))
    linked = [one for one in every(body, "blip") if not attribute(one, "embed")]
    return lost + rich.tally({rich.OBJECTS: len(objects), rich.LINKED_IMAGES: len(linked)})


def write(portable: PortableProject) -> bytes:
    sections = typesetting.sections(portable)
    length = sum(count_words(piece.text) for piece, _ in walk(portable.pieces))
    comments = ("comments",) if any(section.comments for section in sections) else ()
    names = _PARTS | {f"word/{part}.xml": f"{part}.xml" for part in comments}
    values = {
        "title": portable.title,
        "author": portable.author,
        "language": portable.language,
        "parts": _BESIDE + comments,
        "sections": sections,
        "is_rtl": typesetting.is_rtl(sections),
        # Editors expect a round figure: to the hundred for a story, to the thousand for a novel.
        "words": round(length, -2 if length < 17_500 else -3) or length,
    }
    return zipped(
        {path: typesetting.fill(f"docx/{name}", **values) for path, name in names.items()}
    )
