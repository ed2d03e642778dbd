"""The one pipeline: get a plan, carry it out on a draft, and see what it does to the intents."""

from dataclasses import replace
from functools import partial

from app.context.project_state import Entry, ProjectState
from app.core.errors import Invalid, NotFound, TooMuch
from app.core.text import excerpt
from app.core.watch import Silent, Watch
from app.core.words import ProposalKind
from app.engine.abilities import Models
from app.moves.changes import NewOutline
from app.moves.propose.outline import request_parser, supersession
from app.moves.propose.outline.event_search import Happenings
from app.moves.propose.outline.manuscript import Manuscript
from app.moves.propose.outline.planner import Planner
from app.moves.propose.outline.steps import OutlinePlan
from app.moves.propose.outline.working_outline import WorkingOutline
from app.moves.results import Suggestion
from app.voice_card.wording import cue

LONGEST_REQUEST = 2500
_NEAR_ENOUGH = 0.3
_TO_FIT = cue(
    r"""\b(?:outline|structure|restructure|reorder|rearrange|reshape|fit)\b[^.:]{0,60}?
    (?:\b(?:so(?: that)?|such that|in which|where|(?:to|that) (?:fit|match|suit)(?:e?s)?|around|for
    |outline to)\b:?|:)\s*(?P<idea>[\s\S]+)"""
)
_THIS = cue(r"(?:this|that|it|(?:this|that|the|my) (?:new )?(?:idea|note|intent|decision))\W*")
_NAMED = cue(
    r"(?:the|my) (?:idea|note|intent|decision) (?:(?P<about>about|on)|that|where) (?P<rest>.+)"
)


def restructure(
    request: str,
    book: Manuscript,
    project_state: ProjectState,
    models: Models,
    watch: Watch,
    *,
    this: str | None = None,
) -> list[Suggestion]:
    """One new outline, or `Invalid` with the cause. `this` is the idea under discussion."""
    if not book.rows:
        raise Invalid("There is no manuscript to restructure yet.")
    if len(request) > LONGEST_REQUEST:
        raise TooMuch(f"Ask for a new outline in at most {LONGEST_REQUEST:,} characters.")
    idea = _idea(request, this, project_state, models, watch)
    happenings = Happenings(book, models.judge, watch)
    try:
        steps = request_parser.steps(idea or request, book, happenings, idea=idea is not None)
        plan, done, change = _carried_out(book, OutlinePlan(tuple(steps)))
    except request_parser.NotRead:
        asked = request if idea is None or idea in request else f"{request}\n{idea}"
        planner = Planner(asked, book, project_state, models.writer, watch)
        plan, done, change = planner.carried_out(partial(_carried_out, book))
    others = [intent for intent in project_state.intents if intent.text != idea]
    broken = supersession.broken(others, plan.steps, change, book, happenings)
    superseded = tuple(one.id for one in others if one.id in (*plan.supersedes, *broken))
    evidence = (request,) if idea is None or idea in request else (request, idea)
    change = replace(change, supersedes=superseded)
    return [Suggestion(ProposalKind.OUTLINE, "\n".join(done), evidence, change=change)]


def _idea(
    request: str, this: str | None, project_state: ProjectState, models: Models, watch: Watch
) -> str | None:
    """What the outline is to fit, if the request is of that kind."""
    found = _TO_FIT.search(request)
    if not found or request_parser.is_an_order(request):
        return None
    idea = found["idea"].strip()
    pointer, _, stated = idea.partition(":")
    if stated.strip() and _THIS.fullmatch(pointer):
        return stated.strip()
    if _THIS.fullmatch(idea):
        if not this:
            raise Invalid("There is no idea here for the outline to fit. Say what it is.")
        return this[:LONGEST_REQUEST]
    if named := _NAMED.fullmatch(idea):
        return (
            _entry(named["rest"], project_state, models, watch).text[:LONGEST_REQUEST]
            if named["about"]
            else named["rest"]
        )
    return idea


def _entry(topic: str, project_state: ProjectState, models: Models, watch: Watch) -> Entry:
    texts = [entry.text for entry in project_state.entries]
    [row] = models.judge.nearness([topic], texts, Silent(watch))
    if max(row, default=0) < _NEAR_ENOUGH:
        raise NotFound(f"This project has no note or intent about “{excerpt(topic)}”.")
    return project_state.entries[row.index(max(row))]


def _carried_out(book: Manuscript, plan: OutlinePlan) -> tuple[OutlinePlan, list[str], NewOutline]:
    draft = WorkingOutline(book)
    done = [draft.take(step) for step in plan.steps]
    change = draft.outline()
    if change.after == change.before:
        raise Invalid("The outline is already that way, so there is nothing to change.")
    return plan, done, change
