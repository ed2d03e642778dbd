"""Manuscripts and outlines in a short notation, which the benchmark uses too."""

from app.context.project_state import ProjectState
from app.core.errors import MentatError
from app.core.watch import Watch
from app.core.words import ProseKind
from app.engine.abilities import Models
from app.moves.changes import NewOutline, Row
from app.moves.propose.outline import Manuscript, restructure


def manuscript(listed: list[list[str]]) -> Manuscript:
    rows, chapter = [], None
    for key, kind, title, _ in listed:
        rows.append(Row(key, chapter if kind == "scene" else None, ProseKind(kind), title))
        chapter = key if kind == "chapter" else chapter
    return Manuscript(rows, {key: text for key, *_, text in listed})


def notation(change: NewOutline, parent_id: str | None = None) -> str:
    titles = {row.id: row.title for row in change.before}

    def written(row: Row) -> str:
        names = [
            f"{p.source_id}>{' '.join(p.text.split()[:2])}" if p.start else p.source_id
            for p in row.pieces
            if p.text
        ]
        name = "+".join(names) or (row.id if row.id in titles else "")
        name += f"={row.title}" if titles.get(row.id, row.title) != row.title else ""
        return name if row.kind is ProseKind.SCENE else f"{name}[{notation(change, row.id)}]"

    return " ".join(written(row) for row in change.after if row.parent_id == parent_id)


def outline_for(request: str, book: Manuscript, models: Models) -> tuple[str, str]:
    """The outline, or nothing and why."""
    try:
        [suggestion] = restructure(request, book, ProjectState(), models, Watch())
    except MentatError as error:
        return "", str(error)
    assert isinstance(suggestion.change, NewOutline)
    return notation(suggestion.change), suggestion.text
