"""A Scrivener project: the draft in binder order, and everything else as notes."""

import re
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element

from app.core.errors import Invalid, TooMuch
from app.exchange import (
    chapters,
    documents,
    limits,
    markup,
    obsidian,
    placeholders,
    rich,
    rtf,
    splitting,
    text,
    xmltree,
)
from app.exchange.blocks import CHAPTER, SCENE, Document, PortableComment, joined
from app.exchange.bundle import Bundle
from app.exchange.naming import blaming, stem, suffix
from app.exchange.portable_project import PortableProject, PortableProse

_STYLE_TAG = re.compile(rb"<!?\$Scr_?[A-Za-z]+(?:::\d+)?>")
_INLINE_FOOTNOTE = re.compile(rb"\\\{\\\\Scrv_fn=(.{0,20000}?)\\\\end_Scrv_fn\\\}", re.DOTALL)
_ANNOTATION = re.compile(
    rb"\\\{\\\\Scrv_annot.{0,200}?\\\\text=(.{0,20000}?)\\\\end_Scrv_annot\\\}", re.DOTALL
)
_PRESERVED = re.compile(rb"\\\{\\\\Scrv_ps=|\\\\end_Scrv_ps\\\}")
_LINKED_IMAGE = re.compile(rb"\\\{\$SCRImageLink.{0,500}?\\\}")
_WRITTEN = ("Text", "Folder", "DraftFolder", "ResearchFolder")
_NO_STATUS = "-1"
_LINK = "scrivcmt://"
_EMPTY_LINK = rb'{\field{\*\fldinst{HYPERLINK "%b"}}{\fldrslt \uc0\u%d }}'
_FILES = {
    "content": ("Files/Data/{}/content.rtf", "Files/Docs/{}.rtf"),
    "notes": ("Files/Data/{}/notes.rtf", "Files/Docs/{}_notes.rtf"),
    "synopsis": ("Files/Data/{}/synopsis.txt", "Files/Docs/{}_synopsis.txt"),
    "comments": ("Files/Data/{}/content.comments", "Files/Docs/{}.comments"),
}
"""Where Scrivener 3 keeps each, by UUID, and where earlier versions did, by ID."""
_PROJECT_NOTES = "Files/ProjectNotes/"
_COMPILED = "MetaData[IncludeInCompile='Yes']"


def binder_in(bundle: Bundle) -> str | None:
    binders = [name for name in bundle.names() if suffix(name) == ".scrivx"]
    return min(binders, key=lambda name: (name.count("/"), len(name)), default=None)


def read(bundle: Bundle, binder: str) -> PortableProject:
    root = xmltree.parse(bundle, binder)
    if root.find("Binder") is None:
        raise Invalid(f"{binder} has no binder.")
    keywords = {one.get("ID"): one.findtext("Title", "") for one in root.iter("Keyword")}
    statuses = {
        one.get("ID"): (one.text or "").strip()
        for one in root.iterfind("StatusSettings//Status")
        if one.get("ID") != _NO_STATUS
    }
    reader = _ScrivenerReader(
        bundle,
        PortableProject(stem(binder)),
        keywords,
        statuses,
        len(list(root.iter("BinderItem"))),
    )
    for item in root.iterfind("Binder/BinderItem"):
        match item.get("Type"):
            case "DraftFolder":
                reader.compiles_all = item.find(f"Children//{_COMPILED}") is None
                reader.portable.pieces += chapters.fitted(reader.draft(item, 0))
                reader.research(item, 0, alone=True)
            case "TrashFolder":
                for one in item.iterfind(".//BinderItem"):
                    reader.portable.left_out.append(f"{_title(one)}: in Scrivener's trash")
                    reader.portable.passed_over |= {reader.file(one, role) or "" for role in _FILES}
            case _:
                reader.research(item, 0)
    reader.the_rest()
    reader.portable.left_out += rich.tally(
        {
            "Labels": len(root.findall(".//MetaData/LabelID")),
            "Snapshots": sum(
                name.startswith("Snapshots/") and suffix(name) == ".rtf" for name in bundle.files
            ),
        }
    )
    return reader.portable


def _title(item: Element) -> str:
    return item.findtext("Title", "").strip() or "Untitled"


def _key(item: Element) -> str:
    return item.get("UUID") or item.get("ID", "")


def _children(item: Element, depth: int) -> list[Element]:
    if depth > limits.NESTING:
        raise TooMuch(f"Its binder is nested more than {limits.NESTING} deep.")
    return item.findall("Children/BinderItem")


