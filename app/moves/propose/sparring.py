"""A sparring draft: the one place where mentat writes prose, and only because it was asked to."""

from collections.abc import Callable, Sequence

from app.context.layout import lay_out_promptly
from app.context.project_state import ProjectState, SessionTurn
from app.core.errors import Invalid
from app.core.languages import language_of
from app.core.prompts import prompt
from app.core.text import excerpt, sentences
from app.core.watch import Watch
from app.core.words import Move, ProposalKind, Role
from app.engine.abilities import Models
from app.moves.asking import Ask, speak
from app.moves.results import Suggestion
from app.voice_card.forms import SparringDraft
from app.voice_card.gate import Gate
from app.voice_card.release import Release

_ASK = Ask("moves/propose", "sparring")
_RECENT_TURNS = 4
_TURN_CHARACTERS = 500
_MOST_CHARACTERS = 1500
_TEMPERATURE = 0.8


def spar(
    request: str,
    project_state: ProjectState,
    turns: Sequence[SessionTurn],
    models: Models,
    watch: Watch,
    say: Callable[[str], None],
) -> list[Suggestion]:
    """Call only on the writer's own ask. An empty `request` means the idea under discussion."""
    said = [turn.text for turn in turns if turn.role is Role.WRITER and turn.text != request]
    ideas = [excerpt(idea, _TURN_CHARACTERS) for idea in said[-_RECENT_TURNS:]]
    if not request.strip() and not ideas:
        raise Invalid("Say what the sparring draft should be of, or throw an idea first.")
    asked = prompt("moves/propose", "sparring-request", ideas=ideas, request=request or "Draft it.")
    turn = SessionTurn(Role.WRITER, asked)
    layout = lay_out_promptly(project_state, Move.PROPOSE, _ASK(), [turn], models.writer, watch)
    rejected = [span.text for text in project_state.rejected for span in sentences(text)]
    release = Release(Gate(project_state.voice, Move.PROPOSE, said, rejected), SparringDraft(), say)
    speak(
        layout.prompt,
        (f"Draft in {language_of(' '.join([request, *ideas]))}: ",),
        release,
        "draft",
        models.writer,
        watch,
        most=_MOST_CHARACTERS,
        temperature=_TEMPERATURE,
    )
    evidence = request if request.strip() else said[-1]
    return [Suggestion(ProposalKind.SPARRING, release.text, (evidence,))]
