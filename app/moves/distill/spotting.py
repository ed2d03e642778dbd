"""The first stage of distill: how likely each of the writer's lines is to settle something.

Grammar and phrasing pick out the promising lines, and the judge is asked what each of those does.
"""

import math
from collections.abc import Mapping
from weakref import WeakKeyDictionary

from app.core.english import keywords
from app.core.text import count_words
from app.core.watch import Watch
from app.engine.abilities import Judge
from app.moves.distill import cues
from app.moves.distill.features import signs
from app.moves.distill.reversal import reversal_signs
from app.moves.distill.transcript import Line, SessionLines
from app.moves.distill.trimming import trimmed
from app.moves.distill.weights import Signs, chance, strength
from app.moves.odds import log_odds
from app.voice_card.forms import has_a_questions_order, is_question

WORTH_ASKING = 0.06
UNSUSPECTED = -5.0
"""The log-odds of a line that does not look like a commitment at all."""
_COMMITTED = log_odds(0.45)
_REVERSED = log_odds(0.35)
_WORTH_FOLLOWING = -2.5
_ASKS_TO_KEEP = 2.0
_AGREES = 1.0
_A_SHORT_YES = 6
_ACTS = {
    "decides": "The speaker has made a decision.",
    "complains": "The speaker is describing a problem.",
    "doubts": "The speaker is unsure.",
}
_promising = WeakKeyDictionary[SessionLines, Mapping[Line, float]]()
"""Conclusions and tasks are both sought in one transcript."""


def suspects(transcript: SessionLines, judge: Judge, watch: Watch) -> dict[Line, float]:
    """For each line that is worth a thought, the log-odds that it settles something for good."""
    promising = promise(transcript, watch)
    found = {}
    withheld = max((one.number for one in transcript.writers if cues.forbids(one.text)), default=-1)
    for line in (one for one in transcript.writers if one.number > withheld):
        if cues.keeps_open(line.text):
            found[line] = _ASKS_TO_KEEP
        elif _only_agrees(line, transcript):
            found[line] = _ASKS_TO_KEEP if cues.seals(line.text) else _AGREES
        elif promising.get(line, 0.0) >= WORTH_ASKING:
            found[line] = _settles(line, transcript, promising, judge, watch)
    return found


def promise(transcript: SessionLines, watch: Watch) -> Mapping[Line, float]:
    """How much each of the writer's statements looks like a commitment. Needs no model."""
    if transcript not in _promising:
        found = {}
        for line in filter(is_statement, transcript.writers):
            watch.poll()
            found[line] = chance("promise", signs(line, transcript))
        _promising[transcript] = found
    return _promising[transcript]


def is_statement(line: Line) -> bool:
    """False for what says nothing alone: a question, a "yes" or a "that's settled"."""
    opening = line.text.partition(",")[0]
    if is_question(line.text) and (opening == line.text or has_a_questions_order(opening)):
        return False
    core = trimmed(line.text)
    is_bare = cues.assents(line.text) or cues.only_seals(line.text)
    return not is_bare and count_words(core) > 1 and bool(keywords(core))


def _only_agrees(line: Line, transcript: SessionLines) -> bool:
    """Whether it ends a turn that says yes to what went before, and next to nothing else."""
    turn = transcript.turns[line.turn]
    is_bare = all(cues.assents(one.text) or cues.only_seals(one.text) for one in turn) or (
        len(turn) == 1
        and count_words(line.text) <= _A_SHORT_YES
        and cues.assents(line.text.partition(",")[0])
    )
    return is_bare and line.turn > 0 and line is turn[-1]


def _settles(
    line: Line,
    transcript: SessionLines,
    promising: Mapping[Line, float],
    judge: Judge,
    watch: Watch,
) -> float:
    found = commitment_signs(line, transcript, promising, judge, watch)
    commits = log_odds(chance("commitment", found)) - _COMMITTED
    if commits < _WORTH_FOLLOWING:
        return commits
    return min(commits, stands(line, transcript, promising, judge, watch))


def stands(
    line: Line,
    transcript: SessionLines,
    promising: Mapping[Line, float],
    judge: Judge,
    watch: Watch,
) -> float:
    """The log-odds that nothing later in the session takes the line back."""
    if not transcript.onward(line, 1):
        return math.inf
    found = reversal_signs(line, transcript, promising, judge, watch)
    return _REVERSED - log_odds(chance("reversal", found))


def commitment_signs(
    line: Line,
    transcript: SessionLines,
    promising: Mapping[Line, float],
    judge: Judge,
    watch: Watch,
) -> Signs:
    found = signs(line, transcript)
    verdicts = judge.weigh([(line.text, act) for act in _ACTS.values()], watch)
    for act, verdict in zip(_ACTS, verdicts, strict=True):
        found |= {act: strength(verdict.supports), f"never {act}": strength(verdict.contradicts)}
    # Beside a stronger line, this one is likely to be its reason or its consequence.
    for side, others in (
        ("before", transcript.before(line, 6)),
        ("after", transcript.after(line, 6)),
    ):
        found[f"rival {side}"] = max((promising.get(other, 0.0) for other in others), default=0.0)
    rival = max(found["rival before"], found["rival after"])
    return found | {"best of its turn": float(promising[line] > rival)}
