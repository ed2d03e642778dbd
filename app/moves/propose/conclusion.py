"""An intent, a decision or an open question, because the writer asked to have it kept."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from app.context.project_state import Entry, ProjectState, SessionTurn
from app.core.errors import Invalid, NotFound
from app.core.text import count_words, excerpt, sentences
from app.core.watch import Silent, Watch
from app.core.words import Move, ProposalKind, Role, Stance
from app.engine.abilities import Judge, Models
from app.moves.conclusion import says_it_already, worded
from app.moves.conflict import conflicts
from app.moves.results import Suggestion
from app.voice_card.wording import same_words

_TURNS_READ = 8
_ONLY_POINTS = 4
"""Words. So short a request, as "yes, replace it" is, points at the idea and adds nothing."""
_NEAR_ENOUGH = 0.3


@dataclass(frozen=True)
class RequestContext:
    """What a request to keep something refers to. A button leaves `request` empty."""

    request: str
    turns: Sequence[SessionTurn]
    note: Entry | None = None
    """The one that the session is hardening."""


def crystallize(
    context: RequestContext, project_state: ProjectState, models: Models, watch: Watch
) -> list[Suggestion]:
    """An intent that contradicts an older one takes its place."""
    kinds = [ProposalKind.INTENT, *[ProposalKind.DECISION] * bool(context.request)]
    made = _suggest(context, kinds, project_state, models, watch)
    return [_superseding(one, project_state, models, watch) for one in made]


def keep_both(
    context: RequestContext, project_state: ProjectState, models: Models, watch: Watch
) -> list[Suggestion]:
    """The idea as an intent, beside the one that it seemed to go against."""
    return _suggest(
        replace(context, request=""), [ProposalKind.INTENT], project_state, models, watch
    )


def keep_open(
    context: RequestContext, project_state: ProjectState, models: Models, watch: Watch
) -> list[Suggestion]:
    return _suggest(context, [ProposalKind.QUESTION], project_state, models, watch)


def replace_intent(
    context: RequestContext,
    raised: Entry | None,
    project_state: ProjectState,
    models: Models,
    watch: Watch,
) -> list[Suggestion]:
    """The intent to go is the one that the request describes, or else the one last `raised`."""
    said = [turn.text for turn in context.turns if turn.role is Role.WRITER]
    old = _nearest(context.request, project_state.intents, models.judge, watch) or raised
    old = old or _nearest(" ".join(said[-2:]), project_state.intents, models.judge, watch)
    if old is None:
        raise NotFound("No intent of this project is about that. Quote the one to replace.")
    made = _suggest(context, [ProposalKind.INTENT], project_state, models, watch, old)
    return [replace(one, supersedes_id=old.id) for one in made]


def _suggest(
    context: RequestContext,
    kinds: Sequence[ProposalKind],
    project_state: ProjectState,
    models: Models,
    watch: Watch,
    old: Entry | None = None,
) -> list[Suggestion]:
    """Nothing, if an intent says as much already or the writer has rejected it."""
    before = _recent(context)
    said = [turn.text for turn in before if turn.role is Role.WRITER]
    if not said and not context.request:
        raise Invalid("There is no idea here to make an intent of. Throw one first.")
    kept = context.request if not said or count_words(context.request) > _ONLY_POINTS else ""
    replaced = old.text if old and kept else ""
    conclusion = worded(
        kept, before, project_state.voice, Move.PROPOSE, models, watch, kinds=kinds, old=replaced
    )
    known = [*(one.text for one in project_state.intents if one != old), *project_state.rejected]
    if says_it_already(conclusion.text, known, models.judge, watch) is not None or (
        old and same_words(conclusion.text, [old.text])
    ):
        return []
    spans = (span.text for text in said for span in sentences(text))
    stating = [one for one in spans if conclusion.words in one or one in conclusion.words]
    evidence = tuple(dict.fromkeys(filter(None, [*stating, context.request]))) or (said[-1],)
    note_id = context.note.id if context.note and not context.request else None
    return [Suggestion(conclusion.kind, conclusion.text, evidence, note_id)]


def _recent(context: RequestContext) -> list[SessionTurn]:
    """The latest turns, up to the writer's last. A button in a note's session is for the note."""
    recent = [turn for turn in context.turns if turn.stance is not Stance.PROPOSED][-_TURNS_READ:]
    while recent and recent[-1].role is Role.READER and not context.request:
        recent.pop()
    if (
        context.note
        and not context.request
        and all(turn.text != context.note.text for turn in recent)
    ):
        recent.insert(0, SessionTurn(Role.WRITER, context.note.text))
    return recent


def _superseding(
    made: Suggestion, project_state: ProjectState, models: Models, watch: Watch
) -> Suggestion:
    if made.kind is not ProposalKind.INTENT:
        return made
    against = conflicts(made.text, project_state.intents, models, watch)
    return replace(made, supersedes_id=against[0].id) if against else made


def _nearest(text: str, intents: Sequence[Entry], judge: Judge, watch: Watch) -> Entry | None:
    if not text or not intents:
        return None
    [row] = judge.nearness([excerpt(text, 600)], [one.text for one in intents], Silent(watch))
    return intents[row.index(max(row))] if max(row) >= _NEAR_ENOUGH else None
