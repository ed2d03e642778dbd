"""Cut a scene into passages whose edges stay put when the text is edited somewhere else."""

from collections.abc import Sequence
from itertools import accumulate

from app.core.text import count_words, digest
from app.moves.check.scene import Sentence

MOST_WORDS = 400
_WINDOW_WORDS = 80
_LEAST_WORDS = 90


def passages(scene: Sequence[Sentence]) -> list[range]:
    """The sentences of each passage, in order.

    A stretch that is too long is cut before whichever of its paragraphs hashes lowest. Cutting by
    length would move every later edge with each edit, and no verdict could be reused.
    """
    words = [0, *accumulate(count_words(sentence.text) for sentence in scene)]
    hashes = [digest(sentence.text) for sentence in scene]

    def cut(stretch: range) -> int:
        def rank(at: int) -> tuple[bool, bool, str, int]:
            shorter = min(words[at] - words[stretch.start], words[stretch.stop] - words[at])
            within = scene[at].paragraph == scene[at - 1].paragraph
            return shorter < _LEAST_WORDS, within, hashes[at], -shorter

        return min(stretch[1:], key=rank)

    found = []
    waiting = [range(len(scene))] if scene else []
    while waiting:
        stretch = waiting.pop()
        if len(stretch) == 1 or words[stretch.stop] - words[stretch.start] <= MOST_WORDS:
            found.append(stretch)
        else:
            at = cut(stretch)
            waiting += [range(at, stretch.stop), range(stretch.start, at)]
    return found


def window(texts: Sequence[str], at: int) -> range:
    """A sentence and as many of its nearest neighbours as fit."""
    first = last = at
    room = _WINDOW_WORDS - count_words(texts[at])
    for other in (at + step * side for step in range(1, 5) for side in (-1, 1)):
        adjoins = 0 <= other < len(texts) and other in (first - 1, last + 1)
        if adjoins and (words := count_words(texts[other])) <= room:
            room -= words
            first, last = min(first, other), max(last, other)
    return range(first, last + 1)
