"""The spotter suspects a line, and the model gives a second opinion and the wording."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from app.context.project_state import Entry, ProjectState, SessionTurn
from app.core.errors import ModelError
from app.core.languages import ENGLISH, language_of
from app.core.watch import Share, Silent, Watch
from app.core.words import EntryKind, Move, NoteState, ProposalKind, Role
from app.engine.abilities import Judge, Models
from app.moves.asking import Ask, NoAnswer
from app.moves.conclusion import says_it_already, worded
from app.moves.distill.spotting import UNSUSPECTED, is_statement, suspects
from app.moves.distill.tasks import task, task_lines
from app.moves.distill.transcript import Line, SessionLines, as_turns
from app.moves.judgement import Judgement
from app.moves.results import Suggestion

SETTLED = Judgement(Ask("moves/distill", "settled"), ("settled", "dropped", "unsure", "background"))

_LINES_A_PART = 40
_LINES_AROUND_A_PART = 10
_LINES_FOR_WORDING = 6


def distill(
    project_state: ProjectState,
    turns: Sequence[SessionTurn],
    models: Models,
    watch: Watch,
    *,
    cited: Collection[str] = (),
) -> list[Suggestion]:
    """The session's conclusions, in the order that they were reached. Often there are none.

    `cited` holds the writer's words that a proposal has already dealt with.
    """
    transcript = SessionLines(turns)
    settled = {*_settled(transcript, models, Share(watch, 0, 1, 2))}
    tasks = {*task_lines(transcript, settled, models, Silent(watch))}
    lines = [*_uncited(sorted(settled | tasks, key=lambda line: line.number), cited)]
    drafts: list[Suggestion] = []
    for done, line in enumerate(lines):
        Share(watch, 1, 1, 2).progress(done, len(lines))
        if line in tasks:
            drafts.append(task(line, transcript, project_state, models, Silent(watch)))
        else:
            drafts += _draft(line, transcript, project_state, models, Silent(watch))
    return _new(drafts, project_state, models.judge, watch)


def talk_around(line: Line, transcript: SessionLines) -> list[tuple[str, str]]:
    """What the model reads for a line. Neighbours get the same, so that it is read once."""
    start = line.number - line.number % _LINES_A_PART
    shown = slice(
        max(0, start - _LINES_AROUND_A_PART), start + _LINES_A_PART + _LINES_AROUND_A_PART
    )
    speakers = {Role.WRITER: "Writer", Role.READER: "Editor"}
    return [(speakers[turn.role], turn.text) for turn in as_turns(transcript.lines[shown])]


def _settled(transcript: SessionLines, models: Models, watch: Watch) -> Iterator[Line]:
    trust, lines = SETTLED.trust(models), transcript.writers
    language = language_of(" ".join(line.text for line in lines))
    if language != ENGLISH and not trust.model:
        raise ModelError(
            f"This session is in {language}, and the model has not shown that it can distill by "
            "itself. Say “make that an intent”, in any language, to keep one thing at a time."
        )
    suspicions = suspects(transcript, models.judge, Silent(watch)) if language == ENGLISH else {}
    for done, line in enumerate(lines):
        watch.progress(done, len(lines))
        asked = {"talk": talk_around(line, transcript), "sentence": line.text}
        if language != ENGLISH:
            odds = SETTLED.opinion(models, watch, **asked)
        elif line in suspicions or trust.leads:
            odds = SETTLED.odds(suspicions.get(line, UNSUSPECTED), models, watch, **asked)
        else:
            continue
        if odds > 0:
            yield line


def _uncited(lines: Iterable[Line], cited: Collection[str]) -> Iterator[Line]:
    """A quotation accounts for one saying of a line: a later “Yes.” answers something else."""
    times_said: Counter[str] = Counter()
    for line in lines:
        times_said[line.text] += 1
        if times_said[line.text] > sum(line.text in quote for quote in cited):
            yield line


def _draft(
    line: Line, transcript: SessionLines, project_state: ProjectState, models: Models, watch: Watch
) -> list[Suggestion]:
    """If the model gives no wording that will do, the writer's sentence stands as they said it."""
    before = as_turns(transcript.lines[max(0, line.number - _LINES_FOR_WORDING) : line.number])
    try:
        conclusion = worded(line.text, before, project_state.voice, Move.DISTILL, models, watch)
    except NoAnswer:
        return [Suggestion(ProposalKind.INTENT, line.text, (line.text,))] * is_statement(line)
    return [Suggestion(conclusion.kind, conclusion.text, (line.text,))]


def _new(
    drafts: Sequence[Suggestion], project_state: ProjectState, judge: Judge, watch: Watch
) -> list[Suggestion]:
    """An intent that a loose note already words is no repeat: it crystallizes that note."""
    notes = [entry for entry in project_state.entries if _is_loose(entry)]
    known = [
        *(entry.text for entry in project_state.entries if not _is_loose(entry)),
        *project_state.rejected,
    ]
    kept: list[Suggestion] = []
    for draft in drafts:
        if (
            says_it_already(draft.text, [*known, *(one.text for one in kept)], judge, watch)
            is not None
        ):
            continue
        note = says_it_already(draft.text, [note.text for note in notes], judge, watch)
        if note is None or draft.kind is ProposalKind.TASK:
            kept.append(draft)
        elif draft.kind is ProposalKind.INTENT:
            kept.append(replace(draft, note_id=notes[note].id))
    return kept


def _is_loose(entry: Entry) -> bool:
    return entry.kind is EntryKind.IDEA and entry.state is not NoteState.HARDENED
