"""Find what an idea goes against, choose a stance, and have the model word it through the gate."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from app.context.layout import Layout, lay_out, lay_out_promptly
from app.context.project_state import Entry, ProjectState, SessionTurn
from app.core.errors import Invalid
from app.core.languages import ENGLISH, language_of
from app.core.prompts import prompt
from app.core.text import excerpt
from app.core.watch import Watch
from app.core.words import EntryKind, Move, Role, Stance
from app.engine.abilities import Message, Models, Prompt
from app.engine.shapes import Shape, Text
from app.moves.asking import Ask, speak
from app.moves.conflict import CONFLICT, conflicts
from app.moves.interrogate import session
from app.moves.interrogate.understanding import MESSAGE, Expects
from app.moves.interrogate.verdict import SOUNDNESS, phrase, verdict
from app.moves.phrases import NEXT_STEPS
from app.moves.results import Reply
from app.voice_card.card import Rule
from app.voice_card.forms import Form, Question, Statements
from app.voice_card.gate import Gate
from app.voice_card.prose import is_prose
from app.voice_card.release import Release

_QUESTION = Ask("moves/interrogate", "question")
_ANSWER = Ask("moves/interrogate", "answer")
_IN_THE_EXAMPLES = ("Oona", "Brandt")
"""A small model can take an example's people for the writer's."""
_TEMPERATURE = 0.3
_MOST_CHARACTERS = 600
_LONGEST_QUOTE = 240
_RECENT_TURNS = 6


def interrogate(
    project_state: ProjectState,
    turns: Sequence[SessionTurn],
    models: Models,
    watch: Watch,
    say: Callable[[str], None],
    *,
    expects: Expects = Expects.QUESTION,
    note: Entry | None = None,
) -> Reply:
    """Reply to the last turn, which is the writer's. `note` is the one being hardened, if any."""
    if not turns or turns[-1].role is not Role.WRITER or not turns[-1].text.strip():
        raise Invalid("There is nothing to question yet. Throw an idea first.")
    said = session.said_by(Role.WRITER, turns)
    language = _language(said)
    others = [entry for entry in project_state.entries if not note or entry.id != note.id]
    against = conflicts(said[-1], others, models, watch)
    news = next((entry for entry in against if not _was_just_quoted(entry, turns)), None)
    if expects is Expects.ANSWER and not against:
        stance = Stance.ANSWER
    elif against or expects is Expects.PROSE or language != ENGLISH:
        stance = Stance.QUESTION
    else:
        stance = verdict(turns, models, watch) or Stance.QUESTION
    cue = prompt(
        "moves/interrogate",
        "cue",
        conflict=_quote(news) if news and stance is Stance.QUESTION else "",
        holds=stance is Stance.HOLDS,
        not_yet=stance is Stance.NOT_YET,
        fishes=expects is Expects.PROSE,
    )
    ask = _QUESTION if stance is Stance.QUESTION else _ANSWER
    layout = _layout(ask, project_state, turns, models, watch, cue)

    gate = _gate(project_state, turns, session.asked(turns))
    lead_in, form = _wanted(stance, language, partial(is_prose, judge=models.judge, watch=watch))
    release = Release(gate, form, say)
    if news:
        release.add(_conflict_line(news, language))
    is_verdict = stance in (Stance.HOLDS, Stance.NOT_YET)
    if is_verdict:
        release.open_with(phrase(stance, project_state.voice, turns))
    _speak(layout, lead_in, release, models, watch)
    way_out = is_verdict or (stance is Stance.QUESTION and session.next_steps_are_due(turns))
    if way_out and language == ENGLISH:
        release.add(NEXT_STEPS)
    return Reply(
        release.text,
        stance,
        way_out,
        wants_draft=expects is Expects.PROSE,
        conflicts=tuple(entry for entry in against if entry.kind is EntryKind.INTENT),
        left_out=layout.left_out,
        turns_left_out=layout.turns_left_out,
        rejections=tuple(release.rejections),
    )


