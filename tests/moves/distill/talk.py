"""Sessions for distill's tests."""

from app.context.snapshot import Snapshot, Turn
from app.core.watch import Watch
from app.core.words import Role
from app.moves.distill import distill


def turns(*said):
    """The writer and the reader, turn about."""
    return [Turn(Role.READER if at % 2 else Role.WRITER, text) for at, text in enumerate(said)]


def distilled(models, *said, **snapshot):
    return distill(Snapshot(**snapshot), turns(*said), models, Watch())


def texts(suggestions):
    return [suggestion.text for suggestion in suggestions]
