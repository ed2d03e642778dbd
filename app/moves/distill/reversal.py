"""Signs that the writer later took a line back."""

from collections.abc import Mapping, Sequence
from heapq import nlargest
from itertools import takewhile

from app.core.english import keywords
from app.core.watch import Watch
from app.engine.abilities import Judge
from app.moves.distill import cues
from app.moves.distill.transcript import Line, SessionLines
from app.moves.distill.trimming import trimmed
from app.moves.distill.weights import Signs, strength

_CHANGE_OF_MIND = "The speaker changes their mind."
_ANOTHER_COMMITMENT = 0.5
_LINES_ONWARD = 14
_ECHOES = 4
_WEIGHED = 3


def reversal_signs(
    line: Line,
    transcript: SessionLines,
    promising: Mapping[Line, float],
    judge: Judge,
    watch: Watch,
) -> Signs:
    said_here = trimmed(line.text)
    claim = f"{said_here[:1].upper()}{said_here[1:]}."
    onward = transcript.onward(line, _LINES_ONWARD)
    # A change of heart is about the latest commitment, unless it names another.
    wake = list(
        takewhile(
            lambda other: (
                promising.get(other, 0.0) < _ANOTHER_COMMITMENT or cues.retracts(other.text)
            ),
            onward,
        )
    )
    later = list(dict.fromkeys([*onward[:10], *transcript.echoes(line, _ECHOES)]))
    before = [other.text for other in transcript.before(line, 3)]
    subject = keywords(claim)
    found = {
        "retracted in its wake": any(cues.retracts(other.text) for other in wake),
        "retracted at once": any(
            cues.retracts(other.text) for other in wake if other.turn == line.turn
        ),
        "falters in its wake": min(2, sum(cues.falters(other.text) for other in wake)) / 2,
        "falters at once": any(
            cues.falters(other.text) for other in wake if other.turn == line.turn
        ),
        "retracted by name": any(
            cues.retracts(other.text) and subject & keywords(other.text) for other in later
        ),
        "another follows": len(wake) < len(onward),
        "in the opening turn": line.turn == transcript.writers[0].turn,
        "itself a correction": any(cues.retracts(text) or cues.realises(text) for text in before),
        "approved next": any(
            cues.approves(other.text) or cues.seals(other.text)
            for other in transcript.after(line, 1)
        ),
        "resolves": cues.resolves(line.text),
    }
    said = " ".join(other.text for other in onward[: len(wake) + 1])
    mind, against = judge.weigh([(said, _CHANGE_OF_MIND), (said, claim)], watch)
    found |= {
        "changes their mind": strength(mind.supports),
        "its wake contradicts": against.contradicts,
    }
    return {name: float(value) for name, value in found.items()} | _contradiction(
        claim, later, promising, judge, watch
    )


def _contradiction(
    claim: str, later: Sequence[Line], promising: Mapping[Line, float], judge: Judge, watch: Watch
) -> Signs:
    """The judge calls much that is merely unrelated a contradiction, so nearness tempers it."""
    later = [other for other in later if keywords(trimmed(other.text))]
    [row] = judge.nearness([claim], [other.text for other in later], watch)
    nearest = nlargest(_WEIGHED, zip(row, later, strict=True), key=lambda pair: pair[0])
    verdicts = judge.weigh([(other.text, claim) for _, other in nearest], watch)
    weighed = [
        (near, verdict.contradicts, promising.get(other, 0.0))
        for (near, other), verdict in zip(nearest, verdicts, strict=True)
    ]
    return {
        "contradicted": 2 * max((near * against for near, against, _ in weighed), default=0.0),
        "replaced": 2
        * max((near * against * firm for near, against, firm in weighed), default=0.0),
        "revisited": 2 * max((near * firm for near, _, firm in weighed), default=0.0),
    }
