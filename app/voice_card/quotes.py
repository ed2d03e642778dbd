"""Quotes are real: quotation marks only point, and the harness supplies the writer's text."""

import re
from collections.abc import Sequence

from app.core.text import UNSPACED

QUOTED = re.compile(
    r"""„[^„“”]*[“”] | “(?:[^“”]|“[^“”]*”)*” | "[^"]*" | «[^»]*» | »[^«]*« | 「[^」]*」 | 『[^』]*』
    | `[^`]*` | (?<!\w)['‘](?=\w)(?:[^'‘’]|(?<=\w)['’](?=\w))*['’](?!\w)""",
    re.VERBOSE,
)
_MARK = re.compile(r'[„“”"«»「」『』`]|(?<!\w)‘')
_PART = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
_EDGE = rf"[^\W{UNSPACED}]"


def own_words(text: str) -> str:
    """`text` with the inside of each quote blanked, so that places in it stay the same."""
    return QUOTED.sub(lambda quote: "\0" * len(quote.group()), text)


def is_open(text: str) -> bool:
    """Whether a quotation mark in `text` lacks its partner."""
    return bool(_MARK.search(own_words(text)))


def find(pointer: str, sources: Sequence[str]) -> str | None:
    """The writer's exact text that has the words of `pointer`, in order and with no others."""
    parts = _PART.findall(pointer)
    if not parts:
        return None
    exact = re.escape(pointer)
    loose = r"\W*".join(map(re.escape, parts))
    for pattern, flags in ((exact, re.NOFLAG), (loose, re.IGNORECASE)):
        # A quote cannot stop inside a word: "she can" is not in "she can't".
        whole = re.compile(rf"(?<!{_EDGE}){pattern}(?!(?<={_EDGE})(?:{_EDGE}|['’]t\b))", flags)
        for source in sources:
            if found := whole.search(source):
                return found.group()
    return None
