"""A manuscript as plain values."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from app.moves.changes import Row


class Manuscript:
    """`rows` are in reading order, and `texts` holds each one's own text."""

    def __init__(self, rows: Sequence[Row], texts: Mapping[str, str]) -> None:
        self.rows = tuple(rows)
        self.texts = texts
        self._by_id = {row.id: row for row in rows}
        self._children: dict[str | None, list[Row]] = defaultdict(list)
        for row in rows:
            self._children[row.parent_id].append(row)

    def __getitem__(self, row_id: str) -> Row:
        return self._by_id[row_id]

    def children(self, row_id: str | None) -> list[Row]:
        return self._children.get(row_id, [])

    def under(self, row: Row) -> list[Row]:
        """The row and all that it holds."""
        return [row, *(each for child in self.children(row.id) for each in self.under(child))]

    def line(self, row: Row) -> list[Row]:
        """The row, then what holds it, outwards."""
        return [row, *self.line(self[row.parent_id])] if row.parent_id else [row]


def listed(titles: Sequence[str], joint: str = "and") -> str:
    """Titles as a message names them. A long list is cut short."""
    quoted = [f"“{title}”" for title in titles]
    if len(quoted) > 5:
        quoted[4:] = [f"{len(quoted) - 4} more"]
    return f" {joint} ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))
