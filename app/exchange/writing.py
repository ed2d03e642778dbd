"""A portable project as one file. Only the whole project keeps what is private."""

from dataclasses import dataclass, replace

from app.core.words import ExportFormat
from app.exchange import docx, epub, markdown, private, project
from app.exchange.bundle import zipped
from app.exchange.naming import file_name
from app.exchange.portable_project import PortableProject

_DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


@dataclass(frozen=True)
class Written:
    name: str
    media_type: str
    data: bytes


def write(portable: PortableProject, format: ExportFormat, *, comments: bool = False) -> Written:
    """With `comments`, a docx carries those in the margin."""
    name = file_name(portable.title)
    if format != "project":
        unresolved = [one for one in portable.comments if not one.resolved]
        carried = unresolved if comments and format == "docx" else []
        portable = replace(portable, pieces=private.published(portable.pieces), comments=carried)
    match format:
        case "md":
            return Written(f"{name}.md", "text/markdown", markdown.write(portable))
        case "docx":
            return Written(f"{name}.docx", _DOCX, docx.write(portable))
        case "epub":
            return Written(f"{name}.epub", epub.MEDIA_TYPE, epub.write(portable))
        case "project":
            files = {f"{name}/{path}": data for path, data in project.files(portable).items()}
            return Written(f"{name}.zip", "application/zip", zipped(files))
