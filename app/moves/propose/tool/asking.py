"""Which tool a request is for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from app.core.text import UNSPACED, excerpt, sentences
from app.core.tool_signature import Signature, spoken
from app.core.watch import Watch
from app.engine.abilities import Models
from app.moves.asking import Ask, likeliest

_ASK = Ask("moves/propose", "tool")
_MOST_CHARACTERS = 2500
_MOST_CHOICES = 12
_MATERIAL = re.compile(r'[:“"]')
_WORD_END = rf"(?![^\W{UNSPACED}])"


@dataclass(frozen=True)
class Asked:
    signature: Signature
    request: str
    rest: str
    """The request, less the words that name the tool."""


def named(request: str, signatures: Sequence[Signature]) -> Asked | None:
    """The tool whose phrase opens a sentence. The longest phrase wins."""
    for span in sentences(request[:_MOST_CHARACTERS]):
        order = request[span.start :]
        matches = [
            (found.end() - len(found["within"]), found, signature)
            for signature in signatures
            for pattern in _patterns(signature)
            if (found := re.match(pattern, order, re.IGNORECASE))
        ]
        if matches:
            _, found, signature = max(matches, key=lambda match: match[0])
            return Asked(signature, request, found["within"] + order[found.end() :])
        # What follows a colon or a quotation mark is material, and cannot ask for anything.
        if _MATERIAL.search(span.text):
            break
    return None


def guessed(
    request: str, signatures: Sequence[Signature], models: Models, watch: Watch
) -> Asked | None:
    """For a request that has none of the phrases that the tools declare."""
    offered = signatures[:_MOST_CHOICES]
    if not offered:
        return None
    labels = list(ascii_uppercase[: len(offered) + 1])
    choices = zip(labels, offered, strict=False)
    asked = _ASK(request=excerpt(request, 1000), choices=choices, none=labels[-1])
    signature = [*offered, None][likeliest(asked, labels, models.writer, watch)]
    return Asked(signature, request, request) if signature else None


def _patterns(signature: Signature) -> Iterator[str]:
    name = re.escape(spoken(signature.name))
    # A name alone is often a common verb, so it counts only where it can mean nothing else.
    yield rf"(?P<within>){name}(?=\s*:|\W*$)"
    yield rf"(?P<within>)(?:run|use)\s+(?:the\s+|my\s+)?{name}(?:\s+tool)?{_WORD_END}"
    for phrase in (signature.title, *signature.phrases):
        start, _, end = (r"\s+".join(map(re.escape, p.split())) for p in phrase.partition("*"))
        if end:
            yield rf"{start}(?P<within>(?:\s[^.?!:]{{1,300}}?)??)\s+{end}{_WORD_END}"
        else:
            yield rf"{start}(?P<within>){_WORD_END}"
