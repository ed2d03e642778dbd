"""Tell what a file or a folder is, and read it."""

from contextlib import ExitStack
from pathlib import Path, PurePosixPath

from app.core import limits as stored
from app.core.errors import Invalid, TooMuch
from app.core.text import excerpt
from app.core.watch import Watch
from app.exchange import accounting, chapters, documents, limits, obsidian, project, scrivener
from app.exchange.bundle import Allowance, Bundle
from app.exchange.choices import UNMENDED, Mending, ReadAs
from app.exchange.naming import blaming, place, stem, suffix
from app.exchange.portable_project import PortableProject, walk

_FORMATS = "Markdown, text, docx, odt and rtf, and a folder or a zip"


def read(
    path: Path,
    name: str,
    watch: Watch,
    read_as: ReadAs = "auto",
    mending: Mending = UNMENDED,
    *,
    is_zip: bool = False,
) -> PortableProject:
    """`name` is what the writer calls the file. Every error begins with it."""
    allowance = Allowance(watch)
    try:
        with ExitStack() as stack, blaming(name):
            if path.is_dir():
                bundle, portable = _several(Bundle.of_folder(path, allowance), read_as, mending)
            elif is_zip or suffix(name) == ".zip":
                stream = stack.enter_context(path.open("rb"))
                bundle, portable = _several(Bundle.of_zip(stream, allowance), read_as, mending)
            else:
                bundle = Bundle.of_file(path, name, allowance)
                portable = _one(bundle, name, read_as, mending)
            _require_places(portable, mending)
            _check(portable)
            portable.left_out = list(
                dict.fromkeys(accounting.missed(bundle, portable) + portable.left_out)
            )
            return portable
    except OSError as error:
        raise Invalid(f"{name}: It cannot be read: {error.strerror}.") from error


def _one(bundle: Bundle, name: str, read_as: ReadAs, mending: Mending) -> PortableProject:
    if suffix(name) == ".scrivx":
        raise Invalid("This is only the binder. Bring the whole .scriv folder, or a zip of it.")
    if not documents.is_document(name):
        raise Invalid(f"mentat does not read this kind of file. It reads {_FORMATS}.")
    if read_as != "notes":
        portable = documents.as_manuscript(bundle, name, read_as, mending)
        portable.could_be = "notes"
        return portable
    text, document = documents.as_note(bundle, name)
    return PortableProject(
        notes=obsidian.notes(name, stem(name), text) if text else [],
        could_be="manuscript",
        left_out=document.left_out,
        set_aside=document.set_aside,
    )


def _several(bundle: Bundle, read_as: ReadAs, mending: Mending) -> tuple[Bundle, PortableProject]:
    """The folder that holds the work, and what it holds."""
    if index := project.index_in(bundle):
        bundle = bundle.under(index.removesuffix(project.INDEX))
        portable = project.read(bundle)
        portable.passed_over = set(bundle.files)  # Each is taken byte for byte, or listed.
    elif read_as != "notes" and (binder := scrivener.binder_in(bundle)):
        bundle = bundle.under(binder.removesuffix(PurePosixPath(binder).name))
        portable = scrivener.read(bundle, PurePosixPath(binder).name)
    else:
        # A zip of a folder holds that folder.
        tops = {name.partition("/")[0] for name in bundle.files}
        if len(tops) == 1 and (top := tops.pop()) not in bundle and not top.startswith("."):
            bundle = bundle.under(f"{top}/")
        portable = _loose_files(bundle, read_as, mending)
    portable.left_out += bundle.left_out
    return bundle, portable


def _loose_files(bundle: Bundle, read_as: ReadAs, mending: Mending) -> PortableProject:
    names, left_out = [], []
    for name in bundle.names():
        if name.startswith(".obsidian/"):
            left_out.append(".obsidian: Obsidian's settings")
        elif name.startswith(".") or "/." in name:
            left_out.append(f"{name}: a hidden file")
        elif documents.is_document(name):
            names.append(name)
        else:
            left_out.append(f"{name}: not a kind of file that mentat reads")
    bundle.allowance.require_room(sum(bundle.files[name].size for name in names))
    if read_as == "auto":
        is_manuscript = not obsidian.is_vault(bundle) and chapters.look_like_a_book(bundle, names)
    else:
        is_manuscript = read_as != "notes"
    if is_manuscript:
        portable = chapters.read(bundle, names, read_as, mending)
    else:
        portable = obsidian.read(bundle, names)
    portable.left_out += left_out
    portable.passed_over = set(bundle.files) - set(names)
    portable.could_be = "notes" if is_manuscript else "manuscript"
    return portable


def _require_places(portable: PortableProject, mending: Mending) -> None:
    unknown = {*mending.mark, *mending.unmark}
    for name, blocks in portable.blocks.items() if unknown else ():
        unknown.difference_update(place(name, at) for at in range(len(blocks)))
    if unknown:
        raise Invalid(f"It has no paragraph at “{min(unknown)}”.")
    if unknown := set(mending.order) - set(portable.blocks):
        raise Invalid(f"It has no chapter in a file named “{min(unknown)}”.")


def _check(portable: PortableProject) -> None:
    """Refuse now what the store would refuse, so that a preview shows it too."""
    pieces = [piece for piece, _ in walk(portable.pieces)]
    count = len(pieces) + len(portable.entries)
    if not count and portable.voice_card is None:
        raise Invalid(f"It holds no text that mentat can read. mentat reads {_FORMATS}.")
    if count > limits.PIECES:
        raise TooMuch(f"It would make {count:,} scenes and notes; the most is {limits.PIECES:,}.")
    for piece in pieces:
        if len(piece.title) > stored.TITLE:
            portable.left_out.append(f"The end of a long title: “{piece.title}”")
            piece.title = excerpt(piece.title, stored.TITLE - 1)
        stored.checked(piece.title, "A title", stored.TITLE, may_be_empty=True)
        with blaming(f"“{piece.title}”"):
            stored.checked(piece.text, "A scene", stored.PROSE, may_be_empty=True)
            stored.checked(piece.synopsis or "", "A synopsis", stored.NOTE, may_be_empty=True)
    if not pieces:
        portable.left_out += [comment.listed for comment in portable.comments]
        portable.comments = []
    limits.require_few_comments(len(portable.comments))
    for comment in portable.comments:
        stored.checked(comment.text, "A comment", stored.NOTE)
        stored.checked(comment.author, "A commenter's name", stored.TITLE, may_be_empty=True)
    for entries, what, most in (
        (portable.notes, "A note", stored.NOTE),
        (portable.intents, "An intent", stored.INTENT),
    ):
        for entry in entries:
            with blaming(entry.key):
                stored.checked(entry.text, what, most)
