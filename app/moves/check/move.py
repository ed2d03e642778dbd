"""Counting where that decides, suspects and a second opinion elsewhere, and a word on the rest."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from app.context.passages import passages
from app.context.project_state import Entry
from app.core.watch import Watch
from app.engine.abilities import Models
from app.moves.asking import Ask
from app.moves.check.form import Directive, directives
from app.moves.check.lengths import Chapter, length_limit
from app.moves.check.prepared_scene import PreparedScene
from app.moves.check.search import ALWAYS_READ
from app.moves.check.suspects import UNSUSPECTED, FirstStage, Suspects
from app.moves.judgement import Judgement
from app.moves.parallel import in_parallel
from app.moves.results import Breach, Unchecked
from app.moves.untruth import is_untrue

DRIFT = Judgement(Ask("moves/check", "drift"), ("false", "true", "unknown"), reasons=True)
EXCEPTED = Judgement(Ask("moves/check", "excepted"), ("allowed", "broken"))

_ALONE = Chapter()
_UNTRUE = "What the text marks as a dream or a lie goes against this intent, and was let pass."
_CONDITION = "This intent has an exception, and the model has not shown that it can tell one."


def has_a_say(models: Models) -> bool:
    """A model that has earned one on drift is heard on what a passage keeps or breaks."""
    return bool(DRIFT.trust(models).model)


def describe(models: Models) -> str:
    trust = DRIFT.trust(models)
    if trust.leads:
        return "The model read every passage against every intent."
    return (
        f"For each intent the judge read the {ALWAYS_READ} nearest sentences of each text (more "
        f"of a long one){', and the model gave a second opinion' if trust.model else ''}. "
        "That can miss drift that is only implied."
    )


def check(
    text: str, intents: Sequence[Entry], models: Models, watch: Watch, *, chapter: Chapter = _ALONE
) -> Iterator[Breach | Unchecked]:
    """Each drifting sentence of one scene, once, and at most one `Unchecked` for each intent."""
    reading = PreparedScene(text)
    ids: dict[str, list[str]] = {}
    for intent in intents if reading.scene else ():
        ids.setdefault(intent.text, []).append(intent.id)
    scene = _SceneCheck(reading, chapter, models, watch)
    each = in_parallel(lambda one: (one, dict.fromkeys(scene.against(one))), ids, models.writer)
    for done, (wording, outcomes) in enumerate(each, 1):
        gaps = []
        for outcome in outcomes:
            if isinstance(outcome, str):
                gaps.append(outcome)
            else:
                span = reading.scene[outcome].span
                yield from (Breach(id, span.text, span.start, span.end) for id in ids[wording])
        if gaps:
            yield from (Unchecked(id, " ".join(gaps)) for id in ids[wording])
        watch.progress(done, len(ids))
    watch.progress(1, 1)


class _SceneCheck:
    def __init__(
        self, reading: PreparedScene, chapter: Chapter, models: Models, watch: Watch
    ) -> None:
        self._reading, self._chapter, self._models, self._watch = reading, chapter, models, watch
        self._first = FirstStage(reading, models.judge, watch)

    def against(self, intent: str) -> Iterator[int | str]:
        """The number of each sentence that drifts, and the reason for each thing not checked."""
        for directive in directives(intent):
            if directive.exact:
                yield from self._literally(directive)
        if all(directive.exact for directive in directives(intent)):
            return
        suspects = self._first.suspects(intent)
        if DRIFT.trust(self._models).leads:
            drifting = self._by_passage(intent, suspects)
        else:
            drifting = self._by_suspect(intent, suspects)
            yield from suspects.gaps
        for at in drifting:
            passage, sentence = self._reading.around(at), self._reading.texts[at]
            is_excused = is_untrue(passage, sentence, self._models, self._watch, intent=intent)
            yield _UNTRUE if is_excused else at

    def _literally(self, directive: Directive) -> Iterator[int | str]:
        if limit := length_limit(directive.text):
            slips = limit.breaches(self._reading.scene, self._chapter)
        else:
            slips, _ = directive.breaches(self._reading.scene)
        for slip in slips:
            if not directive.has_a_condition:
                yield slip.number
            elif not EXCEPTED.trust(self._models).model:
                yield _CONDITION
            else:
                asked = {"passage": self._reading.around(slip.number), "sentence": slip.text}
                if EXCEPTED.odds(0, self._models, self._watch, rule=directive.text, **asked) <= 0:
                    yield slip.number

    def _by_suspect(self, intent: str, suspects: Suspects) -> Iterator[int]:
        asked = suspects.worth_asking()

        def drifts(at: int) -> bool:
            return self._drifts(intent, suspects.odds[at], self._reading.around(at))

        for done, does in enumerate(in_parallel(drifts, asked, self._models.writer)):
            if does:
                yield asked[done]

    def _by_passage(self, intent: str, suspects: Suspects) -> Iterator[int]:
        """Where a passage drifts, the sentence is the one with which it comes to."""

        def drifts(start: int, stop: int) -> bool:
            span = range(start, stop)
            text = self._reading.join(span)
            if any(at in suspects.unread for at in span):
                return DRIFT.opinion(self._models, self._watch, passage=text, intent=intent) > 0
            worst = max(suspects.odds.get(at, UNSUSPECTED) for at in span)
            return self._drifts(intent, worst, text)

        def drifting(rest: range) -> Iterator[int]:
            while rest and drifts(rest.start, rest.stop):
                start = rest.start
                at = rest[bisect_left(rest[:-1], True, key=lambda end: drifts(start, end + 1))]
                yield at
                rest = range(at + 1, rest.stop)

        every = passages(self._reading.scene)
        for found in in_parallel(lambda one: list(drifting(one)), every, self._models.writer):
            yield from found

    def _drifts(self, intent: str, suspicion: float, passage: str) -> bool:
        return DRIFT.odds(suspicion, self._models, self._watch, passage=passage, intent=intent) > 0
