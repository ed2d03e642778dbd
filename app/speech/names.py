"""The names in a writer's text, as hints for dictation."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from app.core.english import FUNCTION_WORDS

_MOST = 200
_WORD = re.compile(r"([.!?:\n\"“‘'#*>\[(—-]\s*)?([^\W\d_]+(?:['’][^\W\d_]{3,})?)")


@dataclass(frozen=True)
class Capitalised:
    text: str
    is_certain: bool
    """False if it only ever starts a sentence, where any word has a capital."""


def capitalised_in(texts: Iterable[str], approved: Iterable[str] = ()) -> list[Capitalised]:
    """Capitalised words that are seldom written small: the certain first, then by frequency.

    The words of the `approved` names come before them all.
    """
    seen: Counter[str] = Counter()
    within: set[str] = set()
    for text in texts:
        found = _WORD.findall(f"\n{text}")
        seen.update(word for _, word in found)
        within.update(word for opening, word in found if not opening)
    own = {word for name in approved for _, word in _WORD.findall(name)}
    own = {word for word in own if word.lower() not in FUNCTION_WORDS}
    seen.update(own)
    names = [
        Capitalised(word, word in within or word in own)
        for word, count in seen.most_common()
        if 3 <= len(word) <= 30
        and word[0].isupper()
        and not word.isupper()
        and (word in own or count > 3 * seen[word.lower()])
    ]
    return sorted(names, key=lambda name: (name.text not in own, not name.is_certain))[:_MOST]
