"""Which intents a new outline goes against."""

from collections.abc import Sequence

from app.context.project_state import Entry
from app.core.errors import Invalid
from app.moves.changes import NewOutline
from app.moves.propose.outline import request_parser
from app.moves.propose.outline.event_search import Happenings
from app.moves.propose.outline.manuscript import Manuscript
from app.moves.propose.outline.steps import Reverse, Shift, Step, Where
from app.voice_card.wording import cue

_IN_ORDER = cue(
    r"""(?<!reverse\s)(?<!non-)\b(?:chronological(?:ly)?|linear(?:ly)?|in (?:time )?order
    |in sequence|from (?:the )?(?:start|beginning) to (?:the )?(?:end|finish))\b"""
)
_DENIED = cue(r"\b(?:not|never|out of)\b|n't\b")


def broken(
    intents: Sequence[Entry],
    taken: Sequence[Step],
    change: NewOutline,
    book: Manuscript,
    happenings: Happenings,
) -> list[str]:
    """Those that state an order which held before, and does not hold after."""
    after = Manuscript(change.after, {})
    reverses = Reverse(None) in taken

    def is_broken(intent: Entry) -> bool:
        if _IN_ORDER.search(intent.text):
            return reverses and not _DENIED.search(intent.text)
        try:
            stated = request_parser.frame(intent.text, book, happenings)
        except Invalid:
            return False
        return any(_holds(step, book) and _holds(step, after) is False for step in stated)

    return [intent.id for intent in intents if is_broken(intent)]


def _holds(step: Shift, book: Manuscript) -> bool | None:
    """None if what it names has been merged away."""
    order = {row.id: index for index, row in enumerate(book.rows)}
    if not {*step.ids, step.target_id or step.ids[0]} <= order.keys():
        return None
    if step.target_id and step.where in (Where.BEFORE, Where.AFTER):
        target = order[step.target_id]
        return all((order[one] < target) == (step.where is Where.BEFORE) for one in step.ids)
    rows = book.under(book[step.target_id]) if step.target_id else book.rows
    leaves = [row for row in rows if not book.children(row.id)]
    edge = leaves[0 if step.where is Where.START else -1]
    return any(row.id in step.ids for row in book.line(edge))
