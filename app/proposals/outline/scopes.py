"""What a new outline does to the intents that apply to only part of the manuscript."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from app.moves.changes import NewOutline, Row
from app.store import intents
from app.store.intents import Scope
from app.store.outline import Node, Outline
from app.store.tables import Intent


@dataclass(frozen=True)
class Rescoping:
    """`gains` and `loses` are the titles of scenes whose text it starts or stops applying to."""

    intent: Intent
    scope: Scope
    gains: list[str]
    loses: list[str]


def rescopings(in_force: Sequence[Intent], change: NewOutline) -> list[Rescoping]:
    """Those that change, of the intents given."""
    before, after = _outline(change.before), _outline(change.after)
    by_source = change.pieces_by_source()
    homes = {one: [row.id for _, row in placed] for one, placed in by_source.items()}
    found = []
    for intent in in_force:
        scope = _followed(intents.scope_of(intent), homes, after)
        moved = Intent(**intent.model_dump() | asdict(scope))
        gains: list[str] = []
        loses: list[str] = []
        for node in (node for node in before if node.last_index == node.index):
            applied = intents.exemption(intent, node, before) is None
            applies = {
                intents.exemption(moved, after[home], after) is None
                for home in homes.get(node.id, [node.id])
            }
            if applies != {applied}:
                (loses if applied else gains).append(node.title)
        if gains or loses or scope != intents.scope_of(intent):
            found.append(Rescoping(intent, scope, gains, loses))
    return found


def _followed(scope: Scope, homes: dict[str, list[str]], after: Outline) -> Scope:
    """Each end follows its text. Ends that have passed each other change places."""
    from_id = homes[scope.from_id][0] if scope.from_id in homes else scope.from_id
    until_id = homes[scope.until_id][-1] if scope.until_id in homes else scope.until_id
    first, last = after.get(from_id), after.get(until_id)
    if first and last and first.index > last.last_index:
        from_id, until_id = until_id, from_id
    return Scope(scope.tag, from_id, until_id)


def _outline(rows: Sequence[Row]) -> Outline:
    nodes: dict[str | None, Node] = {}
    for index, row in enumerate(rows):
        holder = nodes.get(row.parent_id)
        tags, depth = (holder.tags, holder.depth + 1) if holder else ((), 0)
        node: Node | None
        node = nodes[row.id] = Node(
            row.id, row.parent_id, row.kind, row.title, 0, (*tags, *row.tags), depth, index
        )
        while node:
            node.last_index, node = index, nodes.get(node.parent_id)
    return Outline(list(nodes.values()))
