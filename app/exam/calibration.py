"""How far to believe a model on each kind of verdict, from cases that it is not scored on."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, TypeAlias

from app.core.text import digest
from app.core.watch import Share, Silent, Watch
from app.engine.abilities import Judge, Models, Trust
from app.exam.fitting import Sample, fit
from app.exam.report import ExamReport
from app.exam.sessions import cites
from app.exam.suite import Suite, suite
from app.moves import conflict
from app.moves.check.move import DRIFT, EXCEPTED
from app.moves.check.suspects import worst_suspect
from app.moves.distill.move import SETTLED, talk_around
from app.moves.distill.spotting import suspects
from app.moves.distill.transcript import SessionLines
from app.moves.interrogate.verdict import SOUNDNESS
from app.moves.judgement import Judgement
from app.moves.untruth import UNTRUE

Case: TypeAlias = tuple[float, dict[str, Any], bool]
"""The first stage's log-odds, what the model is shown, and the right answer."""


@dataclass(frozen=True)
class _Subject:
    judgement: Judgement
    cases: Callable[[Suite, Judge, Watch], Iterator[Case]]
    most_false: float
    called: str
    """Ends the sentence "The model is believed on…"."""


def _conflicts(cases: Suite, judge: Judge, watch: Watch) -> Iterator[Case]:
    for case in cases.conflicts_for_tuning:
        suspicion = conflict.suspicion(case.idea, case.rule, judge, watch)
        yield suspicion, {"idea": case.idea, "rule": case.rule}, case.breaks


def _drifts(cases: Suite, judge: Judge, watch: Watch) -> Iterator[Case]:
    for case in cases.drift_for_tuning:
        suspicion, passage = worst_suspect(case.passage, case.intent, judge, watch)
        yield suspicion, {"passage": passage, "intent": case.intent}, case.drifts


def _untruths(cases: Suite, judge: Judge, watch: Watch) -> Iterator[Case]:
    for case in cases.untruths_for_tuning:
        yield 0, {"passage": case.passage, "sentence": case.sentence}, case.excused


def _exceptions(cases: Suite, judge: Judge, watch: Watch) -> Iterator[Case]:
    for case in cases.exceptions_for_tuning:
        yield (
            0,
            {"rule": case.rule, "passage": case.passage, "sentence": case.sentence},
            case.excused,
        )


def _settled(cases: Suite, judge: Judge, watch: Watch) -> Iterator[Case]:
    for session in cases.sessions_for_tuning:
        transcript = SessionLines(session.turns)
        for line, suspicion in suspects(transcript, judge, watch).items():
            shown = {"talk": talk_around(line, transcript), "sentence": line.text}
            yield suspicion, shown, any(cites(line.text, one) for one in session.conclusions)


def _soundness(cases: Suite, judge: Judge, watch: Watch) -> Iterator[Case]:
    for case in cases.ideas_for_tuning:
        yield 0, {"idea": case.text}, case.sound


_SUBJECTS = (
    _Subject(conflict.CONFLICT, _conflicts, 0.16, "whether an idea breaks an intent"),
    _Subject(DRIFT, _drifts, 0.05, "drift"),
    _Subject(UNTRUE, _untruths, 0.1, "what is only a dream or a lie"),
    _Subject(EXCEPTED, _exceptions, 0.2, "the exceptions to a ban"),
    _Subject(SETTLED, _settled, 0.12, "what a session settled"),
    _Subject(SOUNDNESS, _soundness, 0.05, "whether an idea holds"),
)
"""The easiest is first. A model that fails it is spared the rest."""


def calibrate(models: Models, watch: Watch) -> ExamReport:
    trust: dict[str, Trust] = {}
    for done, subject in enumerate(_SUBJECTS):
        found = fit(
            samples(subject, models, Share(watch, done, 1, len(_SUBJECTS))), subject.most_false
        )
        if found:
            trust[subject.judgement.name] = found
        elif not done:
            break
    return ExamReport(
        edition=edition(), weights=models.writer.key, trust=trust, remarks=tuple(_remarks(trust))
    )


def samples(subject: _Subject, models: Models, watch: Watch) -> list[Sample]:
    cases, found = list(subject.cases(suite(), models.judge, Silent(watch))), []
    for done, (suspicion, shown, truth) in enumerate(cases):
        watch.progress(done, len(cases))
        found.append(
            Sample(suspicion, subject.judgement.opinion(models, Silent(watch), **shown), truth)
        )
    return found


def _remarks(trust: dict[str, Trust]) -> Iterator[str]:
    for earned, opening in ((True, "The model has earned a say on"), (False, "It has no say on")):
        called = [one.called for one in _SUBJECTS if (one.judgement.name in trust) is earned]
        if not trust:
            yield "The model judged no better than chance, so the judge's verdicts stand alone."
            return
        if called:
            yield f"{opening}: {'; '.join(called)}."
    if DRIFT.name in trust and trust[DRIFT.name].leads:
        yield "It finds drift better than the judge does, so it reads every passage."


def overruled(*, for_the_model: bool) -> dict[str, Trust]:
    """The writer's own ruling on who judges, wherever either could."""
    ruling = Trust(judge=0, model=1, leads=True) if for_the_model else Trust()
    return {one.name: ruling for one in (conflict.CONFLICT, DRIFT, SETTLED)}


@cache
def edition() -> str:
    """Names the prompts and the cases with which trust is earned."""
    asked = (repr(one.judgement.ask.examples) for one in _SUBJECTS)
    tuned = {name for name in Suite.model_fields if name.endswith("_for_tuning")}
    return digest(*asked, suite().model_dump_json(include=tuned, exclude_defaults=True))[:16]


@cache
def starters_report() -> ExamReport:
    return ExamReport.model_validate_json((files("app.exam") / "starter.json").read_bytes())
