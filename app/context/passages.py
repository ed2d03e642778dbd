"""Cut a scene into passages whose edges stay put when the text is edited somewhere else."""

from collections.abc import Sequence
from itertools import accumulate, groupby

from app.context.sentences import Sentence
from app.core.text import count_words, digest

MOST_WORDS = 400
_WINDOW_WORDS = 80
_LEAST_SHARE = 0.225


def passages(scene: Sequence[Sentence], most: int = MOST_WORDS) -> list[range]:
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
            return shorter < most * _LEAST_SHARE, within, hashes[at], -shorter

        return min(stretch[1:], key=rank)

    found = []
    waiting = [range(len(scene))] if scene else []
    while waiting:
        stretch = waiting.pop()
        if len(stretch) == 1 or words[stretch.stop] - words[stretch.start] <= most:
            found.append(stretch)
        else:
            at = cut(stretch)
            waiting += [range(at, stretch.stop), range(stretch.start, at)]
    return found


def joined(sentences: Sequence[Sentence]) -> str:
    """A line for each paragraph."""
    paragraphs = groupby(sentences, key=lambda sentence: sentence.paragraph)
    return "\n".join(" ".join(one.text for one in each) for _, each in paragraphs)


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
