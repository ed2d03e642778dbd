"""A whole project as a folder of Markdown, which comes back unchanged."""

from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import PurePosixPath
from typing import Any, ClassVar, Literal, TypeVar

from pydantic import BaseModel, Field, ValidationError

from app.core import limits
from app.core.datetimes import Moment
from app.core.errors import Invalid
from app.core.words import BibleKind, BookPass, EntryKind, Move, NoteState, ProseKind
from app.exchange import front_matter
from app.exchange.blocks import PortableComment
from app.exchange.bundle import Bundle
from app.exchange.naming import blaming, file_name, suffix
from app.exchange.portable_project import (
    PortableBibleEntry,
    PortableEntry,
    PortableProject,
    PortableProse,
    walk,
)

INDEX = "mentat.md"
_CARD = "voice card.md"
_LONGEST_FIELDS = 11 * limits.NOTE
"""Room for the longest synopsis or quote, even if YAML spells each character with ten."""
_LINKS = {
    "from_id": "from",
    "until_id": "until",
    "supersedes_id": "supersedes",
    "note_id": "note",
    "ends_at_id": "ends_at",
    "prose_id": "scene",
    "against_id": "against",
    "subject_id": "consequence_of",
}
_ABOUT = (
    "A project from mentat. `manuscript` holds its parts, chapters and scenes in reading order; "
    "what a part or chapter holds is in the folder of the same name. "
    "`bible` holds its people, places and things, each with a folder of its facts. "
    "`findings` holds the sentences that mentat flagged; a `question` there is the model's. "
    "Import this folder, or a zip of it, to bring it back."
)


class _Index(BaseModel):
    mentat: Literal["1"]
    title: str


class _Prose(BaseModel):
    title: str | None = None
    kind: ProseKind = ProseKind.SCENE
    tags: list[str] = []
    synopsis: str = ""
    status: str = ""
    left_out: bool = False


class _Comment(BaseModel):
    scene: str = ""
    author: str = ""
    quote: str = ""
    start: int | None = Field(default=None, ge=0, le=limits.PROSE)
    created: Moment | None = None
    resolved: bool = False


class _Entry(BaseModel):
    links: ClassVar[tuple[str, ...]] = ()
    """The columns in which it can name another file."""

    created: Moment | None = None


class _Note(_Entry):
    kind: Literal[EntryKind.IDEA, EntryKind.DECISION, EntryKind.QUESTION, EntryKind.CLIPPING] = (
        EntryKind.IDEA
    )
    state: NoteState = NoteState.RAW
    pinned: bool = False


class _Intent(_Entry):
    links = ("from_id", "until_id", "supersedes_id", "note_id")

    retired: bool = False
    tag: str | None = None


class _BibleEntry(_Entry):
    kind: BibleKind = BibleKind.PERSON
    aliases: list[str] = []


class _Fact(_Entry):
    links = ("from_id", "ends_at_id")

    quote: str = ""


class _Task(_Entry):
    links = ("prose_id",)

    due: date | None = None
    done: bool = False


class _Finding(_Entry):
    links = ("prose_id", "against_id", "subject_id")

    kind: Literal[Move.CHECK, BookPass.CONTINUITY, BookPass.ARGUMENT, BookPass.CONSEQUENCES]
    settled: bool = False
    start: int | None = Field(default=None, ge=0, le=limits.PROSE)
    against_quote: str = ""
    against_start: int | None = Field(default=None, ge=0, le=limits.PROSE)
    question: str = ""
    odds: float = Field(default=0, allow_inf_nan=False)


_Fields = TypeVar("_Fields", bound=BaseModel)


def files(portable: PortableProject) -> dict[str, bytes]:
    paths = dict(_piece_paths(portable.pieces, "manuscript"))
    paths |= _entry_paths(portable.notes, "notes") | _entry_paths(portable.intents, "intents")
    paths |= _entry_paths(portable.bible, "bible") | _entry_paths(portable.tasks, "tasks")
    paths |= _entry_paths(portable.findings, "findings")
    for one in portable.bible:
        paths |= _entry_paths(one.facts, paths[one.key].removesuffix(".md"))

    written = {INDEX: _file({"mentat": 1, "title": portable.title}, _ABOUT)}
    if portable.voice_card is not None:
        written[_CARD] = portable.voice_card.encode()
    for piece, _ in walk(portable.pieces):
        fields = {"title": piece.title, "kind": piece.kind.value, "tags": piece.tags or None}
        details = {name: value for name, value in piece.details.items() if value}
        written[paths[piece.key]] = _file(fields | details, piece.text)
    names = _numbered("comments", [one.text for one in portable.comments])
    for comment, name in zip(portable.comments, names, strict=True):
        at = {
            "scene": paths[comment.within],
            "quote": comment.quote[: limits.NOTE] or None,
            "start": comment.start,
        }
        source = {"author": comment.author or None, "created": comment.created}
        written[f"{name}.md"] = _file(
            at | source | {"resolved": comment.resolved or None}, comment.text
        )
    for entry in portable.entries:
        links = {_LINKS[column]: paths.get(key) for column, key in entry.links.items()}
        written[paths[entry.key]] = _file(
            entry.fields | links | {"created": entry.created}, entry.text
        )
    return written


