"""Which kind of proposal a request asks for."""

import re

from app.core.text import excerpt
from app.core.watch import Watch
from app.core.words import Request
from app.engine.abilities import Models
from app.moves.asking import Ask, likeliest
from app.voice_card import quotes

_ASK = Ask("moves/propose", "request")
_LABELS = {
    "chat": None,
    "rule": Request.CRYSTALLIZE,
    "replace": Request.REPLACE,
    "undecided": Request.KEEP_OPEN,
    "write": Request.SPAR,
    "file": Request.FILE,
    "inbox": Request.SORT,
    "outline": Request.OUTLINE,
    "plan": Request.SECTIONS,
    "duplicates": Request.MERGE,
    "tone": Request.AMEND,
    "web": Request.TOOL,
}
_A_DRAFT_BY_NAME = re.compile(
    r"(?i)\bsparring[- ]draft\b|\bdraft (?:it|me|this|that)\b"
    r"|\b(?:write|give|do|make|want|like|need)(?: me)? an? (?:\w+,? ){0,2}draft\b"
)
_REFUSED = re.compile(r"(?i)(?:\b(?:no|not|never|without)|n['’]t)\b[^.,;:!?]*$")
_MOST_CHARACTERS = 600


def requested(text: str, models: Models, watch: Watch) -> Request | None:
    asked = _ASK(text=excerpt(text, _MOST_CHARACTERS))
    return [*_LABELS.values()][likeliest(asked, [*_LABELS], models.writer, watch)]


def names_a_sparring_draft(text: str) -> bool:
    """Prose needs these very words as well as the model's reading, so no model can infer it."""
    said = quotes.own_words(text)
    named = _A_DRAFT_BY_NAME.search(said)
    return named is not None and not _REFUSED.search(said[: named.start()][-_MOST_CHARACTERS:])