@dataclass
class _ScrivenerReader:
    bundle: Bundle
    portable: PortableProject
    keywords: dict[str | None, str]
    statuses: dict[str | None, str]
    total: int
    done: int = field(default=0, init=False)
    compiles_all: bool = field(default=True, init=False)
    """The binder marks no document for Compile, so it says nothing of any."""

    def draft(self, folder: Element, depth: int) -> list[PortableProse]:
        pieces = []
        for item in _children(folder, depth):
            title, content = _title(item), self._content(item, is_prose=True)
            self._note(f"{_key(item)}/notes", f"Notes on “{title}”", self._notes(item))
            tags = [self.keywords.get(one.text, "") for one in item.iterfind("Keywords/KeywordID")]
            kind = CHAPTER if item.get("Type") == "Folder" else SCENE
            piece = PortableProse(
                kind, title, content, self.draft(item, depth + 1), tags, _key(item)
            )
            piece.synopsis = self._synopsis(item) or None
            piece.status = self.statuses.get(item.findtext("MetaData/StatusID"))
            is_compiled = self.compiles_all or item.find(_COMPILED) is not None
            if not piece.children:
                piece.left_out = None if self.compiles_all else not is_compiled
            elif content and not is_compiled:  # Leaving it out would take its children too.
                piece.text = ""
                self.portable.notes += obsidian.notes(_key(item), title, content)
                self.portable.left_out.append(f"{title}: not included in Compile, so it is a note")
            pieces.append(piece)
        return pieces

    def research(self, item: Element, depth: int, *, alone: bool = False) -> None:
        texts = filter(None, [self._content(item), self._synopsis(item), self._notes(item)])
        body = "\n\n".join(texts)
        if not body and item.get("Type") == "Text":
            self.portable.left_out.append(f"{_title(item)}: an empty document outside the draft")
        self._note(_key(item), _title(item), body)
        for child in [] if alone else _children(item, depth):
            self.research(child, depth + 1)

    def the_rest(self) -> None:
        """The project's own notes; and what lies beside `Files`, which is Scrivener's business."""
        for name in filter(documents.is_document, self.bundle.names()):
            if name.startswith(_PROJECT_NOTES) and suffix(name) == ".rtf":
                self._note(name, "Project notes", self._plain(name, name))
            elif name == "Files/version.txt" or not name.startswith("Files/"):
                self.portable.passed_over.add(name)
                if not name.startswith(("Files/", "Snapshots/", "Settings/", "QuickLook/")):
                    self.portable.left_out.append(f"{name}: not in the binder")

    def _note(self, key: str, title: str, body: str) -> None:
        if body:
            self.portable.notes += obsidian.notes(key, title, body)

    def file(self, item: Element, role: str) -> str | None:
        names = (
            pattern.format(item.get(key)) for pattern in _FILES[role] for key in ("UUID", "ID")
        )
        return next((name for name in names if name in self.bundle), None)

    def _content(self, item: Element, *, is_prose: bool = False) -> str:
        self.done += 1
        self.bundle.allowance.watch.progress(self.done, self.total)
        if (kind := item.get("Type", "Text")) not in _WRITTEN:
            what = {"Image": "an image", "PDF": "a PDF"}.get(kind, "a file that is not text")
            self.portable.left_out.append(f"{_title(item)}: {what}")
            stems = (f"Files/Data/{item.get('UUID')}/content", f"Files/Docs/{item.get('ID')}")
            self.portable.passed_over |= {
                one + end
                for one in stems
                for end in documents.PLAIN + documents.RICH
                if end != ".rtf"
            }
        footnotes, comments = self._inspector(item)
        document = _rtf(self.bundle, self.file(item, "content"), _title(item), footnotes, comments)
        if not is_prose:
            document.leave_out_comments()
        document.comments = [replace(one, within=_key(item)) for one in document.comments]
        self.portable.add_remarks(_title(item), document)
        return joined(
            splitting.with_breaks_for_blanks(document.blocks) if is_prose else document.blocks
        )

    def _synopsis(self, item: Element) -> str:
        name = self.file(item, "synopsis")
        with blaming(f"The synopsis of “{_title(item)}”"):
            return text.decode(self.bundle.read(name)).strip() if name else ""

    def _notes(self, item: Element) -> str:
        return self._plain(self.file(item, "notes"), _title(item))

    def _plain(self, name: str | None, title: str) -> str:
        document = _rtf(self.bundle, name, title, {}, {})
        document.leave_out_comments()
        self.portable.add_remarks(title, document)
        return joined(document.blocks)

    def _inspector(self, item: Element) -> tuple[dict[str, str], dict[str, PortableComment]]:
        """Its footnotes and its comments, each by the address that the text links to."""
        name, footnotes, comments = self.file(item, "comments"), {}, {}
        for comment in xmltree.parse(self.bundle, name).iter("Comment") if name else ():
            with blaming(f"A comment on “{_title(item)}”"):
                said = joined(rtf.read((comment.text or "").strip().encode()).blocks)
            address = f"{_LINK}{comment.get('ID')}"
            if comment.get("Footnote") == "Yes":
                footnotes[address] = said
            else:
                comments[address] = PortableComment(markup.plain(said), comment.get("Author", ""))
        return footnotes, comments


def _rtf(
    bundle: Bundle,
    name: str | None,
    title: str,
    footnotes: dict[str, str],
    comments: dict[str, PortableComment],
) -> Document:
    with blaming(f"“{title}”"):
        data, images = _LINKED_IMAGE.subn(b"", bundle.read(name) if name else b"")
        data, annotations = _with_annotations_linked(_as_ordinary_rtf(data))
        document = rtf.read(data, footnotes) if data else Document([])
    document.left_out += rich.tally({rich.LINKED_IMAGES: images})
    document.comments = [
        replace(document.linked.get(address, one), text=one.text, author=one.author)
        for address, one in (comments | annotations).items()
        if one.text.strip()
    ]
    return document


def _as_ordinary_rtf(data: bytes) -> bytes:
    """Scrivener spells out its styles and footnotes in the text itself."""
    data = _PRESERVED.sub(b"{}", _STYLE_TAG.sub(b"{}", data))
    return _INLINE_FOOTNOTE.sub(rb"{\\footnote \1}", data)


def _with_annotations_linked(data: bytes) -> tuple[bytes, dict[str, PortableComment]]:
    """Each annotation in the text becomes what a comment is: a link, and what it leads to."""
    annotations: dict[str, PortableComment] = {}

    def linked(found: re.Match[bytes]) -> bytes:
        address = f"{_LINK}annotation-{len(annotations)}"
        annotations[address] = PortableComment(markup.plain(rtf.fragment(found[1], data)))
        return _EMPTY_LINK % (address.encode(), ord(placeholders.BLANK))

    return _ANNOTATION.sub(linked, data), annotations