def _numbered(folder: str, titles: list[str]) -> list[str]:
    digits = max(2, len(str(len(titles))))
    return [f"{folder}/{n:0{digits}} {file_name(title)}" for n, title in enumerate(titles, 1)]


def _entry_paths(entries: Sequence[PortableEntry], folder: str) -> dict[str, str]:
    names = _numbered(folder, [entry.text for entry in entries])
    return {entry.key: f"{name}.md" for entry, name in zip(entries, names, strict=True)}


def _piece_paths(pieces: list[PortableProse], folder: str) -> Iterator[tuple[str, str]]:
    for piece, name in zip(pieces, _numbered(folder, [one.title for one in pieces]), strict=True):
        yield piece.key, f"{name}.md"
        yield from _piece_paths(piece.children, name)


def _file(fields: dict[str, Any], text: str) -> bytes:
    given = {name: value for name, value in fields.items() if value is not None}
    return f"{front_matter.dump(given)}\n{text}\n".encode()


def index_in(bundle: Bundle) -> str | None:
    """A note in a vault may well be called mentat.md too."""
    for name in sorted(bundle.files, key=len):
        if PurePosixPath(name).name == INDEX and b"\nmentat:" in bundle.read(name)[:16]:
            return name
    return None


def read(bundle: Bundle) -> PortableProject:
    portable = PortableProject(_open(bundle, INDEX, _Index)[0].title)
    holders: dict[str, PortableProse] = {}
    entries: dict[str, PortableBibleEntry] = {}
    for name in bundle.each([name for name in bundle.names() if name != INDEX]):
        match name.partition("/")[0] if suffix(name) == ".md" else None:
            case "manuscript":
                piece = holders[name.removesuffix(".md")] = _piece(bundle, name)
                holder = holders.get(name.rpartition("/")[0])
                (holder.children if holder else portable.pieces).append(piece)
            case "notes":
                portable.notes.append(_entry(bundle, name, _Note))
            case "intents":
                portable.intents.append(_entry(bundle, name, _Intent))
            case "bible" if owner := entries.get(name.rpartition("/")[0]):
                owner.facts.append(_entry(bundle, name, _Fact))
            case "bible" if name.count("/") == 1:
                entry = PortableBibleEntry(**vars(_entry(bundle, name, _BibleEntry)))
                portable.bible.append(entries.setdefault(name.removesuffix(".md"), entry))
            case "tasks":
                portable.tasks.append(_entry(bundle, name, _Task))
            case "findings":
                portable.findings.append(_entry(bundle, name, _Finding))
            case "comments":
                portable.comments.append(_comment(bundle, name))
            case "voice card.md":
                with blaming(name):
                    portable.voice_card = _decode(bundle.read(name))
            case _:
                portable.left_out.append(f"{name}: no part of a mentat project")
    return portable


def _decode(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Invalid("It is not UTF-8 any more. Save it as UTF-8.") from error


def _open(bundle: Bundle, name: str, shape: type[_Fields]) -> tuple[_Fields, dict[str, Any], str]:
    """A file's fields, checked and as they stand, and its text."""
    with blaming(name):
        whole = _decode(bundle.read(name))
        if whole.startswith("---\r\n"):  # Saved again on Windows.
            whole = whole.replace("\r\n", "\n")
        source, text = front_matter.divide(whole, _LONGEST_FIELDS)
        fields = front_matter.load(source)
        try:
            checked = shape.model_validate(fields)
        except ValidationError as error:
            fault = error.errors(include_input=False)[0]
            raise Invalid(f"Its “{fault['loc'][0]}” is wrong. {fault['msg']}.") from error
    return checked, fields, text.removeprefix("\n").removesuffix("\n")


def _piece(bundle: Bundle, name: str) -> PortableProse:
    fields, _, text = _open(bundle, name, _Prose)
    title = fields.title or PurePosixPath(name).stem
    return PortableProse(title=title, text=text, key=name, **fields.model_dump(exclude={"title"}))


def _comment(bundle: Bundle, name: str) -> PortableComment:
    fields, _, text = _open(bundle, name, _Comment)
    return PortableComment(
        text, within=fields.scene, is_exact=True, **fields.model_dump(exclude={"scene"})
    )


def _entry(bundle: Bundle, name: str, shape: type[_Entry]) -> PortableEntry:
    checked, fields, text = _open(bundle, name, shape)
    named = {column: fields.get(_LINKS[column]) for column in shape.links}
    links = {column: key for column, key in named.items() if isinstance(key, str)}
    values = checked.model_dump(mode="json", exclude={"created"})
    return PortableEntry(name, text, values, links, checked.created)
