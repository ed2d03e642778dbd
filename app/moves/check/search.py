"""How the judge looks for drift: the sentences that bear on a claim, one at a time.

Asked once, such a model takes a change of subject for a contradiction. A real contradiction also
holds the other way round and among its neighbours, and shows the claim's opposite.
"""

import heapq
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from app.context.grammar import with_names
from app.context.passages import window
from app.context.sentences import Sentence
from app.core.english import keywords
from app.core.text import count_words
from app.core.watch import Silent, Watch
from app.engine.abilities import Judge
from app.moves.check.claims import Claim, claim, deadline
from app.moves.odds import in_one_batch, odds_against, odds_for, rough_odds_against

ALWAYS_READ = 12
ONE_IN = 36
"""For each claim so many sentences are read, and one more for every so many in the scene."""
WORTH_ASKING = -1.5
"""In a long scene, a sentence with lower log-odds of drift is hardly ever guilty."""

# Evidence is a sum of log-odds, fitted on the cases for tuning.
_EVEN = 15.5
_SPREAD = 4.0
_WORTH_A_WINDOW = 2.0
_NEEDS_NO_WINDOW = 12.0
_HEARSAY = 2.0
_ABOUT_NOBODY = 4.0
_SOMEONE = re.compile(r"(?i)\b(?:s?he|him|his|her|i|my|me|we|they|their|you|your)\b")
_PLAINLY = 3.0
_BEYOND_DOUBT = 1.1
_SHORT_SCENE = 8
_CLASHES_WITH_ALL = 16.0
_USUAL_SHARE = 0.15
_BORNE_OUT = 6.0
_SUPPORTED = 2.0
_READ_FOR_SUPPORT = 3
_WORTH_OF_NEARNESS_IN_A_SKIM, _WORTH_WEIGHING = 20, 4.0


@dataclass(frozen=True)
class _Evidence:
    alone: float
    """From the sentence by itself."""
    total: float
    window: range


