"""Sessions for distill's tests."""

from app.context.project_state import ProjectState, SessionTurn
from app.core.watch import Watch
from app.core.words import Role
from app.moves.distill import distill


def turns(*said):
    """The writer and the reader, turn about."""
    return [
        SessionTurn(Role.READER if at % 2 else Role.WRITER, text) for at, text in enumerate(said)
    ]


def distilled(models, *said, **project_state):
    return distill(ProjectState(**project_state), turns(*said), models, Watch())


def texts(suggestions):
    return [suggestion.text for suggestion in suggestions]
