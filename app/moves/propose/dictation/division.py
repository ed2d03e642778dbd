"""Where a ramble leaves one idea for another."""

from collections.abc import Sequence

from app.core.spoken import TimedText
from app.core.text import count_words, excerpt
from app.core.watch import Watch
from app.engine.abilities import Models
from app.moves.asking import Ask, chances

_ASK = Ask("moves/propose", "division")
_FEWEST_WORDS = 6
_SENTENCES_BEFORE = 2
_MOST_CHARACTERS = 300


def divisions(said: Sequence[TimedText], models: Models, watch: Watch) -> list[int]:
    """The sentences that start a new idea, in order. No idea is left a mere fragment."""
    texts = [excerpt(one.text, _MOST_CHARACTERS) for one in said]
    words = [count_words(one.text) for one in said]
    cuts = [0]
    for at in range(1, len(said)):
        watch.progress(at, len(said))
        if min(sum(words[cuts[-1] : at]), sum(words[at : at + _FEWEST_WORDS])) < _FEWEST_WORDS:
            continue
        before = " ".join(texts[max(cuts[-1], at - _SENTENCES_BEFORE) : at])
        same, new = chances(
            _ASK(before=before, sentence=texts[at]), ("same", "new"), models.writer, watch
        )
        if new > same:
            cuts.append(at)
    return cuts[1:]
