"""The manuscript as an EPUB 3 book."""

import uuid
from datetime import UTC, datetime

from app.exchange.bundle import zipped
from app.exchange.parcel import Parcel
from app.exchange.typesetting import fill, is_rtl, sections

MEDIA_TYPE = "application/epub+zip"


def write(parcel: Parcel) -> bytes:
    pages = {f"section-{section.number}.xhtml": section for section in sections(parcel)}
    book = {
        "title": parcel.title,
        "author": parcel.author,
        "language": parcel.language,
        "pages": pages,
        "is_rtl": is_rtl(list(pages.values())),
        "contents": [section for section in pages.values() if not section.is_inside],
        # The same for every export of a book, so that a reader replaces its older copy.
        "identifier": uuid.uuid5(uuid.NAMESPACE_OID, f"{parcel.title}\n{parcel.author}").urn,
        "modified": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
    }
    files = {"mimetype": MEDIA_TYPE.encode(), "META-INF/container.xml": fill("epub/container.xml")}
    for name in ("package.opf", "contents.xhtml", "title.xhtml", "book.css"):
        files[f"book/{name}"] = fill(f"epub/{name}", **book)
    for name, section in pages.items():
        files[f"book/{name}"] = fill("epub/section.xhtml", section=section, **book)
    return zipped(files)
