"""An outline being worked on. Each step is carried out here, or refused with its cause."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from app.core import limits
from app.core.errors import Invalid
from app.core.text import excerpt
from app.core.words import ProseKind
from app.moves.changes import NewOutline, Row, SceneSlice
from app.moves.propose.outline.manuscript import Manuscript, listed
from app.moves.propose.outline.steps import (
    Merge,
    Rename,
    Reverse,
    Shift,
    Split,
    Step,
    Swap,
    Where,
    new_id,
)

_SIZE = {ProseKind.SCENE: 0, ProseKind.CHAPTER: 1, ProseKind.PART: 2, None: 3}


@dataclass(eq=False)
class _Node:
    """The root, which stands for the whole manuscript, has no kind."""

    id: str
    kind: ProseKind | None
    title: str
    tags: tuple[str, ...] = ()
    pieces: list[SceneSlice] = field(default_factory=list)
    recut: bool = False
    holder: "_Node | None" = None
    children: "list[_Node]" = field(default_factory=list)

    @property
    def parent(self) -> "_Node":
        assert self.holder
        return self.holder

    @property
    def index(self) -> int:
        return self.parent.children.index(self)

    @property
    def has_text(self) -> bool:
        return any(piece.text for piece in self.pieces)

    def walk(self) -> Iterator["_Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def can_hold(self, other: "_Node") -> bool:
        return _SIZE[self.kind] > _SIZE[other.kind]

    def adopt(self, nodes: Sequence["_Node"], index: int) -> None:
        for node in nodes:
            if not self.can_hold(node):
                raise Invalid(
                    f"“{node.title}” is a {node.kind}, which cannot go inside "
                    f"the {self.kind} “{self.title}”."
                )
            node.holder = self
        self.children[index:index] = nodes

    def leave(self) -> None:
        self.parent.children.remove(self)


class WorkingOutline:
    def __init__(self, manuscript: Manuscript) -> None:
        self._before = manuscript.rows
        self._root = _Node("", None, "")
        self._nodes: dict[str | None, _Node] = {None: self._root}
        self._touched: set[str] = set()
        for row in manuscript.rows:
            whole = SceneSlice.of(row.id, 0, manuscript.texts[row.id])
            node = self._nodes[row.id] = _Node(row.id, row.kind, row.title, row.tags, [whole])
            parent = self._nodes[row.parent_id]
            parent.adopt([node], len(parent.children))

    def take(self, step: Step) -> str:
        """Carry a step out, and say what was done."""
        match step:
            case Shift(ids, where, target_id):
                return self._shift(self._touch(*ids), where, self._nodes[target_id])
            case Swap(one_id, other_id):
                return self._swap(self._touch(one_id, other_id))
            case Reverse(row_id):
                return self._reverse(self._nodes[row_id])
            case Split():
                return self._split(step)
            case Merge(ids):
                return self._merge(self._touch(*ids))
            case Rename(row_id, title):
                return self._rename(self._touch(row_id)[0], title)

    def outline(self) -> NewOutline:
        after = tuple(
            Row(
                node.id,
                node.parent.id or None,
                node.kind,
                node.title,
                node.tags,
                tuple(node.pieces) if node.recut else (),
            )
            for node in self._root.walk()
            if node.kind
        )
        touched = tuple(row.id for row in self._before if row.id in self._touched)
        return NewOutline(self._before, after, touched)

    def _touch(self, *ids: str) -> list[_Node]:
        """A row that an earlier step merged away is found in the row that took it in."""
        nodes = list(dict.fromkeys(self._nodes[one] for one in ids))
        self._touched.update(node.id for node in nodes)
        return nodes

    def _shift(self, nodes: list[_Node], where: Where, target: _Node) -> str:
        _require_apart([*nodes, target] if where in (Where.BEFORE, Where.AFTER) else nodes)
        if any(target in node.walk() for node in nodes):
            raise Invalid(f"“{target.title}” cannot be moved inside itself.")
        largest = max(nodes, key=lambda node: _SIZE[node.kind])
        for node in nodes:
            node.leave()
        if where in (Where.BEFORE, Where.AFTER):
            # A chapter sent next to a scene goes next to that scene's chapter.
            while not target.parent.can_hold(largest):
                target = target.parent
            target.parent.adopt(nodes, target.index + (where is Where.AFTER))
        else:
            holder = target if target.kind else self._outermost(largest, where)
            holder.adopt(nodes, 0 if where is Where.START else len(holder.children))
        place = f"“{target.title}”" if target.kind else "the manuscript"
        return f"Move {listed([node.title for node in nodes])} {where} {place}."

    def _outermost(self, node: _Node, where: Where) -> _Node:
        """A scene sent to the start of a book of chapters goes into the first of them."""
        holder = self._root
        while holder.children:
            edge = holder.children[0 if where is Where.START else -1]
            if not edge.can_hold(node) or (where is Where.START and edge.has_text):
                break
            holder = edge
        return holder

    def _swap(self, nodes: list[_Node]) -> str:
        if len(nodes) < 2:
            raise Invalid(f"“{nodes[0].title}” cannot change places with itself.")
        _require_apart(nodes)
        places = [(node.parent, node.index) for node in nodes]
        for node, (parent, index) in zip(nodes[::-1], places, strict=True):
            del parent.children[index]
            parent.adopt([node], index)
        return f"Swap {listed([node.title for node in nodes])}."

    def _reverse(self, holder: _Node) -> str:
        place = f"“{holder.title}”" if holder.kind else "the manuscript"
        if all(len(node.children) < 2 for node in holder.walk()):
            raise Invalid(f"There is no order to reverse: {place} is all one scene.")
        for node in list(holder.walk()):
            node.children.reverse()
            self._touch(*(child.id for child in node.children))
        return f"Reverse the order of {place}."

    def _split(self, step: Split) -> str:
        node, piece = self._holding(step.source_id, step.offset)
        [whole] = [node] if step.id == step.source_id else self._touch(step.id)
        # An earlier split of the same row may have left this place in a second half.
        while _SIZE[node.kind] > _SIZE[whole.kind] or node not in whole.walk():
            whole = self._enclosing(node, whole)
        self._touch(node.id)
        at = step.offset - piece.start
        earlier = node.pieces[: node.pieces.index(piece)]
        if piece.text[:at].strip() or any(each.text for each in earlier):
            opening, tail = piece.text[at:], self._cut(node, piece, at, whole, step.made_id)
        else:
            opening, tail = piece.text, node
        while _SIZE[tail.kind] < _SIZE[whole.kind]:
            holder = tail.parent
            if tail.index or holder.has_text:
                tail = self._second_half(
                    holder, step.made_id if holder is whole else new_id(), tail
                )
            else:
                tail = holder
        if tail is whole:
            raise Invalid(
                f"That is where “{whole.title}” begins, so there is nothing to split off."
            )
        return f"Split “{whole.title}” before “{excerpt(opening, 60).rstrip('.') or node.title}”."

    def _holding(self, source_id: str, offset: int) -> tuple[_Node, SceneSlice]:
        held = (
            (node, piece)
            for node in self._root.walk()
            for piece in node.pieces
            if piece.source_id == source_id and piece.start <= offset
        )
        return max(held, key=lambda pair: (bool(pair[1].text), pair[1].start))

    def _enclosing(self, node: _Node, like: _Node) -> _Node:
        while node.kind not in (like.kind, None):
            node = node.parent
        if node.kind is None:
            raise Invalid(f"That place is no longer in “{like.title}”, after the earlier steps.")
        return node

    def _cut(self, node: _Node, piece: SceneSlice, at: int, whole: _Node, made_id: str) -> _Node:
        index = node.pieces.index(piece)
        rest = [SceneSlice(piece.source_id, piece.start + at, piece.text[at:], piece.gap)]
        rest += node.pieces[index + 1 :]
        node.pieces[index:] = [SceneSlice.of(piece.source_id, piece.start, piece.text[:at])] * bool(
            at
        )
        first_child = node.children[0] if node.children else None
        return self._second_half(node, made_id if node is whole else new_id(), first_child, rest)

    def _second_half(
        self,
        node: _Node,
        made_id: str,
        first_child: _Node | None,
        pieces: Sequence[SceneSlice] = (),
    ) -> _Node:
        """A new row after `node`, which takes its children from `first_child` on."""
        taken = {each.title for each in self._root.walk()}
        name = re.sub(r" \(\d{1,3}\)$", "", node.title)[: limits.TITLE - 8]
        titles = (f"{name} ({number})" for number in count(2))
        title = next(title for title in titles if title not in taken)
        tail = _Node(made_id, node.kind, title, node.tags, list(pieces) or [_end_of(node)], True)
        node.recut, self._nodes[made_id] = True, tail
        node.parent.adopt([tail], node.index + 1)
        index = first_child.index if first_child else len(node.children)
        tail.adopt(node.children[index:], 0)
        del node.children[index:]
        self._touch(node.id)
        return tail

    def _merge(self, nodes: list[_Node]) -> str:
        if len(nodes) < 2:
            raise Invalid(f"Merging takes two, and that names only “{nodes[0].title}”.")
        _require_apart(nodes)
        first, *others = nodes = [node for node in self._root.walk() if node in nodes]
        for other in others:
            if other.kind != first.kind:
                raise Invalid(
                    f"“{first.title}” is a {first.kind} and “{other.title}” is a {other.kind}, "
                    "so they cannot be merged. Move one into the other instead."
                )
            self._absorb(first, other)
        length = sum(len(piece.text) + 2 for piece in first.pieces)
        if length > limits.PROSE:
            raise Invalid(f"Merged, they would pass the {limits.PROSE:,} characters of a scene.")
        return f"Merge {listed([node.title for node in nodes])}."

    def _absorb(self, first: _Node, other: _Node) -> None:
        other.leave()
        if first.children and other.has_text:
            # A chapter's own text is read before its scenes, so this must become one of them.
            scene = _Node(new_id(), ProseKind.SCENE, other.title, other.tags, other.pieces, True)
            other.pieces = [_end_of(other)]
            other.children.insert(0, scene)
            self._nodes[scene.id] = scene
        first.pieces += other.pieces
        first.recut = True
        first.adopt(other.children, len(first.children))
        self._nodes.update({key: first for key, node in self._nodes.items() if node is other})

    def _rename(self, node: _Node, title: str) -> str:
        old, node.title = (
            node.title,
            " ".join(limits.checked(title, "A title", limits.TITLE).split()),
        )
        return f"Rename “{old}” to “{node.title}”."


def _end_of(node: _Node) -> SceneSlice:
    """An empty piece that marks where a row ended, for the intents that apply until there."""
    last = node.pieces[-1]
    return SceneSlice(last.source_id, last.end, "")


def _require_apart(nodes: Sequence[_Node]) -> None:
    seen: dict[_Node, _Node] = {}
    for node in sorted(nodes, key=lambda node: -_SIZE[node.kind]):
        if outer := seen.get(node):
            how = "is named twice" if outer is node else f"is inside “{outer.title}”"
            raise Invalid(f"“{node.title}” {how}, so that cannot be done.")
        seen.update(dict.fromkeys(node.walk(), node))
