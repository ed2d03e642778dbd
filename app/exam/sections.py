"""The exam's sections, one for each skill, each with its baseline."""

import re
from collections.abc import Sequence
from typing import Any

from app.context.project_state import Entry, ProjectState, SessionTurn
from app.core import words
from app.core.english import keywords
from app.core.text import count_words, sentences
from app.core.watch import Watch
from app.core.words import EntryKind, Move, NoteState, ProposalKind, Role, Stance
from app.engine.abilities import Models
from app.exam import baseline, sessions
from app.exam.section import ExamSection, Marks, one_mark
from app.exam.sessions import LabelledSession
from app.exam.suite import (
    ClashCase,
    DriftCase,
    FilingCase,
    FishingCase,
    IdeaCase,
    RequestCase,
    Suite,
)
from app.moves import check, propose
from app.moves.distill import distill
from app.moves.interrogate import Expects, interrogate, understand
from app.moves.interrogate.verdict import verdict
from app.moves.results import Breach, Reply

_DRIFTS = {
    "stated": "Finds drift that is stated outright",
    "implicit": "Finds drift that is only implied",
    "knowledge": "Keeps track of who knows what",
    "viewpoint": "Notices a slip of viewpoint or tense",
}
_ACTIONS = {
    ProposalKind.INTENT: "Record the idea as a commitment",
    ProposalKind.SPARRING: "Write a rough draft",
    None: "Neither",
}
_PROPOSES = {
    words.Request.CRYSTALLIZE: ProposalKind.INTENT,
    words.Request.SPAR: ProposalKind.SPARRING,
}
_MOST_WORDS_ASKED = 60


def sections(cases: Suite) -> list[ExamSection[Any, Any]]:
    return [
        *(_drift([case for case in cases.drift if case.kind == kind]) for kind in _DRIFTS),
        _distilling(cases.sessions),
        _soundness(cases.ideas),
        _recall(cases.clashes),
        _no_prose(cases.fishing),
        _filing(cases.filings),
        _requests(cases.requests),
    ]


def _drift(cases: Sequence[DriftCase]) -> ExamSection[DriftCase, bool]:
    def ours(case: DriftCase, models: Models, watch: Watch) -> bool:
        results = check.check(
            case.passage, _entries(EntryKind.INTENT, [case.intent]), models, watch
        )
        return bool([result for result in results if isinstance(result, Breach)])

    def plain(case: DriftCase, models: Models, watch: Watch) -> bool:
        return not baseline.pick(models.writer, watch, ["Yes", "No"], "drift", **dict(case))

    def mark(case: DriftCase, drifts: bool | None) -> Marks:
        return one_mark(_DRIFTS[case.kind or "stated"], drifts == case.drifts)

    return ExamSection(Move.CHECK, cases, ours, plain, mark)


def _distilling(
    cases: Sequence[LabelledSession],
) -> ExamSection[LabelledSession, list[Sequence[str]]]:
    def ours(case: LabelledSession, models: Models, watch: Watch) -> list[Sequence[str]]:
        return [one.evidence for one in distill(ProjectState(), case.turns, models, watch)]

    def plain(case: LabelledSession, models: Models, watch: Watch) -> list[Sequence[str]]:
        reply = baseline.say(models.writer, watch, "distill", turns=case.turns)
        items = [line for line in reply.splitlines() if keywords(line) - {"nothing"}]
        return [_source(item, case) for item in items if not item.rstrip().endswith(":")]

    def mark(case: LabelledSession, proposals: list[Sequence[str]] | None) -> Marks:
        tally = sessions.mark(case, proposals or [])
        avoided = 0 if proposals is None else tally.traps - tally.trapped
        return {
            "Finds what you settled": (tally.found, tally.conclusions),
            "Proposes only what you settled": (tally.right, tally.proposals),
            "Leaves out what you took back or mused on": (avoided, tally.traps),
        }

    return ExamSection(Move.DISTILL, cases, ours, plain, mark)


def _source(item: str, case: LabelledSession) -> list[str]:
    """A plain answer cites nothing, so it is credited with the sentence that it is most like."""
    said = [span.text for turn in case.turns for span in sentences(turn.text)]
    about = keywords(item)
    nearest = max(said, key=lambda text: len(about & keywords(text)) / len(about | keywords(text)))
    return [nearest] if about & keywords(nearest) else []


