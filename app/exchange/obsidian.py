"""An Obsidian vault, or any other folder of notes."""

from app.core import limits
from app.exchange import documents
from app.exchange.bundle import Bundle
from app.exchange.naming import blaming, stem
from app.exchange.portable_project import PortableEntry, PortableProject


def is_vault(bundle: Bundle) -> bool:
    return any(name.startswith(".obsidian/") for name in bundle.files)


def read(bundle: Bundle, names: list[str]) -> PortableProject:
    portable = PortableProject()
    for name in bundle.each(names):
        with blaming(name):
            text, document = documents.as_note(bundle, name)
        portable.notes += notes(name, stem(name), text)
        portable.add_remarks(name, document)
    return portable


def notes(key: str, title: str, text: str) -> list[PortableEntry]:
    """A note has no title, so that is its first line. One that is too long becomes several."""
    if text.partition("\n")[0].lstrip("# ").strip() != title:
        text = f"{title}\n\n{text}".strip()
    entries: list[PortableEntry] = []
    while text:
        cut = len(text)
        if cut > limits.NOTE:
            found = text.rfind("\n", limits.NOTE // 2, limits.NOTE)
            cut = found if found > 0 else limits.NOTE
        entries.append(PortableEntry(f"{key}#{len(entries)}", text[:cut].rstrip()))
        text = text[cut:].lstrip()
    return entries