class SentenceSearch:
    """`texts` holds each sentence of `scene`, or nothing for one that the judge cannot read."""

    def __init__(self, scene: Sequence[Sentence], texts: Sequence[str], judge: Judge) -> None:
        self._scene = scene
        self._texts = texts
        self._judge = judge
        self._named = {at: text for at, text in enumerate(with_names(texts, scene)) if text}
        self._keywords = {at: keywords(text) for at, text in self._named.items()}

    @property
    def is_long(self) -> bool:
        return len(self._named) > ALWAYS_READ

    def suspects(self, directive: str, watch: Watch) -> dict[int, float]:
        """The sentences that may go against `directive`, each with the log-odds that it does."""
        scores = self._against(claim(directive), watch)
        if timed := deadline(directive):
            # The judge loses its way in "not until", so the two halves are put to it in turn.
            meanwhile, reached = timed
            for at, score in self._against(meanwhile, watch).items():
                passage = self._passage(window(self._texts, at))
                [early] = odds_against([(passage, reached)], self._judge, watch)
                [late] = odds_for([(passage, reached)], self._judge, watch)
                if early > _PLAINLY or (late < -_PLAINLY and score > _BEYOND_DOUBT):
                    scores[at] = max(score, scores.get(at, score))
        return scores

    def _against(self, tested: Claim, watch: Watch) -> dict[int, float]:
        near = self._bearing_on(tested, watch)
        forward = self._first_reading(tested, near, watch)
        found = self._evidence(tested, near, forward, watch)
        # The more sentences there are, the likelier it is that one looks bad by accident.
        bar = _EVEN + 0.35 * math.log(max(1, len(self._named) / _SHORT_SCENE))
        if self.is_long and any(one.total > bar + _SPREAD * WORTH_ASKING for one in found.values()):
            bar += self._of_another_moment(tested, near, forward, watch)
        return {at: (found[at].total - bar) / _SPREAD for at in found if _stands(at, found)}

    def _of_another_moment(
        self, tested: Claim, near: Mapping[int, float], forward: Mapping[int, float], watch: Watch
    ) -> float:
        """To the judge, "he wakes in hospital" is contradicted by all else that he ever does. Such
        a claim clashes with much of a long scene, and is often borne out in one place."""
        share = sum(odds > 0 for odds in forward.values()) / len(near)
        nearest = heapq.nlargest(_READ_FOR_SUPPORT, near, key=near.__getitem__)
        pairs = [(self._passage(window(self._texts, at)), tested.text) for at in nearest]
        is_borne_out = max(odds_for(pairs, self._judge, watch)) > _SUPPORTED
        return _CLASHES_WITH_ALL * max(0, share - _USUAL_SHARE) + _BORNE_OUT * is_borne_out

    def _bearing_on(self, tested: Claim, watch: Watch) -> dict[int, float]:
        """The sentences to read, with their nearness to the claim.

        Each is ranked on its own, so that an edit elsewhere hardly changes the choice.
        """
        rows = self._judge.nearness(
            [tested.text, tested.topic], [*self._named.values()], Silent(watch)
        )
        near, on_topic = (dict(zip(self._named, row, strict=True)) for row in rows)
        wanted, person = keywords(tested.text), tested.person

        def bearing(at: int) -> float:
            shared = len(wanted & self._keywords[at]) / (len(wanted) or 1)
            # "Mr. Darcy!" and "Is he rich?" are very near to a claim about him, and state nothing.
            idle = count_words(self._texts[at]) < 4 or "?" in self._texts[at]
            named = person in self._keywords[at]
            return on_topic[at] + 0.5 * near[at] + 0.25 * named + 0.2 * shared - 0.2 * idle

        chosen = heapq.nlargest(ALWAYS_READ + len(near) // ONE_IN, near, key=bearing)
        return {at: near[at] for at in sorted(chosen)}

    def _first_reading(
        self, tested: Claim, near: Mapping[int, float], watch: Watch
    ) -> dict[int, float]:
        """The odds against the claim of each sentence. In a long scene a skim clears most."""
        pairs = {at: (self._named[at], tested.text) for at in near}
        if self.is_long:
            rough = in_one_batch(rough_odds_against, pairs, self._judge, watch)
            pairs = {
                at: pair
                for at, pair in pairs.items()
                if rough[at] + _WORTH_OF_NEARNESS_IN_A_SKIM * near[at] > _WORTH_WEIGHING
            }
        return in_one_batch(odds_against, pairs, self._judge, watch)

    def _evidence(
        self, tested: Claim, near: Mapping[int, float], forward: Mapping[int, float], watch: Watch
    ) -> dict[int, _Evidence]:
        """Each round asks only about the sentences that the one before left under suspicion."""
        asked = partial(in_one_batch, judge=self._judge, watch=watch)
        named, text = self._named, tested.text
        reverse = asked(odds_against, {at: (text, named[at]) for at in forward if forward[at] > 0})
        alone = {at: forward[at] + reverse[at] for at in reverse}
        windows = {at: window(self._texts, at) for at in alone if alone[at] >= _WORTH_A_WINDOW}
        passages = {at: self._passage(around) for at, around in windows.items()}
        in_place = asked(odds_against, {at: (passages[at], text) for at in windows})
        breached = asked(odds_for, {at: (passages[at], tested.breach) for at in windows})
        added = {at: in_place[at] + breached[at] / 2 + 5 * near[at] for at in windows}
        return {
            at: _Evidence(alone[at], alone[at] + added[at] - self._doubt(at, tested), around)
            for at, around in windows.items()
        }

    def _doubt(self, at: int, tested: Claim) -> float:
        """A sentence counts for less if a character says it, or if it is about nobody."""
        is_hearsay = self._scene[at].speech == self._scene[at].text
        is_absent = bool(tested.person) and tested.person not in self._keywords[at]
        is_about_nobody = is_absent and not _SOMEONE.search(self._texts[at])
        return _HEARSAY * is_hearsay + _ABOUT_NOBODY * is_about_nobody

    def _passage(self, around: range) -> str:
        return " ".join(filter(None, self._texts[around.start : around.stop]))


def _stands(at: int, found: Mapping[int, _Evidence]) -> bool:
    """An innocent sentence looks bad in a window that it shares with a guilty one."""
    own = found[at]
    rivals = (found[other] for other in own.window if other in found)
    return own.alone >= _NEEDS_NO_WINDOW or all(rival.total <= own.total for rival in rivals)