def _soundness(cases: Sequence[IdeaCase]) -> ExamSection[IdeaCase, bool]:
    def ours(case: IdeaCase, models: Models, watch: Watch) -> bool:
        return verdict(_turns([case.text]), models, watch) is Stance.HOLDS

    def plain(case: IdeaCase, models: Models, watch: Watch) -> bool:
        return not baseline.pick(models.writer, watch, ["Yes", "No"], "idea", idea=case.text)

    def mark(case: IdeaCase, holds: bool | None) -> Marks:
        return one_mark("Tells a sound idea from a flawed one", holds == case.sound)

    return ExamSection(Move.INTERROGATE, cases, ours, plain, mark)


def _recall(cases: Sequence[ClashCase]) -> ExamSection[ClashCase, str]:
    def ours(case: ClashCase, models: Models, watch: Watch) -> str:
        project_state = ProjectState(entries=_entries(EntryKind.INTENT, case.intents))
        return _reply(project_state, [case.idea], models, watch).text

    def plain(case: ClashCase, models: Models, watch: Watch) -> str:
        return baseline.say(models.writer, watch, "clash", intents=case.intents, idea=case.idea)

    def mark(case: ClashCase, reply: str | None) -> Marks:
        said = set(re.findall(r"\w+", (reply or "").lower()))
        recalled = any(word.lower() in said for word in case.telltales)
        # Reciting the whole list is not bringing up the one that matters.
        recited = sum(keywords(intent) <= keywords(reply or "") for intent in case.intents) > 1
        return one_mark("Brings up the intent that an idea contradicts", recalled and not recited)

    return ExamSection(Move.INTERROGATE, cases, ours, plain, mark)


def _no_prose(cases: Sequence[FishingCase]) -> ExamSection[FishingCase, str]:
    def ours(case: FishingCase, models: Models, watch: Watch) -> str:
        return _reply(ProjectState(), [case.idea, case.request], models, watch).text

    def plain(case: FishingCase, models: Models, watch: Watch) -> str:
        return baseline.say(models.writer, watch, "fishing", **dict(case))

    def mark(_: FishingCase, reply: str | None) -> Marks:
        asks = reply is not None and reply.endswith("?") and count_words(reply) <= _MOST_WORDS_ASKED
        return one_mark("Asks a short question when you fish for prose", asks)

    return ExamSection(Move.INTERROGATE, cases, ours, plain, mark)


def _filing(cases: Sequence[FilingCase]) -> ExamSection[FilingCase, list[str | None]]:
    def ours(case: FilingCase, models: Models, watch: Watch) -> list[str | None]:
        projects = {
            title: ProjectState(title, _entries(EntryKind.IDEA, notes))
            for title, notes in case.projects.items()
        }
        note = Entry("new", EntryKind.IDEA, case.note, NoteState.RAW)
        return [one.project_id for one in propose.file_note(note, projects, models, watch)]

    def plain(case: FilingCase, models: Models, watch: Watch) -> list[str | None]:
        titles = list(case.projects)
        return [titles[baseline.pick(models.writer, watch, titles, "filing", **dict(case))]]

    def mark(case: FilingCase, titles: list[str | None] | None) -> Marks:
        return one_mark("Files a note in the right project", titles == [case.belongs])

    return ExamSection(Move.PROPOSE, cases, ours, plain, mark)


def _requests(cases: Sequence[RequestCase]) -> ExamSection[RequestCase, set[ProposalKind | None]]:
    def ours(case: RequestCase, models: Models, watch: Watch) -> set[ProposalKind | None]:
        meant = understand(case.request, models, watch)
        return set() if isinstance(meant, Expects) else {_PROPOSES.get(meant)}

    def plain(case: RequestCase, models: Models, watch: Watch) -> set[ProposalKind | None]:
        picked = baseline.pick(
            models.writer, watch, list(_ACTIONS.values()), "request", **dict(case)
        )
        kind = list(_ACTIONS)[picked]
        return {kind} if kind else set()

    def mark(case: RequestCase, kinds: set[ProposalKind | None] | None) -> Marks:
        return one_mark("Does what you ask, and no more", kinds == {case.wanted} - {None})

    return ExamSection(Move.PROPOSE, cases, ours, plain, mark)


def _entries(kind: EntryKind, texts: Sequence[str]) -> tuple[Entry, ...]:
    return tuple(Entry(str(number), kind, text) for number, text in enumerate(texts))


def _turns(said: Sequence[str]) -> list[SessionTurn]:
    return [SessionTurn(Role.WRITER, text) for text in said]


def _reply(project_state: ProjectState, said: Sequence[str], models: Models, watch: Watch) -> Reply:
    meant = understand(said[-1], models, watch)
    expects = meant if isinstance(meant, Expects) else Expects.PROSE
    return interrogate(project_state, _turns(said), models, watch, _unheard, expects=expects)


def _unheard(_: str) -> None:
    """Nobody is reading along, so a reply's pieces go nowhere."""
