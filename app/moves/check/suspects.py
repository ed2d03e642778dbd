"""The first stage of check: the sentences that rules and the judge suspect, for every model."""

import math
from collections.abc import Container
from dataclasses import dataclass, field
from heapq import nlargest

from app.core.languages import ENGLISH, language_of
from app.core.watch import Watch
from app.engine.abilities import Judge
from app.moves.check.form import Directive, directives
from app.moves.check.prepared_scene import PreparedScene
from app.moves.check.search import WORTH_ASKING, SentenceSearch

UNSUSPECTED = -5.0
"""The log-odds of drift in a sentence that nothing suspects."""
_BY_GRAMMAR = 3.0
_DOUBTFUL_ASKED = 2

_UNREAD_INTENT = "Not checked: no model here has earned trust in {}, the language of this intent."
_UNREAD_TEXT = "The text in {} was not checked: no model here has earned trust in that language."
_STYLE = "The judge weighs what the text says, and can miss a slip in how it is written."
_SCOPE = "This is not written that way, but the judge cannot tell whether the intent means it."


@dataclass
class Suspects:
    odds: dict[int, float] = field(default_factory=dict)
    """By the number of the sentence."""
    gaps: list[str] = field(default_factory=list)
    """What the first stage could not weigh, in the writer's terms."""
    unread: Container[int] = ()
    """The sentences on which the judge has no view, for their language or the intent's."""
    is_of_a_long_scene: bool = False

    def worth_asking(self) -> list[int]:
        """Those that get a second opinion: all that the judge condemns, and the next few."""
        least = WORTH_ASKING if self.is_of_a_long_scene else -math.inf
        passed = (at for at, odds in self.odds.items() if least < odds <= 0)
        doubtful = nlargest(_DOUBTFUL_ASKED, passed, key=self.odds.__getitem__)
        return sorted([*doubtful, *(at for at, odds in self.odds.items() if odds > 0)])

    def add(self, found: dict[int, float]) -> None:
        for at, odds in found.items():
            self.odds[at] = max(odds, self.odds.get(at, UNSUSPECTED))


class FirstStage:
    def __init__(self, reading: PreparedScene, judge: Judge, watch: Watch) -> None:
        reading.tag(watch)
        self._reading, self._judge, self._watch = reading, judge, watch
        self._unread = sorted({one for one in reading.languages if not judge.reads(one)})
        spoken = zip(reading.texts, reading.languages, strict=True)
        texts = [text if judge.reads(language) else "" for text, language in spoken]
        self._unread_sentences = {at for at, text in enumerate(texts) if not text}
        self._search = SentenceSearch(reading.scene, texts, judge)

    def suspects(self, intent: str) -> Suspects:
        language = language_of(intent)
        if not self._judge.reads(language):
            every = range(len(self._reading.scene))
            return Suspects(gaps=[_UNREAD_INTENT.format(language)], unread=every)
        gaps = [_UNREAD_TEXT.format(one) for one in self._unread]
        found = Suspects({}, gaps, self._unread_sentences, self._search.is_long)
        for directive in directives(intent):
            if not directive.exact:
                self._weigh(directive, found)
        return found

    def _weigh(self, directive: Directive, found: Suspects) -> None:
        slips, is_doubtful = directive.breaches(self._reading.english)
        found.add({sentence.number: _BY_GRAMMAR for sentence in slips})
        is_ruled = bool(directive.rules) and set(self._reading.languages) == {ENGLISH}
        if is_doubtful:
            found.gaps.append(_SCOPE)
        if directive.about_form and not is_ruled:
            found.gaps.append(_STYLE)
        if not (directive.about_form and directive.rules):
            found.add(self._search.suspects(directive.text, self._watch))


def worst_suspect(text: str, intent: str, judge: Judge, watch: Watch) -> tuple[float, str]:
    """The highest log-odds of drift in a short text, and the passage that the model would read."""
    reading = PreparedScene(text)
    odds = FirstStage(reading, judge, watch).suspects(intent).odds
    if not odds:
        return UNSUSPECTED, text
    worst = max(odds, key=odds.__getitem__)
    return odds[worst], reading.around(worst)