def question_about(
    text: str, project_state: ProjectState, earlier: Sequence[str], models: Models, watch: Watch
) -> str:
    """One question about some of the writer's words, outside any session, and none of `earlier`."""
    turns = [SessionTurn(Role.WRITER, text)]
    judged = partial(is_prose, judge=models.judge, watch=watch)
    lead_in, form = _wanted(Stance.QUESTION, language_of(text), judged)
    release = Release(_gate(project_state, turns, earlier), form, lambda piece: None)
    _speak(_layout(_QUESTION, project_state, turns, models, watch), lead_in, release, models, watch)
    return release.text


def _speak(layout: Layout, lead_in: Shape, release: Release, models: Models, watch: Watch) -> None:
    speak(
        layout.prompt,
        lead_in,
        release,
        "reply",
        models.writer,
        watch,
        most=_MOST_CHARACTERS,
        temperature=_TEMPERATURE,
    )


def read_ahead_prompt(
    project_state: ProjectState, turns: Sequence[SessionTurn], models: Models, watch: Watch
) -> Prompt:
    """The start of the prompt to come, where the last turn is what has been typed so far."""
    return _layout(_QUESTION, project_state, turns, models, watch).prompt


def whole_prompt(
    project_state: ProjectState, turns: Sequence[SessionTurn], models: Models
) -> Prompt:
    """The same, with all that fits the window, however long it takes to read."""
    written = session.as_written(turns)
    return lay_out(project_state, Move.INTERROGATE, _QUESTION(), written, models.writer).prompt


def standing_prompts(models: Models) -> list[Prompt]:
    """The examples that any turn may need, whatever its project."""
    asks = [MESSAGE, *(one.ask for one in (CONFLICT, SOUNDNESS) if one.trust(models).model)]
    return [[*ask.examples, Message("user", "")] for ask in asks]


def _layout(
    ask: Ask,
    project_state: ProjectState,
    turns: Sequence[SessionTurn],
    models: Models,
    watch: Watch,
    cue: str = "",
) -> Layout:
    """The cue comes last, so that all before it can be read while the writer types."""
    *earlier, last = session.as_written(turns)
    cued = replace(last, text=f"{last.text}\n{cue.strip()}") if cue.strip() else last
    shown = [*earlier, cued]
    return lay_out_promptly(project_state, Move.INTERROGATE, ask(), shown, models.writer, watch)


def _gate(
    project_state: ProjectState, turns: Sequence[SessionTurn], earlier: Sequence[str]
) -> Gate:
    said = session.said_by(Role.WRITER, turns)[::-1]
    sources = [*said, project_state.title, *(entry.text for entry in project_state.entries)]
    sources += [fact for turn in turns for fact in turn.known]
    strangers = (Rule(name) for name in _IN_THE_EXAMPLES if all(name not in one for one in sources))
    voice = replace(project_state.voice, bans=(*project_state.voice.bans, *strangers))
    return Gate(voice, Move.INTERROGATE, sources, earlier)


def _language(said: Sequence[str]) -> str:
    """A word or two in answer are in the language of what went before."""
    latest = said[-1] if len(said[-1]) > 40 else " ".join(said[-3:][::-1])
    return language_of(latest)


def _wanted(stance: Stance, language: str, is_prose: Callable[[str], bool]) -> tuple[Shape, Form]:
    if stance is Stance.QUESTION:
        lead_in = ("Weak point: ", Text(_MOST_CHARACTERS), f"Question in {language}: ")
        return lead_in, Question(language, is_prose)
    most = 3 if stance is Stance.ANSWER else 1
    return (f"Answer in {language}: ",), Statements(language, is_prose, most)


def _quote(entry: Entry) -> str:
    return excerpt(entry.text, _LONGEST_QUOTE)


def _was_just_quoted(entry: Entry, turns: Sequence[SessionTurn]) -> bool:
    opening = _quote(entry).rstrip(".…")
    return any(opening in reply for reply in session.said_by(Role.READER, turns[-_RECENT_TURNS:]))


def _conflict_line(entry: Entry, language: str) -> str:
    """In another language the quotation stands alone, and the page says what it is."""
    quote = f"“{_quote(entry).rstrip('…')}”"
    if language != ENGLISH:
        return quote
    called = "note" if entry.kind is EntryKind.IDEA else entry.kind
    return f"That goes against your {called} {quote}" + ("" if quote[-2] in ".?!" else ".")
