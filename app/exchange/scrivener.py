"""A Scrivener project: the draft in binder order, and everything else as notes."""

import re
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from app.core.errors import Invalid, TooMuch
from app.exchange import chapters, documents, limits, obsidian, rich, rtf, splitting, text, xmltree
from app.exchange.blocks import CHAPTER, SCENE, Document, joined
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
_MARKS = ("LabelID", "StatusID")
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
    reader = _ScrivenerReader(
        bundle, PortableProject(stem(binder)), keywords, len(list(root.iter("BinderItem")))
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
            "Labels and statuses": sum(len(root.findall(f".//MetaData/{tag}")) for tag in _MARKS),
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
    total: int
    done: int = field(default=0, init=False)
    compiles_all: bool = field(default=True, init=False)
    """The binder marks no document for Compile, so it says nothing of any."""

    def draft(self, folder: Element, depth: int) -> list[PortableProse]:
        pieces = []
        for item in _children(folder, depth):
            title, content = _title(item), self._content(item, is_prose=True)
            self._note(f"{_key(item)}/notes", f"Notes on “{title}”", self._remarks(item))
            tags = [self.keywords.get(one.text, "") for one in item.iterfind("Keywords/KeywordID")]
            kind = CHAPTER if item.get("Type") == "Folder" else SCENE
            children = self.draft(item, depth + 1)
            is_compiled = self.compiles_all or item.find(_COMPILED) is not None
            if not is_compiled and (content or not children):
                self.portable.notes += obsidian.notes(_key(item), title, content)
                self.portable.left_out.append(f"{title}: not included in Compile, so it is a note")
            if is_compiled or children:
                pieces.append(
                    PortableProse(kind, title, content * is_compiled, children, tags, _key(item))
                )
        return pieces

    def research(self, item: Element, depth: int, *, alone: bool = False) -> None:
        texts = filter(None, [self._content(item), self._remarks(item)])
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
                self._note(name, "Project notes", self._rtf(name, name, {}))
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
        return self._rtf(self.file(item, "content"), _title(item), self._footnotes(item), is_prose)

    def _remarks(self, item: Element) -> str:
        synopsis = ""
        if name := self.file(item, "synopsis"):
            with blaming(f"The synopsis of “{_title(item)}”"):
                synopsis = text.decode(self.bundle.read(name)).strip()
        return "\n\n".join(
            filter(None, [synopsis, self._rtf(self.file(item, "notes"), _title(item), {})])
        )

    def _footnotes(self, item: Element) -> dict[str, str]:
        """Those of the inspector, which it keeps in one file with the comments."""
        name, found = self.file(item, "comments"), {}
        for comment in xmltree.parse(self.bundle, name).iter("Comment") if name else ():
            with blaming(f"A comment on “{_title(item)}”"):
                said = joined(rtf.read((comment.text or "").strip().encode()).blocks)
            if comment.get("Footnote") == "Yes":
                found[f"scrivcmt://{comment.get('ID')}"] = said
            else:
                left_out = rich.comment(said, comment.get("Author", ""))
                self.portable.left_out.append(f"{_title(item)}: {left_out}")
        return found

    def _rtf(
        self, name: str | None, title: str, footnotes: dict[str, str], is_prose: bool = False
    ) -> str:
        if name is None:
            return ""
        with blaming(f"“{title}”"):
            data, images = _LINKED_IMAGE.subn(b"", self.bundle.read(name))
            document = rtf.read(_as_ordinary_rtf(data), footnotes) if data else Document([])
        document.left_out += rich.tally({rich.LINKED_IMAGES: images})
        self.portable.add_remarks(title, document)
        return joined(
            splitting.with_breaks_for_blanks(document.blocks) if is_prose else document.blocks
        )


def _as_ordinary_rtf(data: bytes) -> bytes:
    """Scrivener spells out its styles, footnotes and annotations in the text itself."""
    data = _PRESERVED.sub(b"{}", _STYLE_TAG.sub(b"{}", data))
    data = _INLINE_FOOTNOTE.sub(rb"{\\footnote \1}", data)
    return _ANNOTATION.sub(rb"{\\*\\annotation \1}", data)
