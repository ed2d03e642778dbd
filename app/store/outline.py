"""A manuscript's tree in reading order, without its text."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from app.core.errors import NotFound
from app.core.words import ProseKind
from app.store.database import Db

_ROWS = """SELECT id, parent_id, kind, title, words, tags, removed,
           substr(synopsis, 1, 400), status, left_out FROM prose
           WHERE project_id = ? ORDER BY position"""
_KINDS = {kind.value: kind for kind in ProseKind}


@dataclass(slots=True)
class Node:
    id: str
    parent_id: str | None
    kind: ProseKind
    title: str
    own_words: int
    tags: tuple[str, ...]
    """Its own and its ancestors'."""
    depth: int = 0
    index: int = 0
    last_index: int = 0
    """The index of its last descendant, or its own."""
    words: int = 0
    """Its own and its descendants'."""
    removed: bool = False
    """If so, it is in no outline: its `index` is that of the next node, and it spans none."""
    synopsis: str = ""
    """As much of it as an outline shows."""
    status: str = ""
    left_out: bool = False
    """Of the export, by itself or with what holds it."""


def _walk(node: Node, children: dict[str | None, list[Node]], nodes: list[Node]) -> None:
    node.index, node.words = len(nodes), node.own_words
    if node.removed:
        node.words = 0
    else:
        nodes.append(node)
    for child in children.get(node.id, ()):
        child.depth, child.tags = node.depth + 1, node.tags + child.tags
        child.removed |= node.removed
        child.left_out |= node.left_out
        _walk(child, children, nodes)
        node.words += child.words
    node.last_index = len(nodes) - 1


class Outline:
    def __init__(self, nodes: list[Node], removed: Iterable[Node] = ()) -> None:
        self.nodes = nodes
        self._removed = {node.id: node for node in removed}
        self._by_id = {node.id: node for node in nodes}

    @classmethod
    def of(cls, db: Db, project_id: str) -> "Outline":
        # Nearly every page of a manuscript reads this, so it goes around the ORM.
        children = defaultdict(list)
        rows = db.connection().exec_driver_sql(_ROWS, (project_id,)).all()
        for (
            prose_id,
            parent_id,
            kind,
            title,
            words,
            tags,
            removed,
            synopsis,
            status,
            left_out,
        ) in rows:
            own_tags = tuple(json.loads(tags)) if tags != "[]" else ()
            node = Node(
                prose_id, parent_id, _KINDS[kind], title, words, own_tags, removed=bool(removed)
            )
            node.synopsis, node.status, node.left_out = synopsis, status, bool(left_out)
            children[parent_id].append(node)
        nodes: list[Node] = []
        for root in children[None]:
            _walk(root, children, nodes)
        return cls(nodes, (one for each in children.values() for one in each if one.removed))

    def __iter__(self) -> Iterator[Node]:
        return iter(self.nodes)

    def __len__(self) -> int:
        return len(self.nodes)

    def __getitem__(self, prose_id: str) -> Node:
        if node := self.get(prose_id):
            return node
        raise NotFound("There is no such scene in this project.")

    def get(self, prose_id: str | None) -> Node | None:
        return self._by_id.get(prose_id) if prose_id else None

    def end(self, prose_id: str | None) -> Node | None:
        """An end of an intent's scope, which keeps its place while it is in the trash."""
        return self.get(prose_id) or self._removed.get(prose_id or "")

    def under(self, prose_id: str | None) -> list[Node]:
        """A node and all its descendants, or with None the whole manuscript."""
        if prose_id is None:
            return self.nodes
        node = self[prose_id]
        return self.nodes[node.index : node.last_index + 1]

    def lineage(self, prose_id: str) -> list[Node]:
        """A node, then the chapter and part that hold it."""
        node = self[prose_id]
        return [node, *(self.lineage(node.parent_id) if node.parent_id else ())]

    def place(self, prose_id: str) -> str:
        """Its title, after its chapter's."""
        node = self[prose_id]
        holder = self.get(node.parent_id)
        is_in_chapter = holder and holder.kind is ProseKind.CHAPTER
        return f"{holder.title} · {node.title}" if holder and is_in_chapter else node.title

    @property
    def words(self) -> int:
        return sum(node.own_words for node in self.nodes)
