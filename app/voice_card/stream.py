"""From a model's raw pieces to whole sentences, the same however the pieces were cut."""

import re
from collections.abc import Iterable, Iterator

from app.voice_card import quotes

LONGEST_SENTENCE = 600
_LONGEST_OUTPUT = 24000
_THINKING = re.compile(r"<(/?)(?:think|thinking|thought|reasoning)>$", re.IGNORECASE)
_LONGEST_TAG = len("</reasoning>")
_INVISIBLE = re.compile("[\0-\x08\x0b-\x1f\x7f\xad\u200b\u202a-\u202e\u2060-\u2069\ufeff]")
_ENDED = re.compile(r"""(?:[.?!…؟]["”’'»)*_]*\s+|[。？！][」』”]*)$""")
_ABBREVIATED = re.compile(r"\b(?:Mrs?|Ms|Dr|St|Prof|vs|[Cc]h|e\.g|i\.e|[A-HJ-Z])\.\s+$")


def whole_sentences(pieces: Iterable[str]) -> Iterator[str]:
    """Each sentence as soon as the next begins, with thinking left out.

    Stops reading at a bound, so a model that never ends cannot hold the turn. A sentence past
    `LONGEST_SENTENCE` is the last: there is no telling where the next would start.
    """
    held, thinking = "", False
    for character in _characters(pieces):
        if not thinking and _ends(held, character):
            yield held.strip()
            held = ""
        held = (held + character).lstrip()
        if tag := character == ">" and _THINKING.search(held):
            # Some templates open the thought in the prompt, so a lone closing tag ends one too.
            if not tag[1] and not thinking and held[: tag.start()].strip():
                yield held[: tag.start()].strip()
            held, thinking = "", not tag[1]
        elif thinking:
            held = held[-_LONGEST_TAG:]
        elif len(held.rstrip()) > LONGEST_SENTENCE:
            break
    if held.strip() and not thinking:
        yield held.strip()


def _characters(pieces: Iterable[str]) -> Iterator[str]:
    left = _LONGEST_OUTPUT
    for piece in pieces:
        yield from _INVISIBLE.sub("", piece[:left])
        left -= max(1, len(piece))
        if left <= 0:
            return


def _ends(held: str, following: str) -> bool:
    """Whether `held` is a whole sentence, now that the character after it is known."""
    # A tag may be on its way to say that all this was thinking.
    if not held or following.isspace() or following in "<」』”":
        return False
    tail = held.rstrip()
    if "\n" in held[len(tail) :]:
        return True
    if not _ENDED.search(held[max(0, len(tail) - 8) :]) or _ABBREVIATED.search(tail[-8:] + " "):
        return False
    return not quotes.is_open(tail) and (tail[-1] in "?!" or not following.islower())
