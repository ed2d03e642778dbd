"""The manuscript as an EPUB 3 book."""

import uuid
from datetime import UTC, datetime

from app.exchange.bundle import zipped
from app.exchange.portable_project import PortableProject
from app.exchange.typesetting import fill, is_rtl, sections

MEDIA_TYPE = "application/epub+zip"


def write(portable: PortableProject) -> bytes:
    pages = {f"section-{section.number}.xhtml": section for section in sections(portable)}
    book = {
        "title": portable.title,
        "author": portable.author,
        "language": portable.language,
        "pages": pages,
        "is_rtl": is_rtl(list(pages.values())),
        "contents": [section for section in pages.values() if not section.is_inside],
        # The same for every export of a book, so that a reader replaces its older copy.
        "identifier": uuid.uuid5(uuid.NAMESPACE_OID, f"{portable.title}\n{portable.author}").urn,
        "modified": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
    }
    files = {"mimetype": MEDIA_TYPE.encode(), "META-INF/container.xml": fill("epub/container.xml")}
    for name in ("package.opf", "contents.xhtml", "title.xhtml", "book.css"):
        files[f"book/{name}"] = fill(f"epub/{name}", **book)
    for name, section in pages.items():
        files[f"book/{name}"] = fill("epub/section.xhtml", section=section, **book)
    return zipped(files)
